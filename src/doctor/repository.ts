import { randomUUID } from 'node:crypto';
import type { Limits, Settings } from '../core/task/settings.ts';
import type { TestRun } from '../core/task/test-run.ts';
import { count, oneLine } from '../lib/format.ts';
import { shorten } from '../lib/text.ts';
import type { SandboxProvider } from '../sandbox/types.ts';
import type { Diagnosis, Readiness, TestProbe } from '../store/readiness.ts';
import { CheckoutFactory, InstallError } from '../workspace/checkout-factory.ts';
import type { Mirror } from '../workspace/mirror.ts';
import { diagnoseInstallWarning, diagnosePlan, diagnoseRecipe, diagnoseRuntime } from './environment.ts';

const MAX_FAILURES_SHOWN = 10;
const MAX_FAILURE_CHARS = 200;
/** testify prints where an assertion failed before it prints why. */
const TESTIFY_TRACE = /\tError Trace:.*?\tError:/s;
/** A task that succeeds at once runs the suite twice, and each further attempt once or twice more. */
const RUNS_PER_TASK = 4;
const TEST_SETTING = ['# test: <the command that runs your tests>'];
const NO_BASELINES = { get: async (): Promise<null> => null, set: async (): Promise<void> => {} };
const NO_TESTS: Diagnosis = {
  subject: 'Tests',
  status: 'warning',
  finding: 'No test command was found, so every change would be unproven.',
  cure: 'Name the command in `test`.',
  settings: TEST_SETTING,
};

export interface CheckTarget {
  readonly mirror: Mirror;
  readonly commit: string;
  readonly settings: Settings;
  readonly recipe?: string | null;
  readonly sandboxes: SandboxProvider;
  readonly signal: AbortSignal;
}

/** Installs and tests a commit just as a task would, but with no cache, so that the times are those of a first task. */
export async function examineRepository(target: CheckTarget): Promise<Readiness> {
  const { mirror, commit, settings, recipe = null, sandboxes, signal } = target;
  const repositoryId = `doctor-${randomUUID()}`;
  await using cleanUp = new AsyncDisposableStack();
  cleanUp.defer(() => sandboxes.forget(repositoryId));
  const tree = await mirror.trees.of(commit);
  const task = {
    repositoryId,
    settings,
    state: { pins: { base: commit, start: commit, startTree: tree, trusted: commit } },
  };
  const checkouts = new CheckoutFactory({ task, recipe, mirror, sandboxes, baselines: NO_BASELINES, signal });

  const project = await checkouts.project(tree);
  const { description: toolchain, testCommand } = project;
  const trial: TestProbe = { toolchain, testCommand, installSeconds: null, testSeconds: null, tests: null };
  const planned: Diagnosis[] = [
    { subject: 'Toolchain', status: 'ok', finding: `${toolchain}.` },
    ...diagnoseRecipe(recipe),
    ...diagnosePlan(await checkouts.plan()),
  ];

  const install = await timed(() => checkouts.installed(tree).catch(catchInstallError));
  if (install.result instanceof InstallError && install.result.command === null) {
    const refusal: Diagnosis = { subject: 'Runtime', status: 'problem', finding: install.result.message };
    return { trial, diagnoses: [...planned, refusal] };
  }
  const { runtimes, installWarnings } = await checkouts.environment();
  const detected = [...planned, ...runtimes.map(diagnoseRuntime)];
  if (install.result instanceof InstallError)
    return { trial, diagnoses: [...detected, diagnoseInstall(install.result)] };
  const checkout = cleanUp.use(install.result);
  const installed: Diagnosis[] = [
    { subject: 'Install', status: 'ok', finding: `Took ${Math.round(install.seconds)} s.` },
    ...installWarnings.map(diagnoseInstallWarning),
  ];
  if (testCommand === null)
    return { trial: { ...trial, installSeconds: install.seconds }, diagnoses: [...detected, ...installed, NO_TESTS] };

  const { result: run, seconds } = await timed(() => project.runTests(checkout.sandbox));
  const total = (wanted: string): number => run.tests.filter(({ status }) => status === wanted).length;
  const tests =
    run.tests.length > 0 ? { passed: total('passed'), failed: total('failed'), skipped: total('skipped') } : null;
  return {
    trial: { ...trial, installSeconds: install.seconds, testSeconds: seconds, tests },
    diagnoses: [...detected, ...installed, ...diagnoseTests(run, seconds, settings.limits)],
  };
}

function catchInstallError(error: unknown): InstallError {
  if (error instanceof InstallError) return error;
  throw error;
}

function diagnoseInstall({ failure, refusedHosts }: InstallError): Diagnosis {
  const facts = { subject: 'Install', status: 'problem', finding: failure.summary, detail: failure.detail } as const;
  if (refusedHosts.length > 0) {
    const allow = `AGENT_EGRESS_ALLOW=${refusedHosts.join(',')}`;
    return { ...facts, cure: `If the install needs them, the operator can allow them: ${allow}` };
  }
  const cure = 'Fix what the output names, or give the command that works in `setup`.';
  return { ...facts, cure, settings: ['# setup: <the command that installs your dependencies>'] };
}

async function timed<T>(work: () => Promise<T>): Promise<{ result: T; seconds: number }> {
  const start = performance.now();
  const result = await work();
  return { result, seconds: (performance.now() - start) / 1000 };
}

/** Explains what a run of the whole suite on the base commit means for future tasks. */
export function diagnoseTests(run: TestRun, seconds: number, limits: Limits): Diagnosis[] {
  if (run.exitCode === null) return [diagnoseTimeout(run, limits)];
  return [diagnoseResult(run, seconds), ...diagnoseFailures(run), ...diagnoseDuration(seconds, limits)];
}

function diagnoseTimeout({ command }: TestRun, { command_seconds: limit }: Limits): Diagnosis {
  return {
    subject: 'Tests',
    status: 'warning',
    finding: `\`${command}\` did not end within ${limit} s, so tasks would run only the affected tests.`,
    cure: 'If it is slow rather than stuck, raise `limits.command_seconds`.',
    settings: [`limits.command_seconds: ${Math.ceil(limit * 2)}`],
  };
}

function diagnoseResult({ command, level, exitCode, tests, incomplete, output }: TestRun, seconds: number): Diagnosis {
  const subject = 'Tests';
  if (incomplete !== null) {
    const [reason, ...outputLines] = incomplete.split('\n');
    return {
      subject,
      status: 'problem',
      finding: `The test results are incomplete, so no change could pass. ${reason}`,
      detail: outputLines.join('\n'),
      cure: 'Fix what the output names, or give a command that works in `test`.',
      settings: TEST_SETTING,
    };
  }
  const runSummary = `\`${command}\` took ${Math.round(seconds)} s`;
  const passed = tests.filter(({ status }) => status === 'passed').length;
  if (passed > 0) return { subject, status: 'ok', finding: `${runSummary}: ${count(passed, 'test')} passed.` };
  if (level === 'suite' && exitCode === 0) {
    return {
      subject,
      status: 'warning',
      finding: `${runSummary} and passed, but gives only an exit code, so proof would be suite-level.`,
      cure: 'Have it write JUnit XML, and name the file in `test_report`.',
      settings: ['# test_report: <the JUnit file that the tests write>'],
    };
  }
  if (exitCode === 0) {
    return {
      subject,
      status: 'warning',
      finding: `${runSummary}, and found no tests.`,
      cure: 'If there are some, name the command in `test`.',
      settings: TEST_SETTING,
    };
  }
  return {
    subject,
    status: 'problem',
    finding: `${runSummary} and exited with ${exitCode}, with no test seen to pass.`,
    detail: output,
    cure: 'Fix what the output names, or give the commands that work in `setup`, `build` and `test`.',
    settings: TEST_SETTING,
  };
}

function diagnoseFailures({ tests, loadFailures }: TestRun): Diagnosis[] {
  const failures = [
    ...tests.flatMap(({ name, failure }) => (failure ? [{ name, ...failure }] : [])),
    ...loadFailures.flatMap(({ file, ...failure }) => (file ? [{ name: `${file} does not load`, ...failure }] : [])),
  ];
  const group = (isEnvironment: boolean, subject: string, cure: string): Diagnosis[] => {
    const members = failures.filter(({ type }) => (type === 'environment') === isEnvironment);
    const detail = members
      .slice(0, MAX_FAILURES_SHOWN)
      .map(({ name, message }) => `${name}: ${summarize(message)}`)
      .join('\n');
    const finding = `${count(members.length, 'test')}, which cannot verify a change.`;
    return members.length > 0 ? [{ subject, status: 'warning', finding, detail, cure }] : [];
  };
  return [
    ...group(false, 'Failing on base', 'Tasks report them and go on. Fix them so that they count.'),
    ...group(true, 'Cannot run in the sandbox', 'Tests have no network. Start what they need with `services`.'),
  ];
}

/** A failure's first line, or more where that line only introduces the next. */
function summarize(message: string): string {
  const [first = ''] = message.split('\n', 1);
  const text = first.trimEnd().endsWith(':') ? message.replace(TESTIFY_TRACE, '') : first;
  return shorten(oneLine(text), MAX_FAILURE_CHARS);
}

function diagnoseDuration(seconds: number, { minutes }: Limits): Diagnosis[] {
  const needed = (seconds * RUNS_PER_TASK) / 60;
  if (needed < minutes / 2) return [];
  const finding = `Test runs alone would take about ${Math.round(needed)} of a task's ${minutes} minutes.`;
  const settings = [`limits.minutes: ${Math.ceil(needed * 3)}`];
  return [{ subject: 'Time', status: 'warning', finding, cure: 'Raise `limits.minutes`.', settings }];
}
