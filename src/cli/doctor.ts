import { createModels } from '../agent/model/models.ts';
import { createLog, secretsOf } from '../app/log.ts';
import { sandboxFor } from '../app/task-runtime.ts';
import { resolveSettings } from '../config/agent-file.ts';
import { localEnvPath, localVariables, serverEnvPath, serverVariables } from '../config/env-file.ts';
import { type Environment, readEnvironment } from '../config/environment.ts';
import { loadManifest } from '../config/manifest.ts';
import { type ModelCatalog, readModelCatalog } from '../config/models.ts';
import type { Spend } from '../core/task/task.ts';
import { type CatalogExamination, examineCatalog, spendOf } from '../doctor/model.ts';
import { doctorReport, suggestedSettings } from '../doctor/report.ts';
import { examineCoder } from '../features/external-coder/doctor.ts';
import { examineServers, examineServerUse } from '../features/mcp/doctor.ts';
import { examineSearch } from '../features/web-search/doctor.ts';
import { searxng } from '../features/web-search/searxng.ts';
import { GitHubApp } from '../hosts/github/api/app.ts';
import { examineApp } from '../hosts/github/commands/doctor.ts';
import { LocalRepository } from '../hosts/terminal/local-repository.ts';
import { toPlainText } from '../hosts/terminal/screen.ts';
import { masked } from '../lib/redact.ts';
import { UsageError } from '../lib/usage-error.ts';
import { describeSettingsError } from '../messages/replies.ts';
import type { SandboxProvider } from '../sandbox/types.ts';
import { connectServer, openStore, prepareDataDir } from '../store/open.ts';
import { type Diagnosis, isReady } from '../store/readiness.ts';
import { GitError } from '../workspace/git.ts';
import { mirrorsFor } from '../workspace/mirror.ts';
import { examineWithoutSetup, examineWithSetup, type SetupExamination } from './doctor-setup.ts';

export interface DoctorOptions {
  readonly repo?: string;
  readonly server?: boolean;
  readonly json?: boolean;
  readonly fullWindow?: boolean;
  readonly setup?: boolean;
}

const NO_REPOSITORY: SetupExamination = { diagnoses: [], trial: null };
const REMINDER_MS = 15_000;

/** Checks everything that a task needs, and says how to fix each problem. Returns the exit code. */
export async function doctor(options: DoctorOptions, signal: AbortSignal): Promise<number> {
  const cwd = process.cwd();
  const variables = options.server ? serverVariables(process.env, cwd) : localVariables(process.env);
  const environment = readEnvironment(variables);
  const [catalog, catalogProblems] = await attempt('Model', async () => readModelCatalog(variables));
  const secrets = secretsOf(environment, catalog);
  const envFile = options.server ? serverEnvPath(cwd) : localEnvPath(process.env);
  const [sandboxes, sandboxProblems] = await attempt('Sandbox', () =>
    sandboxFor({ environment, envFile, warn: console.warn }),
  );
  await using _sandboxes = sandboxes && { [Symbol.asyncDispose]: () => sandboxes.close() };

  const models = catalog
    ? await examineWithProgress(catalog, options, signal)
    : { diagnoses: catalogProblems, spend: spendOf([]) };
  const installation = [
    ...(options.server ? [await examineCredentials(environment, secrets)] : []),
    ...(await examineDatabase(environment)),
    ...models.diagnoses,
    ...(sandboxes ? [describeSandbox(sandboxes)] : sandboxProblems),
    ...(await examineFeatures(environment, catalog, sandboxes, signal)),
    ...(environment.searxngUrl ? [await examineSearch(searxng(environment.searxngUrl), signal)] : []),
  ];
  const folder = options.repo ?? (options.server ? null : '.');
  const found =
    sandboxes && folder !== null
      ? await examineFolder(folder, environment, { catalog, setup: options.setup }, sandboxes, signal)
      : NO_REPOSITORY;

  const readiness = masked({ ...found, diagnoses: [...installation, ...found.diagnoses] }, secrets);
  const spend = addSpend(models.spend, spendOf(found.setup?.usages ?? []));
  console.log(options.json ? JSON.stringify(toJson(readiness, spend)) : toPlainText(doctorReport(readiness)));
  return isReady(readiness) ? 0 : 1;
}

/** Turns an error that would stop another command into a diagnosis, so that the other checks still run. */
async function attempt<T>(subject: string, open: () => Promise<T>): Promise<[value: T | null, problems: Diagnosis[]]> {
  try {
    return [await open(), []];
  } catch (error) {
    if (!(error instanceof UsageError || error instanceof GitError)) throw error;
    return [null, [{ subject, status: 'problem', finding: error.message }]];
  }
}

/** Writes each request to standard error, and repeats it for as long as the model takes. */
async function examineWithProgress(
  catalog: ModelCatalog,
  { fullWindow }: DoctorOptions,
  signal: AbortSignal,
): Promise<CatalogExamination> {
  let reminder: NodeJS.Timeout | undefined;
  const onProgress = (activity: string): void => {
    const start = Date.now();
    console.error(`${activity}…`);
    clearInterval(reminder);
    reminder = setInterval(
      () => console.error(`${activity}, ${Math.round((Date.now() - start) / 1000)} s so far…`),
      REMINDER_MS,
    );
  };
  return examineCatalog(catalog, { signal, fullWindow, onProgress }).finally(() => clearInterval(reminder));
}

async function examineFeatures(
  { coder }: Environment,
  catalog: ModelCatalog | null,
  sandboxes: SandboxProvider | null,
  signal: AbortSignal,
): Promise<Diagnosis[]> {
  const coderDiagnoses = coder && sandboxes ? [await examineCoder(coder, sandboxes, signal)] : [];
  if (!catalog) return coderDiagnoses;
  const models = createModels(catalog);
  const serverDiagnoses = sandboxes ? await examineServers(catalog.mcp, models, sandboxes, signal) : [];
  return [...coderDiagnoses, ...serverDiagnoses, ...examineServerUse(catalog.mcp, models, coder !== null)];
}

async function examineCredentials({ app, github }: Environment, secrets: readonly string[]): Promise<Diagnosis> {
  const log = createLog('error', secrets);
  if (app) return examineApp(new GitHubApp(app, github, log), loadManifest().default_permissions);
  return {
    subject: 'GitHub App',
    status: 'problem',
    finding: 'None is set up.',
    cure: 'Run `redgreen serve` (`npm start` in a clone), and open the link that it prints.',
  };
}

/** It takes no lock and migrates nothing, so it is safe beside a running server. */
async function examineDatabase({ databaseUrl, dataDir }: Environment): Promise<Diagnosis[]> {
  const [finding, problems] = await attempt('Database', async () => {
    await prepareDataDir(dataDir);
    if (databaseUrl) await (await connectServer(databaseUrl, () => {})).close();
    return databaseUrl ? 'PostgreSQL answers.' : `Embedded, in ${dataDir}.`;
  });
  return finding ? [{ subject: 'Database', status: 'ok', finding }] : problems;
}

function describeSandbox({ kind }: SandboxProvider): Diagnosis {
  if (kind !== 'none') return { subject: 'Sandbox', status: 'ok', finding: `${kind} works.` };
  return { subject: 'Sandbox', status: 'warning', finding: 'There is none.', cure: 'Unset AGENT_SANDBOX.' };
}

async function examineFolder(
  folder: string,
  environment: Environment,
  { catalog, setup }: { catalog: ModelCatalog | null } & Pick<DoctorOptions, 'setup'>,
  sandboxes: SandboxProvider,
  signal: AbortSignal,
): Promise<SetupExamination> {
  const [repository, problems] = await attempt('Repository', () => LocalRepository.open(folder));
  if (!repository) return { diagnoses: problems, trial: null };
  const modelNames = [...(catalog?.named.keys() ?? [])];
  const resolved = resolveSettings(await repository.agentFiles(), { ceilings: environment.ceilings, modelNames });
  if (!resolved.ok) {
    const findings = resolved.errors.map(describeSettingsError).map(toPlainText);
    return { diagnoses: findings.map((finding) => ({ subject: 'Settings', status: 'problem', finding })), trial: null };
  }
  const mirror = mirrorsFor(environment).of(repository.id);
  const [, copyProblems] = await attempt('Repository', () => repository.copyTo(mirror));
  if (copyProblems.length > 0) return { diagnoses: copyProblems, trial: null };
  console.error('Installing and testing the repository in the sandbox…');
  const target = { mirror, commit: repository.head, settings: resolved.settings, sandboxes, signal };
  if (!setup) return examineWithoutSetup(target);
  return examineWithSetup(target, {
    repositoryId: repository.id,
    models: catalog && createModels(catalog),
    openStore: () => openStore({ ...environment, onError: ({ message }) => console.warn(message) }),
  });
}

function addSpend(a: Spend, b: Spend): Spend {
  const usd = a.usd === null || b.usd === null ? null : a.usd + b.usd;
  return { usd, tokens: a.tokens + b.tokens, cachedTokens: a.cachedTokens + b.cachedTokens, calls: a.calls + b.calls };
}

function toJson(readiness: SetupExamination, spend: Spend): Record<string, unknown> {
  const { diagnoses, trial, setup } = readiness;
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
    spend: spendToJson(spend),
    setup: setup && {
      status: setup.status,
      recipe: setup.recipe,
      kept: setup.isKept,
      spend: spendToJson(spendOf(setup.usages)),
    },
  };
}

function spendToJson({ usd, tokens, cachedTokens, calls }: Spend): Record<string, unknown> {
  return { usd, tokens, cached_tokens: cachedTokens, calls };
}
