import { join } from 'node:path';
import type { Logger } from 'pino';
import { createModels } from '../agent/model/models.ts';
import { Mapper } from '../codemap/mapper.ts';
import type { Environment } from '../config/environment.ts';
import type { ModelCatalog } from '../config/models.ts';
import type { LearningDeps } from '../features/learning/context.ts';
import { loadHostToolchains } from '../languages/index.ts';
import { type Cache, trimCaches } from '../lib/cache.ts';
import { every } from '../lib/every.ts';
import { openConda } from '../sandbox/conda/open.ts';
import { openSandboxProvider } from '../sandbox/open.ts';
import type { CachingSandboxProvider } from '../sandbox/provider.ts';
import type { SandboxProvider } from '../sandbox/types.ts';
import { openStore } from '../store/open.ts';
import type { Store } from '../store/store.ts';
import type { Mirrors } from '../workspace/mirror.ts';
import { mirrorsFor } from '../workspace/mirror.ts';
import { assemble } from './features.ts';
import { secretsOf } from './log.ts';

const TRIM_EVERY_MS = 2 * 60_000;

/** The services that are needed to run tasks. Creating them takes neither a model nor a GitHub App. */
export interface TaskRuntime extends AsyncDisposable {
  readonly store: Store;
  readonly sandboxes: SandboxProvider;
  readonly mirrors: Mirrors;
  readonly mapper: Mapper;
  readonly log: Logger;
}

export interface TaskRuntimeOptions {
  readonly environment: Environment;
  /** The file that settings were read from, which the sandbox must not see. */
  readonly envFile: string;
  readonly log: Logger;
  warn(message: string): void;
}

/** For terminal commands: opens the store itself, then calls `createTaskRuntime`. Disposing also closes the store. */
export async function openTaskRuntime(options: TaskRuntimeOptions): Promise<TaskRuntime> {
  const { dataDir, databaseUrl } = options.environment;
  await using resources = new AsyncDisposableStack();
  const onError = (error: Error): void => options.log.error({ err: error }, 'The database reported an error');
  const { store } = resources.use(await openStore({ dataDir, databaseUrl, onError }));
  const runtime = resources.use(await createTaskRuntime(store, options));
  const cleanUp = resources.move();
  return { ...runtime, [Symbol.asyncDispose]: () => cleanUp.disposeAsync() };
}

/**
 * For workers: builds the runtime on a store that the caller has opened and will close. That store must have been
 * opened with the same data folder, so that it holds the folder's lock.
 */
export async function createTaskRuntime(
  store: Store,
  { environment, envFile, log, warn }: TaskRuntimeOptions,
): Promise<TaskRuntime> {
  await using resources = new AsyncDisposableStack();
  const sandboxes = await sandboxFor({ environment, envFile, warn });
  resources.defer(() => sandboxes.close());
  const mirrors = mirrorsFor(environment);
  const caches = [sandboxes.snapshots, mirrors, sandboxes.conda].filter((cache) => cache !== null);
  resources.use(trimPeriodically(caches, environment.cacheBytes, log));
  const mapper = resources.use(new Mapper());
  const cleanUp = resources.move();
  return { store, sandboxes, mirrors, mapper, log, [Symbol.asyncDispose]: () => cleanUp.disposeAsync() };
}

function trimPeriodically(caches: readonly Cache[], maxBytes: number, log: Logger): AsyncDisposable {
  const trim = async (): Promise<void> => {
    const bytes = await trimCaches(caches, maxBytes);
    if (bytes > maxBytes) log.warn({ bytes, maxBytes }, 'The caches in use are larger than AGENT_CACHE_GB');
  };
  return every(TRIM_EVERY_MS, trim, (error) => log.warn({ err: error }, 'The caches could not be trimmed'));
}

export async function sandboxFor({
  environment,
  envFile,
  warn,
}: Omit<TaskRuntimeOptions, 'log'>): Promise<CachingSandboxProvider> {
  const { dataDir, egressAllow, runtimes, app } = environment;
  const secretPaths = [dataDir, envFile, ...(app?.privateKeyPath ? [app.privateKeyPath] : [])];
  return openSandboxProvider({
    kind: environment.sandbox,
    dir: join(dataDir, 'sandbox'),
    secretPaths,
    egressAllow,
    toolchains: await loadHostToolchains(),
    container: environment.container,
    openConda: (system) => runtimes && openConda({ dir: join(dataDir, 'runtimes'), mirror: runtimes.mirror, system }),
    limits: environment.sandboxLimits,
    hostEnv: process.env,
    warn,
  });
}

export function runnerDeps(
  { store, sandboxes, mirrors, mapper, log }: TaskRuntime,
  environment: Environment,
  catalog: ModelCatalog,
): LearningDeps {
  const shared = { store, mirrors, log, secrets: secretsOf(environment, catalog) };
  return {
    ...shared,
    ...assemble({ ...shared, recallScope: { type: 'live' } }, { environment, catalog }),
    forReplay: (recallScope) => assemble({ ...shared, recallScope }),
    sandboxes,
    mapper,
    models: createModels(catalog),
    dailyLimits: environment.dailyLimits,
    learningUsd: environment.learningUsd,
  };
}
