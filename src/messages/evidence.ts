import type { Evidence } from '../core/task/evidence.ts';
import type { State } from '../core/task/state.ts';
import { count, paragraphs, shortSha } from '../lib/format.ts';
import { describeReadBack } from './documents.ts';
import { bullets, code, fenced, phrase, wholeCommand } from './inert.ts';

/** Whether the change rests on less than a passing run of the tests that its route calls for. */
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
    aside('Failing on the base commit too', evidence.failingOnBase),
    aside('Cannot run in the sandbox', evidence.cannotRunHere),
    aside('Flaky: failed once, then passed', evidence.flaky),
    aside('Removed or skipped', evidence.removed),
    aside('Existing tests that fail as they were', evidence.rewritten),
    aside('Changed lines that the new tests do not notice', unguarded),
    aside('Hosts that an install was refused', change?.refusedHosts ?? []),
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

function aside(label: string, names: readonly string[]): string | null {
  const shown = names.slice(0, 5).map((name) => code(name));
  const more = names.length > shown.length ? ` and ${names.length - shown.length} more` : '';
  return names.length > 0 ? `${label}: ${shown.join(', ')}${more}.` : null;
}
