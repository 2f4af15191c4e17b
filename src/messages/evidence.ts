import { breaksBuild } from '../core/pipeline/verdicts.ts';
import { officeFormatOf, type ReadBack } from '../core/task/document.ts';
import type { Evidence, FrozenTests, ProofRule } from '../core/task/evidence.ts';
import type { Measurement } from '../core/task/measurements/index.ts';
import type { Candidate, State } from '../core/task/state.ts';
import { count, paragraphs, shortSha } from '../lib/format.ts';
import { deviationsOf } from './environment.ts';
import { describeFinding } from './findings.ts';
import { describeMeasurement } from './measurements/index.ts';
import { describeRecipe } from './recipe.ts';
import { bullets, code, fenced, folded, phrase, wholeCommand } from './safe-markdown.ts';

const SECTION_NOUNS = { docx: 'heading', xlsx: 'sheet', pptx: 'slide' };
const MAX_TESTS_NAMED = 5;
const MAX_FAILURE_LINES = 8;
/** Stack frames, and the lines with which a runner only frames a failure. */
const NOT_THE_MESSAGE = /^\s*(?:$|at \S|❯ |--- FAIL: )/;
/** What follows the message: Python's copy of the test, and Go's and Rust's backtraces. */
const AFTER_THE_MESSAGE =
  /^(?:\w+ = |\s*(?:async )?def |\s*@\w|Traceback |goroutine \d|stack backtrace:|note: run with )/;

const RULES: Record<ProofRule, { readonly met: string; readonly subject: string }> = {
  repeats: { met: 'red and green both repeat', subject: 'Whether red and green repeat' },
  executes: { met: 'the tests execute the changed code', subject: 'Whether the tests execute the changed code' },
  canary: { met: 'a planted failure is reported', subject: 'Whether a planted failure is reported' },
};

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
  return paragraphs(
    readBack && describeReadBack(readBack, head),
    ...(readBack?.isAlone ? [] : [describeTests(state, head), describeRecipe(state)]),
  );
}

function describeTests({ candidate }: State, head: string): string {
  const { evidence, verdicts, change } = candidate ?? {};
  if (verdicts?.verify?.status === 'failed') {
    const { summary, note } = verdicts.verify;
    return paragraphs(`**The tests fail on ${shortSha(head)}.** ${phrase(summary, 1000)}`, note && fenced(note, 4000));
  }
  if (candidate?.provisional) return `**Unproven:** only the affected tests have run on ${shortSha(head)}.`;
  if (!candidate || !evidence) return `**Unproven:** the tests were not run on ${shortSha(head)}.`;
  const declared = change?.declaredTests.map(({ id, reason }) => `${code(id)}: ${phrase(reason)}`) ?? [];
  const errors = breaksBuild(candidate) ? bullets(verdicts?.quality?.blocking.map(describeFinding) ?? [], 5) : null;
  const runs = [describeRun(evidence), describeRules(evidence), describeTools(candidate), describeOwnTests(candidate)];
  return paragraphs(
    errors && `**The build, the linter or the type checker finds new errors on ${shortSha(head)}.**\n${errors}`,
    describeProof(evidence, head),
    bullets([...runs.filter((line) => line !== null), ...deviationsOf(evidence)]),
    evidence.incomplete && fenced(evidence.incomplete, 4000),
    labelledList('Not tested, since the suite is slow and they do not depend on the change', evidence.leftOut ?? []),
    labelledList('Changed lines that no test needs', evidence.unguarded.map(placeOf)),
    describeMutationLimits(evidence),
    labelledList('Failing on the base commit too', evidence.failingOnBase),
    labelledList('Cannot run in the sandbox', evidence.cannotRunHere),
    labelledList('Flaky: failed once, then passed', evidence.flaky),
    labelledList('Removed or skipped', evidence.removed),
    labelledList('Edited tests whose original version now fails', evidence.rewritten),
    labelledList('Hosts that were blocked during an install', change?.refusedHosts ?? []),
    declared.length > 0 && `Existing tests changed on purpose:\n${bullets(declared)}`,
  );
}

function describeProof({ proof, added }: Evidence, head: string): string | null {
  if (proof.status === 'not-needed')
    return added.length > 0 ? `New tests:\n${bullets(added.map((name) => code(name)))}` : null;
  if (proof.status === 'unproven') return `**Unproven.** ${phrase(proof.reason, 1000)}`;
  if ('measurement' in proof) return describeMeasured(proof.measurement, head);
  const { base, level, tests } = proof.frozen;
  const commits = `red on ${shortSha(base)}, green on ${shortSha(head)}`;
  const failure = failureOnBase(proof.frozen);
  const red =
    failure && `Without the change${tests.length > 1 ? ', the first' : ' it'} fails with:\n\n${fenced(failure, 800)}`;
  if (level === 'suite') {
    return paragraphs(
      `**Reproduced and passing** (suite-level): with the new tests, ${wholeCommand(proof.command)} is ${commits}.`,
      red,
    );
  }
  return paragraphs(
    `**Reproduced and passing:** ${commits}.\n${bullets(
      tests.map(({ name }) => code(name)),
      MAX_TESTS_NAMED,
    )}`,
    red,
    `Run it yourself: ${wholeCommand(proof.command)}`,
  );
}

function describeMeasured(measurement: Measurement, head: string): string {
  const { title, red, output, green, notes } = describeMeasurement(measurement);
  const facts = [`On ${shortSha(measurement.base)}: ${red}`, `On ${shortSha(head)}: ${green}`, ...notes];
  return paragraphs(
    `**${phrase(title)}.**\n${bullets(
      facts.map((fact) => phrase(fact, 1500)),
      20,
    )}`,
    output && folded('What was printed without the change', fenced(output, 3000)),
    `Run it yourself: ${wholeCommand(measurement.command)}`,
  );
}

/** The first red test's own message, without its stack. A command that gives only an exit code has its last lines. */
export function failureOnBase({ level, tests, output }: FrozenTests): string {
  const lines = (tests[0]?.message ?? output).split('\n').filter((line) => !NOT_THE_MESSAGE.test(line));
  if (level === 'suite') return lines.slice(-MAX_FAILURE_LINES).join('\n');
  const end = lines.findIndex((line, i) => i > 0 && AFTER_THE_MESSAGE.test(line));
  return lines.slice(0, Math.min(end === -1 ? lines.length : end, MAX_FAILURE_LINES)).join('\n');
}

/** As `path:12` or `path:12-14`. */
export function placeOf({ path, line, lines }: Evidence['unguarded'][number]): string {
  return `${path}:${line}${lines > 1 ? `-${line + lines - 1}` : ''}`;
}

function describeRules({ rules }: Evidence): string | null {
  const met = rules.filter(({ gap }) => gap === null).map(({ rule }) => RULES[rule].met);
  return met.length > 0 ? `Checked by further runs: ${met.join('; ')}.` : null;
}

function describeTools({ verdicts: { quality } }: Candidate): string | null {
  return quality?.status === 'passed' ? phrase(quality.summary, 600) : null;
}

function describeOwnTests({ verdicts: { tester } }: Candidate): string | null {
  if (!tester?.ownTests) return null;
  const { ran, redToGreen, failing } = tester.ownTests;
  const fate = tester.status === 'dismissed' ? ', which the arbiter ruled wrong' : '';
  return `The tester tried ${count(ran, 'test')} of its own: ${ran - failing} passing, ${redToGreen} of them only with the change${failing > 0 ? `; ${failing} failing${fate}` : ''}.`;
}

function describeMutationLimits({ mutation, unguarded }: Evidence): string | null {
  if (!mutation) return null;
  const { tried, of, byWholeSuite } = mutation;
  const limits = [
    tried < of &&
      `The time for finding lines that no test needs ran out after ${tried} of ${count(of, 'trial')} (\`limits.mutation_seconds\`).`,
    !byWholeSuite && unguarded.length > 0 && 'The suite is slow, so only the tests near the change judged those lines.',
  ];
  return limits.filter(Boolean).join(' ');
}

/** Names each rule of proof that could not be applied to this change. */
export function describeGaps(state: State): string | null {
  const gaps = gapsOf(state);
  return gaps.length > 0 ? `**Not checked**\n${bullets(gaps)}` : null;
}

export function gapsOf({ candidate, policy }: State): string[] {
  const { evidence, verdicts } = candidate ?? {};
  if (!evidence || evidence.proof.status === 'not-needed') return [];
  const skipped = verdicts?.quality?.status === 'skipped' ? phrase(verdicts.quality.summary, 600) : null;
  const tools = policy.stages.quality === false ? '`stages.quality` is off.' : skipped;
  const unmeasured = 'measurement' in evidence.proof ? describeMeasurement(evidence.proof.measurement).gaps : [];
  return [
    ...unmeasured.map((gap) => phrase(gap, 1000)),
    ...evidence.rules.flatMap(({ rule, gap }) => (gap === null ? [] : `${RULES[rule].subject}. ${phrase(gap)}`)),
    ...(tools ? [`The build, the linter and the type checker. ${tools}`] : []),
    ...(verdicts?.tester && !verdicts.tester.ownTests ? ["The tester's own tests. It wrote none that could run."] : []),
  ];
}

function describeRun({ command, extent, leftOut, passed, proof, incomplete }: Evidence): string | null {
  const run = wholeCommand(command ?? '');
  if (incomplete) return `${count(passed, 'test')} passed, but the results of ${run} are incomplete:`;
  switch (extent) {
    case 'all':
      return `${leftOut ? 'The workspaces that depend on the change' : 'Whole suite'} (${run}): ${passed.toLocaleString('en')} passing, none broken by the change.`;
    case 'affected':
      return `The whole suite is too slow to run here. ${count(passed, 'affected test')} passed; the rest is left to CI.`;
    case 'provisional':
      return `${count(passed, 'affected test')} passed; the rest has yet to run.`;
    case 'exit-code':
      return 'frozen' in proof ? null : `${run} exits with 0.`;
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
