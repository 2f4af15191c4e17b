import { defineStage, type ProofContext } from '../../core/runner/stage.ts';
import type { Evidence, FrozenTests, Proof } from '../../core/task/evidence.ts';
import { failed, type Outcome, passed } from '../../core/task/outcome.ts';
import { routeOf } from '../../core/task/routes.ts';
import { changeOf, pinsOf, requiredEvidence, type State } from '../../core/task/state.ts';
import type { TestResult } from '../../core/task/test-run.ts';
import { isInExitCodeProject } from '../../languages/folders.ts';
import type { Project } from '../../languages/project.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import type { Judgement } from '../measurements/method.ts';
import { judgeMeasurement } from '../measurements/stages.ts';
import { names } from '../shared/test-results.ts';
import { noteFailedFiles } from './affected.ts';
import { AlteredCheckout } from './altered-checkout.ts';
import { EarlyProof } from './early-proof.ts';
import { FrozenRuns, knownFrom } from './frozen-runs.ts';
import { findUnguarded } from './mutation.ts';
import { runOldTests } from './old-tests.ts';
import { ruleViolation, type TestProblem } from './problems.ts';
import { commandAlone, establishProof } from './proof.ts';
import { firstTests, runFirstTests, runWorkspaces } from './slow-suite.ts';
import { confirmBaseline, flakyTests, regression, runSuite, type Suite } from './suite.ts';

const NO_TESTS: Omit<Evidence, 'proof'> = {
  command: null,
  extent: 'none',
  runtimes: [],
  installWarnings: [],
  passed: 0,
  added: [],
  failingOnBase: [],
  cannotRunHere: [],
  flaky: [],
  removed: [],
  rewritten: [],
  incomplete: null,
  rules: [],
  unguarded: [],
  mutation: null,
};

/** Runs the tests on a fresh checkout of the change. Nothing else can make a check green. */
export const verify = defineStage({ name: 'verify', run: verifyChange });

export async function verifyChange(context: ProofContext): Promise<Outcome<Evidence>> {
  const project = await context.checkouts.project(changeOf(context.state).tree);
  if (project.testCommand === null) return withoutTests(context, 'The repository has no tests to run.');
  await using early = new EarlyProof(context, project);
  return await ((await byFirstTests(context, project, early)) ?? byWholeSuite(context, project, early));
}

async function byFirstTests(
  context: ProofContext,
  project: Project,
  early: EarlyProof,
): Promise<Outcome<Evidence> | null> {
  const files = await firstTests(context, project);
  if (!files) return null;
  await using checkout = await context.checkouts.installed(changeOf(context.state).tree);
  const suite = await runFirstTests(context, project, checkout, files);
  return suite && (await judge(context, { project, checkout, early }, suite));
}

export async function byWholeSuite(
  context: ProofContext,
  project: Project,
  early: EarlyProof,
): Promise<Outcome<Evidence>> {
  await using checkout = await context.checkouts.installed(changeOf(context.state).tree);
  const suite = (await runWorkspaces(context, project, checkout)) ?? (await runSuite(context, project, checkout));
  return await (suite
    ? judge(context, { project, checkout, early }, suite)
    : withoutTests(context, `\`${project.testCommand}\` is too slow to run here, and is left to CI.`));
}

interface Verification {
  readonly project: Project;
  /** Where the suite ran. */
  readonly checkout: Checkout;
  readonly early: EarlyProof;
}

async function judge(context: ProofContext, verification: Verification, firstSuite: Suite): Promise<Outcome<Evidence>> {
  const { project, checkout, early } = verification;
  // A test that failed runs again, and must not have to compete for the processor then.
  if (firstSuite.broken.length > 0) await early.stop();
  const { state, checkouts } = context;
  const suite = await confirmBaseline(context, project, firstSuite);
  if (!suite) return { status: 'errored', reason: `\`${firstSuite.run.command}\` ran out of time on the base commit.` };
  if (suite.isSlow) await noteFailedFiles(context, suite);
  const result = await establishProof(context, project, suite, () => early.redOnBase());
  if ('problem' in result) return failed(result.problem);
  const { proof } = result;

  const flaky = await flakyTests(project, checkout, suite);
  const problem = await regression(context, suite, flaky);
  if (problem) return broke(state, problem, proof.status === 'proven');
  const noEvidence = await ifNothingShown(context, suite);
  if (noEvidence) return noEvidence;
  const oldTests = await runOldTests(context, project, suite);
  if (oldTests.problem) return broke(state, oldTests.problem, proof.status === 'proven');

  const evidence = {
    ...NO_TESTS,
    ...describe(suite, flaky),
    ...(await checkouts.environment()),
    rewritten: names(oldTests.rewritten),
  };
  const uncertainty = oldTests.uncertainty ?? (await hiddenByOldFailure(context, project, suite));
  if (suite.run.incomplete || uncertainty) return inconclusive(state, evidence, uncertainty);
  if (requiredEvidence(state) === 'measured') return measured(state, await judgeMeasurement(context, suite), evidence);
  return proof.status === 'proven'
    ? confirmed(context, verification, suite, evidence, proof.frozen)
    : passed({ ...evidence, proof });
}

function broke({ kind }: State, problem: TestProblem, frozenPassed: boolean): Outcome<never> {
  const credit = kind === 'review' && frozenPassed ? ' Its new tests do fail without it, and pass with it.' : '';
  return failed({ ...problem, summary: problem.summary + credit, frozenPassed });
}

/** A person's change that breaks a rule of proof is unproven. Redgreen's own goes back to whoever can fix it. */
async function confirmed(
  context: ProofContext,
  { project, checkout, early }: Verification,
  suite: Suite,
  evidence: Omit<Evidence, 'proof'>,
  claimed: FrozenTests,
): Promise<Outcome<Evidence>> {
  const earlier = context.state.candidate?.provisional;
  if (earlier) {
    const { proof, rules, unguarded, mutation } = earlier;
    return passed({ ...evidence, proof, rules, unguarded, mutation });
  }
  const known = knownFrom(suite);
  const result = await early.applyRules(claimed, known);
  if (result.status === 'confirmed') {
    const tests = claimed.tests.filter(({ id }) => result.frozen.tests.some((test) => test.id === id));
    const frozen = { ...claimed, tests };
    const runs = new FrozenRuns(context, project, frozen, known);
    return passed({
      ...evidence,
      rules: result.rules,
      ...(await findUnguarded(context, runs, result.parts, new AlteredCheckout(context, checkout), suite)),
      proof: { status: 'proven', frozen, command: commandAlone(project, frozen, suite) },
    });
  }
  const { by, reason, detail } = result;
  if (by === 'change' && context.state.kind !== 'review') return failed(ruleViolation(reason, detail));
  return passed({ ...evidence, proof: { status: 'unproven', reason, isTestAtFault: by === 'test' } });
}

function measured({ kind, policy }: State, judgement: Judgement, evidence: Omit<Evidence, 'proof'>): Outcome<Evidence> {
  if (judgement.status === 'failed') return failed(judgement.problem);
  const mustWait =
    judgement.status === 'unproven' && !judgement.isTestAtFault && policy.proofRequired && kind !== 'review';
  return mustWait
    ? failed({ type: 'environment', summary: judgement.reason })
    : passed({ ...evidence, proof: judgement });
}

/** The outcome of a run in which no test passed, or no new test where the task is to write tests. */
async function ifNothingShown(context: ProofContext, { run, ...suite }: Suite): Promise<Outcome<Evidence> | null> {
  if (run.incomplete) return null;
  const hasNoPass = run.level === 'suite' ? run.exitCode !== 0 : suite.passed.length === 0;
  if (hasNoPass && suite.extent !== 'provisional') {
    return withoutTests(context, `No test of \`${run.command}\` passes, with or without the change.`);
  }
  const lacksNewTest =
    routeOf(context.state.kind).evidence === 'new-tests-pass' && run.level === 'test' && suite.added.length === 0;
  return lacksNewTest ? failed(ruleViolation('No new test ran.')) : null;
}

/** A project that gives only an exit code, and fails on the base commit too, cannot show what a change to it broke. */
async function hiddenByOldFailure(
  { mirror, state }: ProofContext,
  project: Project,
  suite: Suite,
): Promise<string | null> {
  const changes = await mirror.trees.changes(pinsOf(state).base, changeOf(state).tree);
  const hidden = changes.find(({ path }) => project.isSource(path) && isInExitCodeProject(suite.stillFailing, path));
  return hidden ? `The tests for ${hidden.path} give only an exit code, and fail on the base commit too.` : null;
}

/** No test failed, but the run cannot prove that nothing broke. That is not the coder's fault. */
function inconclusive(state: State, evidence: Omit<Evidence, 'proof'>, uncertainty: string | null): Outcome<Evidence> {
  const reason = uncertainty ?? `The results of \`${evidence.command}\` are incomplete, on the base commit too.`;
  return state.policy.proofRequired && state.kind !== 'review'
    ? failed({ type: 'environment', summary: reason, detail: evidence.incomplete ?? '' })
    : passed({ ...evidence, proof: { status: 'unproven', reason } });
}

/** A measurement is proof by itself only in a repository that has no tests. Elsewhere they must pass too. */
async function measuredWithoutTests(context: ProofContext, reason: string): Promise<Outcome<Evidence>> {
  const { state, checkouts } = context;
  const judgement = await judgeMeasurement(context, null);
  const hasTests = (await checkouts.project(pinsOf(state).base)).testCommand !== null;
  const evidence = { ...NO_TESTS, ...(await checkouts.environment()) };
  return measured(
    state,
    hasTests && judgement.status === 'proven' ? { status: 'unproven', reason } : judgement,
    evidence,
  );
}

/** A run with no tests is never a pass: at best, the change continues as unproven. */
async function withoutTests(context: ProofContext, reason: string): Promise<Outcome<Evidence>> {
  const { state } = context;
  if (state.measurement) return measuredWithoutTests(context, reason);
  const { kind, frozen, unproven, policy } = state;
  const { evidence } = routeOf(kind);
  if (evidence === 'new-tests-pass' || (frozen && kind !== 'review')) return failed(ruleViolation(reason));
  if (evidence === 'same-tests-pass' && policy.proofRequired) return failed({ type: 'environment', summary: reason });
  const needsNoTests = requiredEvidence(state) === 'nothing-broken';
  const proof: Proof = needsNoTests ? { status: 'not-needed' } : { status: 'unproven', reason: unproven ?? reason };
  return passed({ ...NO_TESTS, proof });
}

function describe(suite: Suite, flaky: readonly TestResult[]): Partial<Omit<Evidence, 'proof'>> {
  const unloaded = suite.run.loadFailures.map((failure) => ({ name: failure.file ?? 'a test file', failure }));
  const failing = [...suite.stillFailing, ...unloaded];
  return {
    command: suite.run.command,
    extent: suite.extent,
    ...(suite.leftOut && { leftOut: suite.leftOut }),
    passed: suite.passed.length,
    added: names(suite.added),
    failingOnBase: names(failing.filter(({ failure }) => failure?.type !== 'environment')),
    cannotRunHere: names(failing.filter(({ failure }) => failure?.type === 'environment')),
    flaky: names(flaky),
    removed: names(suite.gone),
    incomplete: suite.run.incomplete,
  };
}
