import type { Logger } from 'pino';
import type { OperatorRules } from '../config/agent-file.ts';
import type { Environment } from '../config/environment.ts';
import type { Variables } from '../config/variables.ts';
import type { RunnerDeps } from '../core/runner/deps.ts';
import { GitHubApp } from '../hosts/github/api/app.ts';
import { openStore } from '../store/open.ts';
import { countWork, Queue } from '../store/queue.ts';
import type { Store } from '../store/store.ts';
import type { CurrentTokenHash } from '../web/auth/secrets.ts';
import { Metrics } from '../web/metrics.ts';
import type { Health } from '../web/ports.ts';
import { createHealthCheck } from './health.ts';
import { createLog, logSparingly, secretsOf } from './log.ts';
import { type AppSettings, type ServerSettings, sharedDatabase } from './server-settings.ts';

const NO_APP = 'No GitHub App is set up yet. Open the link that the server printed.';

export interface AppDeps {
  /** `server` takes webhooks and serves pages, `worker` runs jobs, and `all` does both. Only `all` can embed its database. */
  readonly role: 'all' | 'server' | 'worker';
  readonly settings: ServerSettings;
  /** The set-up page saves its settings in this file, and the sandbox hides it. */
  readonly envFile: string;
  /** Reads the settings again, after set-up has saved some, or with those that it is about to save. */
  readonly reloadSettings: (unsaved?: Variables) => ServerSettings;
  /** These replace the built-in stages of the same names. */
  readonly stages?: Partial<RunnerDeps['stages']>;
  /** The default writes JSON lines to standard error, with secrets masked. */
  readonly log?: Logger;
  /** When it aborts, workers stop at once, without waiting for the app to be disposed of. */
  readonly signal?: AbortSignal;
}

/** What a server and a worker both need. */
export interface AppContext extends AsyncDisposable, Pick<AppDeps, 'envFile'> {
  readonly stages: Partial<RunnerDeps['stages']>;
  readonly store: Store;
  readonly queue: Queue;
  readonly log: Logger;
  readonly metrics: Metrics;
  health(): Promise<Health>;
  /** Connects to the GitHub App, at the start or after set-up. The process is not ready until `start` has resolved. */
  connectGitHub(settings: AppSettings, start: (github: ServerDeps['github']) => Promise<void>): Promise<void>;
}

/** What a server has once its GitHub App is set up. It may have no worker, no sandbox and no disk. */
export interface ServerDeps {
  readonly store: Store;
  readonly queue: Queue;
  readonly log: Logger;
  readonly environment: Environment;
  readonly adminTokenHash: CurrentTokenHash;
  readonly github: {
    readonly app: GitHubApp;
    readonly operator: OperatorRules;
    readonly secrets: readonly string[];
  };
}

export async function openAppContext(deps: AppDeps): Promise<AppContext> {
  const { role, envFile, stages = {} } = deps;
  const { environment, catalog } = deps.settings;
  const secrets = secretsOf(environment, catalog);
  const log = deps.log ?? createLog(environment.logLevel, secrets);
  // This throws unless PostgreSQL is configured.
  if (role === 'worker') sharedDatabase(environment, 'worker');
  const location =
    role === 'server'
      ? { dataDir: null, databaseUrl: sharedDatabase(environment, 'serve --no-worker') }
      : { dataDir: environment.dataDir, databaseUrl: environment.databaseUrl };

  await using resources = new AsyncDisposableStack();
  const onError = logSparingly(log, 'The database reported an error');
  const { store, connection } = resources.use(await openStore({ ...location, onError }));
  const queue = await Queue.start(connection, logSparingly(log, 'The queue reported an error'));
  resources.defer(() => queue.stop());

  let hasApp = false;
  const checkHealth = createHealthCheck({
    controls: store.controls,
    dataDir: location.dataDir,
    minFreeBytes: environment.minFreeBytes,
  });
  const health = async (): Promise<Health> => {
    const result = await checkHealth();
    return hasApp ? result : { ...result, faults: { ...result.faults, app: NO_APP } };
  };
  const connectGitHub: AppContext['connectGitHub'] = async ({ environment, catalog }, start) => {
    secrets.push(...secretsOf(environment, catalog).filter((secret) => !secrets.includes(secret)));
    const operator = { ceilings: environment.ceilings, modelNames: [...catalog.named.keys()] };
    await start({ app: new GitHubApp(environment.app, environment.github, log), operator, secrets });
    hasApp = true;
  };
  const metrics = new Metrics({ health, census: () => countWork(store.db) });
  const cleanUp = resources.move();
  return {
    envFile,
    stages,
    store,
    queue,
    log,
    metrics,
    health,
    connectGitHub,
    [Symbol.asyncDispose]: () => cleanUp.disposeAsync(),
  };
}
