import { officeFormatOf, type ReadBack } from '../core/task/document.ts';
import type { Evidence, Finding } from '../core/task/evidence.ts';
import type { AttemptFailure, State } from '../core/task/state.ts';
import { count, paragraphs, shortSha } from '../lib/format.ts';
import { bullets, code, fenced, phrase, wholeCommand } from './safe-markdown.ts';

const SECTION_NOUNS = { docx: 'heading', xlsx: 'sheet', pptx: 'slide' };

/** Whether the change lacks the passing test run that its route requires. */
export function isUnproven({ candidate }: State): boolean {
  if (candidate?.readBack?.isAlone) return false;
  const evidence = candidate?.evidence;
  return !evidence || evidence.proof.status === 'unproven';
}

/** What Redgreen itself ran and saw on this commit. The words are "reproduced and passing", never "correct". */
export function describeEvidence(state: State, head: string): string {
  const { readBack, verdicts } = state.candidate ?? {};
  if (state.kind === 'review' && verdicts?.guard?.status === 'failed') {
    return `**A document does not open on ${shortSha(head)}.** ${phrase(verdicts.guard.summary, 1000)}`;
  }
  return paragraphs(readBack && describeReadBack(readBack, head), !readBack?.isAlone && describeTests(state, head));
}

function describeTests({ candidate }: State, head: string): string {
  const { evidence, verdicts, change } = candidate ?? {};
  if (verdicts?.verify?.status === 'failed') {
    const { summary, note } = verdicts.verify;
    return paragraphs(`**The tests fail on ${shortSha(head)}.** ${phrase(summary, 1000)}`, note && fenced(note, 4000));
  }
  if (!evidence) return `**Unproven:** the tests were not run on ${shortSha(head)}.`;
  const declared = change?.declaredTests.map(({ id, reason }) => `${code(id)}: ${phrase(reason)}`) ?? [];
  const unguarded = evidence.unguarded.map(({ path, line }) => `${path}:${line}`);
  return paragraphs(
    describeProof(evidence, head),
    describeRun(evidence),
    labelledList('Failing on the base commit too', evidence.failingOnBase),
    labelledList('Cannot run in the sandbox', evidence.cannotRunHere),
    labelledList('Flaky: failed once, then passed', evidence.flaky),
    labelledList('Removed or skipped', evidence.removed),
    labelledList('Edited tests whose original version now fails', evidence.rewritten),
    labelledList('Changed lines that the new tests do not cover', unguarded),
    labelledList('Hosts that were blocked during an install', change?.refusedHosts ?? []),
    declared.length > 0 && `Existing tests changed on purpose:\n${bullets(declared)}`,
  );
}

function describeProof({ proof, added }: Evidence, head: string): string | null {
  if (proof.status === 'not-needed')
    return added.length > 0 ? `New tests:\n${bullets(added.map((name) => code(name)))}` : null;
  if (proof.status === 'unproven') return `**Unproven.** ${phrase(proof.reason, 1000)}`;
  const { base, level, tests } = proof.frozen;
  const commits = `red on ${shortSha(base)}, green on ${shortSha(head)}`;
  if (level === 'suite') {
    return `**Reproduced and passing** (suite-level): with the new tests, ${wholeCommand(proof.command)} is ${commits}.`;
  }
  return `**Reproduced and passing:** ${commits}.\n${bullets(tests.map(({ name }) => code(name)))}\n\nRun it yourself: ${wholeCommand(proof.command)}`;
}

function describeRun({ command, extent, passed, proof, incomplete }: Evidence): string | null {
  const run = wholeCommand(command ?? '');
  if (incomplete)
    return `${count(passed, 'test')} passed, but the results of ${run} are incomplete:\n\n${fenced(incomplete, 4000)}`;
  switch (extent) {
    case 'all':
      return `Whole suite (${run}): ${passed.toLocaleString('en')} passing, none broken by the change.`;
    case 'affected':
      return `The whole suite is too slow to run here. ${count(passed, 'affected test')} passed; the rest is left to CI.`;
    case 'exit-code':
      return proof.status === 'proven' ? null : `${run} exits with 0.`;
    case 'none':
      return 'No test could be run.';
  }
}

function labelledList(label: string, names: readonly string[]): string | null {
  const shown = names.slice(0, 5).map((name) => code(name));
  const more = names.length > shown.length ? ` and ${names.length - shown.length} more` : '';
  return names.length > 0 ? `${label}: ${shown.join(', ')}${more}.` : null;
}

/** Says that the documents open, and claims nothing about whether they are correct or how they look. */
function describeReadBack({ files, isAlone }: ReadBack, head: string): string | null {
  if (files.length === 0) return null;
  const listed = files.map(({ path, sections, words, replaces }) => {
    const contents = `${count(sections, SECTION_NOUNS[officeFormatOf(path) ?? 'docx'])}, ${count(words, 'word')}`;
    const replaced = replaces ? ' It replaces the earlier file as a whole, with any images, formulas and styling.' : '';
    return `${code(path)}: ${contents}.${replaced}`;
  });
  return paragraphs(
    `**The document opens again:** Redgreen read it back from ${shortSha(head)}.\n${bullets(listed)}`,
    `The review covers its text, not its layout.${isAlone ? ' No code changes, so no tests were run.' : ''}`,
  );
}

export function describeFinding({ severity, path, line, title, detail }: Finding): string {
  const place = path ? ` ${code(line ? `${path}:${line}` : path)}` : '';
  return `**${severity}**${place}: ${phrase(title)}${detail ? ` — ${phrase(detail, 800)}` : ''}`;
}

export function summariseAttemptFailure(cause: AttemptFailure): string {
  switch (cause.type) {
    case 'failure':
      return phrase(cause.failure.summary, 500);
    case 'objections':
      return cause.objections
        .slice(0, 3)
        .map(({ check, finding }) => `The ${check} objected: ${phrase(finding.title)}`)
        .join('; ');
    case 'dispute':
      return `The coder disputed the test: ${phrase(cause.reason, 500)}`;
  }
}

export function detailAttemptFailure(cause: AttemptFailure): string {
  if (cause.type === 'objections')
    return bullets(cause.objections.map(({ check, finding }) => `${check}: ${describeFinding(finding)}`));
  const detail = cause.type === 'failure' && cause.failure.detail;
  return paragraphs(summariseAttemptFailure(cause), detail && fenced(detail, 4000));
}
