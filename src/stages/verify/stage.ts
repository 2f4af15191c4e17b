import type { Evidence, Proof } from '../../domain/evidence.ts';
import { failed, type Outcome, passed } from '../../domain/outcome.ts';
import type { TestResult } from '../../domain/test-run.ts';
import type { StageContext } from '../context.ts';
import { names } from '../shared/compare.ts';
import { changeOf } from '../shared/state.ts';
import { plain } from './faults.ts';
import { establishProof } from './proof.ts';
import { flakyAmong, regression, runSuite, type Suite } from './suite.ts';
import { findUnguarded } from './unguarded.ts';

const NO_TESTS: Omit<Evidence, 'proof'> = {
  command: null,
  extent: 'none',
  passed: 0,
  added: [],
  failingOnBase: [],
  cannotRunHere: [],
  flaky: [],
  removed: [],
  unguarded: [],
};

/** Runs the tests on a fresh checkout of the change. Nothing else can make a check green. */
export async function verify(context: StageContext): Promise<Outcome<Evidence>> {
  const { state, workshop } = context;
  const { tree } = changeOf(state);
  const project = await workshop.project(tree);
  if (project.testCommand === null) return withoutTests(context, 'The repository has no tests to run.');

  await using checkout = await workshop.installed(tree);
  const suite = await runSuite(context, project, checkout);
  if (!suite) return withoutTests(context, `\`${project.testCommand}\` is too slow to run here, and is left to CI.`);
  const result = await establishProof(context, project, suite);
  if ('fault' in result) return failed(result.fault);
  const { proof } = result;

  const flaky = await flakyAmong(
    suite.broken.filter(({ id }) => suite.baseline.tests.some((old) => old.id === id)),
    project,
    checkout,
    suite,
  );
  const fault = await regression(context, suite, flaky);
  if (fault) return failed({ ...fault, frozenPassed: proof.status === 'proven' });
  const showsNothing = suite.run.level === 'suite' ? suite.run.exitCode !== 0 : suite.passed.length === 0;
  if (showsNothing)
    return withoutTests(context, `No test of \`${suite.run.command}\` passes, with or without the change.`);
  if (state.kind === 'tests' && suite.run.level === 'test' && suite.added.length === 0)
    return failed(plain('No new test ran.'));

  const unguarded = proof.status === 'proven' ? await findUnguarded(context, project, checkout, proof.frozen) : [];
  await context.facts.noteFlaky(names(flaky));
  return passed({ ...describe(suite, flaky), proof, unguarded });
}

/** Zero tests are no pass: such a change can at best go on as unproven. */
function withoutTests({ task, state }: StageContext, reason: string): Outcome<Evidence> {
  const { kind, frozen, unproven, policy } = state;
  if (kind === 'tests' || (frozen && kind !== 'review')) return failed(plain(reason));
  if (kind === 'refactor' && policy.proofRequired) return failed({ type: 'environment', summary: reason });
  const isDocs = (task.brief.parentKind ?? kind) === 'docs';
  const proof: Proof = isDocs ? { status: 'not-needed' } : { status: 'unproven', reason: unproven ?? reason };
  return passed({ ...NO_TESTS, proof });
}

function describe(suite: Suite, flaky: readonly TestResult[]): Omit<Evidence, 'proof' | 'unguarded'> {
  const unloaded = suite.run.loadFailures.map((failure) => ({ name: failure.file ?? 'a test file', failure }));
  const failing = [...suite.stillFailing, ...unloaded];
  return {
    command: suite.run.command,
    extent: suite.extent,
    passed: suite.passed.length,
    added: names(suite.added),
    failingOnBase: names(failing.filter(({ failure }) => failure?.type !== 'environment')),
    cannotRunHere: names(failing.filter(({ failure }) => failure?.type === 'environment')),
    flaky: names(flaky),
    removed: names(suite.gone),
  };
}
