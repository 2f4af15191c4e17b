import { setTimeout as sleep } from 'node:timers/promises';
import { operatorOnly } from '../web/operations/bearer.ts';
import { probeRoutes } from '../web/operations/routes.ts';
import { startWebServer } from '../web/server.ts';
import { followAdminToken } from './admin-token.ts';
import { openAppContext, untilStopped } from './app-context.ts';
import { type AppSettings, hasApp, readServerSettings, sharedDatabase } from './server-settings.ts';
import { createWorkerPool } from './worker-pool.ts';

const READ_AGAIN_MS = 2000;

/** Workers alone, on a database that a server fills, until the signal aborts. */
export async function worker(signal: AbortSignal): Promise<number> {
  const first = readServerSettings();
  const { environment } = first;
  sharedDatabase(environment, 'worker');
  await using running = new AsyncDisposableStack();
  const app = running.use(await openAppContext(first, { hasWorkers: true }));
  const { queue, log, metrics, vitals } = app;
  const crew = running.use(await createWorkerPool(environment, app));

  if (environment.workerPort !== null) {
    const forOperator = operatorOnly(followAdminToken(environment, app));
    const routes = probeRoutes({ role: 'worker', vitals, metrics, forOperator, pending: () => queue.pending() });
    const server = await startWebServer({ host: environment.host, port: environment.workerPort, log, routes });
    running.defer(() => server.close());
  }

  if (!hasApp(first)) console.log('No GitHub App is set up yet. This worker starts once `.env` names one.');
  const settings = await appSettings(signal);
  if (settings) {
    await app.adopt(settings, async (github) => crew.start(settings, github, signal));
    console.log(`Redgreen is working on up to ${settings.environment.concurrency} tasks at once`);
  }
  await untilStopped(signal, log);
  return 0;
}

/** Waits for the set-up page to write them. Null if the signal aborts first. */
async function appSettings(signal: AbortSignal): Promise<AppSettings | null> {
  do {
    const settings = readServerSettings();
    if (hasApp(settings)) return settings;
  } while (await sleep(READ_AGAIN_MS, true, { signal }).catch(() => false));
  return null;
}
