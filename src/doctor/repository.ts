import { randomUUID } from 'node:crypto';
import type { Settings } from '../core/task/settings.ts';
import type { SandboxProvider } from '../sandbox/types.ts';
import type { Diagnosis, Readiness, Trial } from '../store/readiness-types.ts';
import { CheckoutFactory, InstallError } from '../workspace/checkout-factory.ts';
import type { Mirror } from '../workspace/mirror.ts';
import { diagnoseTests } from './tests.ts';

export interface Patient {
  readonly mirror: Mirror;
  readonly commit: string;
  readonly settings: Settings;
  readonly sandboxes: SandboxProvider;
  readonly signal: AbortSignal;
}

const NO_BASELINES = { get: async (): Promise<null> => null, set: async (): Promise<void> => {} };

/** Installs and tests a commit just as a task would, but with no cache, so that the times are those of a first task. */
export async function examineRepository({ mirror, commit, settings, sandboxes, signal }: Patient): Promise<Readiness> {
  const repositoryId = `doctor-${randomUUID()}`;
  await using cleanUp = new AsyncDisposableStack();
  cleanUp.defer(() => sandboxes.forget(repositoryId));
  const tree = await mirror.trees.of(commit);
  const task = {
    repositoryId,
    settings,
    state: { pins: { base: commit, start: commit, startTree: tree, trusted: commit } },
  };
  const checkouts = new CheckoutFactory({ task, mirror, sandboxes, baselines: NO_BASELINES, signal });

  const project = await checkouts.project(tree);
  const { description: toolchain, testCommand } = project;
  const trial: Trial = { toolchain, testCommand, installSeconds: null, testSeconds: null, tests: null };
  const detected: Diagnosis = { subject: 'Toolchain', status: 'ok', finding: `${toolchain}.` };

  const install = await timed(() => checkouts.installed(tree).catch(keepInstallError));
  if (install.result instanceof InstallError) return { trial, diagnoses: [detected, diagnoseInstall(install.result)] };
  const checkout = cleanUp.use(install.result);
  const installed: Diagnosis = { subject: 'Install', status: 'ok', finding: `Took ${Math.round(install.seconds)} s.` };
  if (testCommand === null)
    return { trial: { ...trial, installSeconds: install.seconds }, diagnoses: [detected, installed, NO_TESTS] };

  const { result: run, seconds } = await timed(() => project.runTests(checkout.sandbox));
  const count = (wanted: string): number => run.tests.filter(({ status }) => status === wanted).length;
  const tests =
    run.tests.length > 0 ? { passed: count('passed'), failed: count('failed'), skipped: count('skipped') } : null;
  return {
    trial: { ...trial, installSeconds: install.seconds, testSeconds: seconds, tests },
    diagnoses: [detected, installed, ...diagnoseTests(run, seconds, settings.limits)],
  };
}

const NO_TESTS: Diagnosis = {
  subject: 'Tests',
  status: 'warning',
  finding: 'No test command was found, so every change would be unproven.',
  cure: 'Name the command in `test`.',
  settings: ['# test: <the command that runs your tests>'],
};

function keepInstallError(error: unknown): InstallError {
  if (error instanceof InstallError) return error;
  throw error;
}

function diagnoseInstall({ failure, refusedHosts }: InstallError): Diagnosis {
  const facts = { subject: 'Install', status: 'problem', finding: failure.summary, detail: failure.detail } as const;
  if (refusedHosts.length > 0) {
    return {
      ...facts,
      cure: `If the install needs them, the operator can allow them: AGENT_EGRESS_ALLOW=${refusedHosts.join(',')}`,
    };
  }
  const cure = 'Mend what the output names, or give the command that works in `setup`.';
  return { ...facts, cure, settings: ['# setup: <the command that installs your dependencies>'] };
}

async function timed<T>(work: () => Promise<T>): Promise<{ result: T; seconds: number }> {
  const start = performance.now();
  const result = await work();
  return { result, seconds: (performance.now() - start) / 1000 };
}
