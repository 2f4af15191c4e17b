import { once } from 'node:events';
import { flushCompileCache } from 'node:module';
import type { Logger } from 'pino';
import { GitHubApp } from '../hosts/github/api/app.ts';
import { takeCensus } from '../store/census.ts';
import { openStore } from '../store/open.ts';
import { Queue } from '../store/queue.ts';
import type { Store } from '../store/store.ts';
import { Metrics } from '../web/operations/metrics.ts';
import type { Vitals } from '../web/ports/vitals.ts';
import { watchVitals } from './health.ts';
import { createLog, logSparingly } from './log.ts';
import { secretsOf } from './secrets.ts';
import type { ServerDeps } from './server-deps.ts';
import { type AppSettings, type ServerSettings, sharedDatabase } from './server-settings.ts';

const NO_APP = 'No GitHub App is set up yet. Open the link that the server printed.';

/** What a server and a worker both stand on. */
export interface AppContext extends AsyncDisposable {
  readonly store: Store;
  readonly queue: Queue;
  readonly log: Logger;
  readonly metrics: Metrics;
  vitals(): Promise<Vitals>;
  /** Takes on an App, at the start or after set-up. The process is not ready until `start` has resolved. */
  adopt(settings: AppSettings, start: (github: ServerDeps['github']) => Promise<void>): Promise<void>;
}

export async function openAppContext(
  { environment, catalog }: ServerSettings,
  { hasWorkers }: { readonly hasWorkers: boolean },
): Promise<AppContext> {
  const secrets = secretsOf(environment, catalog);
  const log = createLog(environment.logLevel, secrets);
  const place = hasWorkers
    ? { dataDir: environment.dataDir, databaseUrl: environment.databaseUrl }
    : { dataDir: null, databaseUrl: sharedDatabase(environment, 'serve --no-worker') };

  await using resources = new AsyncDisposableStack();
  const onError = logSparingly(log, 'The database reported an error');
  const { store, connection } = resources.use(await openStore({ ...place, onError }));
  const queue = await Queue.start(connection, logSparingly(log, 'The queue reported an error'));
  resources.defer(() => queue.stop());

  let hasApp = false;
  const look = watchVitals({
    controls: store.controls,
    dataDir: place.dataDir,
    minFreeBytes: environment.minFreeBytes,
  });
  const vitals = async (): Promise<Vitals> => {
    const seen = await look();
    return hasApp ? seen : { ...seen, faults: { ...seen.faults, app: NO_APP } };
  };
  const adopt: AppContext['adopt'] = async ({ environment, catalog }, start) => {
    secrets.push(...secretsOf(environment, catalog).filter((secret) => !secrets.includes(secret)));
    const operator = { ceilings: environment.ceilings, modelNames: [...catalog.named.keys()] };
    await start({ app: new GitHubApp(environment.app, environment.github, log), operator, secrets });
    hasApp = true;
  };
  const metrics = new Metrics({ vitals, census: () => takeCensus(store.db) });
  const held = resources.move();
  return { store, queue, log, metrics, vitals, adopt, [Symbol.asyncDispose]: () => held.disposeAsync() };
}

/** The rest of a process's life, once it has started. */
export async function untilStopped(signal: AbortSignal, log: Logger): Promise<void> {
  // Node saves what it has compiled only at a clean exit, which a crash would skip.
  flushCompileCache();
  if (!signal.aborted) await once(signal, 'abort');
  log.info('Stopping');
}
