import type { Logger } from 'pino';
import { createModels } from '../agent/model/models.ts';
import { createLog } from '../app/log.ts';
import { mirrorsFor } from '../app/mirrors.ts';
import { secretsOf } from '../app/secrets.ts';
import { sandboxFor } from '../app/task-runtime.ts';
import { resolveSettings } from '../config/agent-file.ts';
import { localEnvPath, localVariables, serverEnvPath, serverVariables } from '../config/env-file.ts';
import { type Environment, readEnvironment } from '../config/environment.ts';
import { loadManifest } from '../config/manifest.ts';
import { type ModelCatalog, readModelCatalog } from '../config/models.ts';
import { examineCatalog } from '../doctor/model-catalog.ts';
import { examineRepository } from '../doctor/repository.ts';
import { examineCoder } from '../features/external-coder/doctor.ts';
import { examineServers, examineServerUse } from '../features/mcp/doctor.ts';
import { GitHubApp } from '../hosts/github/api/app.ts';
import { examineApp } from '../hosts/github/doctor.ts';
import { LocalRepository } from '../hosts/terminal/local-repository.ts';
import { toPlainText } from '../hosts/terminal/screen.ts';
import { masked } from '../lib/mask.ts';
import { UsageError } from '../lib/usage-error.ts';
import { doctorReport, suggestedSettings } from '../messages/doctor.ts';
import { describeFault } from '../messages/replies.ts';
import type { SandboxProvider } from '../sandbox/types.ts';
import { connectServer, prepareDataDir } from '../store/connect.ts';
import { type Diagnosis, isReady, type Readiness } from '../store/readiness-types.ts';
import { GitError } from '../workspace/git.ts';
import { untilInterrupted } from './local.ts';

export interface DoctorOptions {
  readonly repo?: string;
  readonly server?: boolean;
  readonly json?: boolean;
}

/** Checks all that a task needs, and says how to mend each. Gives the exit code. */
export function doctor(options: DoctorOptions, signal: AbortSignal): Promise<number> {
  return untilInterrupted(signal, examine(options, signal));
}

async function examine(options: DoctorOptions, signal: AbortSignal): Promise<number> {
  const cwd = process.cwd();
  const variables = options.server ? serverVariables(process.env, cwd) : localVariables(process.env);
  const environment = readEnvironment(variables);
  const catalog = await attempt('Model', async () => readModelCatalog(variables));
  const secrets = secretsOf(environment, 'status' in catalog ? null : catalog);
  const envFile = options.server ? serverEnvPath(cwd) : localEnvPath(process.env);
  const sandboxes = await attempt('Sandbox', () => sandboxFor({ environment, envFile, warn: console.warn }));
  await using resources = new AsyncDisposableStack();
  if (!('status' in sandboxes)) resources.defer(() => sandboxes.close());

  const own = [
    ...(options.server ? [await examineCredentials(environment, createLog('error', secrets))] : []),
    await examineDatabase(environment),
    ...('status' in catalog ? [catalog] : await examineCatalog(catalog, signal)),
    'status' in sandboxes ? sandboxes : describeSandbox(sandboxes),
    ...(await examineAgent(environment, sandboxes, signal)),
    ...('status' in catalog ? [] : await examineMcp(catalog, environment, sandboxes, signal)),
  ];
  const folder = options.repo ?? (options.server ? null : '.');
  const modelNames = 'status' in catalog ? [] : [...catalog.named.keys()];
  const { diagnoses, trial } =
    'status' in sandboxes ? NOTHING : await examineFolder(folder, environment, modelNames, sandboxes, signal);

  const readiness = masked({ diagnoses: [...own, ...diagnoses], trial }, secrets);
  console.log(options.json ? JSON.stringify(toJson(readiness)) : toPlainText(doctorReport(readiness)));
  return isReady(readiness) ? 0 : 1;
}

const NOTHING: Readiness = { diagnoses: [], trial: null };

/** What would stop another command is here one finding among the others. */
async function attempt<T>(subject: string, open: () => Promise<T>): Promise<T | Diagnosis> {
  try {
    return await open();
  } catch (error) {
    if (!(error instanceof UsageError || error instanceof GitError)) throw error;
    return { subject, status: 'problem', finding: error.message };
  }
}

async function examineMcp(
  catalog: ModelCatalog,
  { coder }: Environment,
  sandboxes: SandboxProvider | Diagnosis,
  signal: AbortSignal,
): Promise<Diagnosis[]> {
  const models = createModels(catalog);
  const started = 'status' in sandboxes ? [] : await examineServers(catalog.mcp, models, sandboxes, signal);
  return [...started, ...examineServerUse(catalog.mcp, models, coder !== null)];
}

async function examineCredentials({ app, github }: Environment, log: Logger): Promise<Diagnosis> {
  if (app) return examineApp(new GitHubApp(app, github, log), loadManifest().default_permissions);
  return {
    subject: 'GitHub App',
    status: 'problem',
    finding: 'None is set up.',
    cure: 'Run `redgreen serve` (`npm start` in a clone), and open the link that it prints.',
  };
}

/** It takes no lock and migrates nothing, so it is safe beside a running server. */
function examineDatabase({ databaseUrl, dataDir }: Environment): Promise<Diagnosis> {
  return attempt<Diagnosis>('Database', async () => {
    await prepareDataDir(dataDir);
    if (databaseUrl) await (await connectServer(databaseUrl, () => {})).close();
    return {
      subject: 'Database',
      status: 'ok',
      finding: databaseUrl ? 'PostgreSQL answers.' : `Embedded, in ${dataDir}.`,
    };
  });
}

async function examineAgent(
  { coder }: Environment,
  sandboxes: SandboxProvider | Diagnosis,
  signal: AbortSignal,
): Promise<Diagnosis[]> {
  return coder && !('status' in sandboxes) ? [await examineCoder(coder, sandboxes, signal)] : [];
}

function describeSandbox({ kind }: SandboxProvider): Diagnosis {
  if (kind !== 'none') return { subject: 'Sandbox', status: 'ok', finding: `${kind} works.` };
  return { subject: 'Sandbox', status: 'warning', finding: 'There is none.', cure: 'Unset AGENT_SANDBOX.' };
}

async function examineFolder(
  folder: string | null,
  environment: Environment,
  modelNames: string[],
  sandboxes: SandboxProvider,
  signal: AbortSignal,
): Promise<Readiness> {
  if (folder === null) return NOTHING;
  const repository = await attempt('Repository', () => LocalRepository.open(folder));
  if ('status' in repository) return { diagnoses: [repository], trial: null };
  const resolved = resolveSettings(await repository.agentFiles(), { ceilings: environment.ceilings, modelNames });
  if (!resolved.ok) {
    const findings = resolved.faults.map((fault) => toPlainText(describeFault(fault)));
    return { diagnoses: findings.map((finding) => ({ subject: 'Settings', status: 'problem', finding })), trial: null };
  }
  const mirror = mirrorsFor(environment).of(repository.id);
  const fetched = await attempt('Repository', () => repository.copyTo(mirror));
  if (typeof fetched === 'object') return { diagnoses: [fetched], trial: null };
  console.error('Installing and testing the repository in the sandbox…');
  return examineRepository({ mirror, commit: repository.head, settings: resolved.settings, sandboxes, signal });
}

function toJson(readiness: Readiness): Record<string, unknown> {
  const { diagnoses, trial } = readiness;
  return {
    ready: isReady(readiness),
    checks: diagnoses.map(({ subject, status, finding, cure = null, detail = null }) => ({
      subject,
      status,
      finding,
      cure,
      detail,
    })),
    repository: trial && {
      toolchain: trial.toolchain,
      test_command: trial.testCommand,
      install_seconds: trial.installSeconds,
      test_seconds: trial.testSeconds,
      tests: trial.tests,
    },
    agent_yml: suggestedSettings(readiness),
  };
}
