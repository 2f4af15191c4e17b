import { join } from 'node:path';
import type { Logger } from 'pino';
import { Mapper } from '../codemap/mapper.ts';
import type { Environment } from '../config/environment.ts';
import type { ModelCatalog } from '../config/models.ts';
import type { Sandbox } from '../domain/sandbox.ts';
import { createModels } from '../model/models.ts';
import type { RunnerParts } from '../runner/parts.ts';
import type { CachingSandbox } from '../sandbox/boxes.ts';
import { openSandbox } from '../sandbox/open.ts';
import type { Connection } from '../store/connect.ts';
import { openStore, type Store } from '../store/store.ts';
import type { Mirrors } from '../workspace/mirror.ts';
import { keepCaches } from './cache-keeper.ts';
import { mirrorsFor } from './mirrors.ts';
import { createServices } from './services.ts';

/** What every command that runs tasks stands on. It needs neither a model nor an App. */
export interface Engine extends AsyncDisposable {
  readonly store: Store;
  readonly connection: Connection;
  readonly sandbox: Sandbox;
  readonly mirrors: Mirrors;
  readonly mapper: Mapper;
  readonly log: Logger;
}

export interface EngineOptions {
  readonly environment: Environment;
  /** The file that settings were read from, which the sandbox must not see. */
  readonly envFile: string;
  readonly log: Logger;
  warn(message: string): void;
}

export async function openEngine({ environment, envFile, log, warn }: EngineOptions): Promise<Engine> {
  const { dataDir, databaseUrl } = environment;
  await using resources = new AsyncDisposableStack();
  const onError = (error: Error): void => log.error({ err: error }, 'The database reported an error');
  const { store, connection } = resources.use(await openStore({ dataDir, databaseUrl, onError }));
  const sandbox = await sandboxFor({ environment, envFile, warn });
  resources.defer(() => sandbox.close());
  const mirrors = mirrorsFor(environment);
  resources.use(keepCaches([sandbox.snapshots, mirrors], environment.cacheBytes, log));
  const mapper = resources.use(new Mapper());
  const held = resources.move();
  return { store, connection, sandbox, mirrors, mapper, log, [Symbol.asyncDispose]: () => held.disposeAsync() };
}

export function sandboxFor({ environment, envFile, warn }: Omit<EngineOptions, 'log'>): Promise<CachingSandbox> {
  const { dataDir, egressAllow, app } = environment;
  const secretPaths = [dataDir, envFile, ...(app?.privateKeyPath ? [app.privateKeyPath] : [])];
  return openSandbox({
    kind: environment.sandbox,
    dir: join(dataDir, 'sandbox'),
    secretPaths,
    egressAllow,
    container: environment.container,
    limits: environment.boxLimits,
    hostEnv: process.env,
    warn,
  });
}

export function secretsOf({ app, databaseUrl, sonar }: Environment, catalog: ModelCatalog | null): string[] {
  const password = databaseUrl && URL.parse(databaseUrl)?.password;
  return [app?.privateKey, app?.webhookSecret, password, sonar?.token, ...(catalog?.secrets ?? [])].filter(
    (secret) => typeof secret === 'string',
  );
}

export function runnerParts(
  { store, sandbox, mirrors, mapper, log }: Engine,
  environment: Environment,
  catalog: ModelCatalog,
): RunnerParts {
  const services = { ...createServices(environment, secretsOf(environment, catalog)), mcp: catalog.mcp };
  return {
    store,
    sandbox,
    mirrors,
    mapper,
    log,
    services,
    models: createModels(catalog),
    standpoint: { type: 'live' },
    dailyLimits: environment.dailyLimits,
    learningUsd: environment.learningUsd,
  };
}
