import { setTimeout as sleep } from 'node:timers/promises';
import { reconcile } from '../hosts/github/reconcile.ts';
import { createReceiver } from '../hosts/github/webhooks/receive.ts';
import { relayWebhooks } from '../hosts/github/webhooks/relay.ts';
import { requireAdminToken } from '../web/auth/admin-token.ts';
import { pauseRoutes, probeRoutes } from '../web/operations.ts';
import type { WebhookDelivery, WebhookResult } from '../web/ports.ts';
import { startWebServer } from '../web/server.ts';
import { webhookRoute } from '../web/webhook-route.ts';
import { adminTokenReader, ensureAdminToken } from './admin-token.ts';
import { type AppContext, type AppDeps, openAppContext, type ServerDeps } from './app-context.ts';
import { createDashboard } from './dashboard.ts';
import { type AppSettings, hasApp } from './server-settings.ts';
import { draftFileFor, offerSetup } from './setup.ts';

const DRAIN_POLL_MS = 20;

/** A running Redgreen. Disposing of it stops everything, and puts running tasks back in the queue. */
export interface App extends AsyncDisposable, Pick<AppContext, 'store' | 'queue' | 'log'> {
  /** Null for a worker that has no port. */
  readonly url: string | null;
  /** The single-use link to the set-up page. Null unless a server started without a GitHub App. */
  readonly setupUrl: string | null;
  /** Starts serving a GitHub App that was set up after the start. Only the first call has an effect. */
  connect(settings: AppSettings): Promise<void>;
  /** Resolves when no job is due, running or waiting for a retry. Due jobs stay queued while work is paused. */
  drain(): Promise<void>;
}

type Receive = (delivery: WebhookDelivery) => Promise<WebhookResult>;

/** The HTTP side of a process. */
interface Listener extends Pick<App, 'url' | 'setupUrl'> {
  connect?(settings: AppSettings, github: ServerDeps['github']): Promise<void>;
}

/** Wires the whole product together and starts it. */
export async function createApp(deps: AppDeps): Promise<App> {
  const { role, settings } = deps;
  const stopping = new AbortController();
  const signal = AbortSignal.any([stopping.signal, ...(deps.signal ? [deps.signal] : [])]);
  await using resources = new AsyncDisposableStack();
  const context = resources.use(await openAppContext(deps));
  const { store, queue, log } = context;
  // Imported on demand, so that a server without workers does not load the stages.
  const workers =
    role === 'server'
      ? null
      : resources.use(await (await import('./worker-pool.ts')).createWorkerPool(settings.environment, context));

  // Disposal runs in reverse: the signal aborts, then the HTTP server and background loops end, then the workers.
  const services = resources.use(new AsyncDisposableStack());
  resources.defer(() => stopping.abort());
  let isConnected = false;
  const connect = async (appSettings: AppSettings): Promise<void> => {
    if (isConnected) return;
    await context.connectGitHub(appSettings, async (github) => {
      await listener.connect?.(appSettings, github);
      workers?.start(appSettings, github, signal);
    });
    isConnected = true;
  };
  const listener =
    role === 'worker'
      ? await listenAsWorker(deps, context, services)
      : await listenAsServer(deps, context, services, signal, connect);
  if (hasApp(settings)) await connect(settings);

  const drain = async (): Promise<void> => {
    while ((await queue.pending()) > 0) await sleep(DRAIN_POLL_MS, undefined, { signal });
  };
  const cleanUp = resources.move();
  const { url, setupUrl } = listener;
  return { url, setupUrl, store, queue, log, connect, drain, [Symbol.asyncDispose]: () => cleanUp.disposeAsync() };
}

async function listenAsServer(
  deps: AppDeps,
  context: AppContext,
  services: AsyncDisposableStack,
  signal: AbortSignal,
  connect: App['connect'],
): Promise<Listener> {
  const { store, queue, log, metrics, health } = context;
  const { environment } = deps.settings;
  let receive: Receive | null = null;
  const adminTokenHash = await ensureAdminToken(environment, context);
  const setup = environment.app ? null : offerSetup(deps, log, connect);
  const operatorOnly = requireAdminToken(adminTokenHash);
  const routes = [
    webhookRoute(async (delivery) => receive?.(delivery) ?? 'not-ready'),
    probeRoutes({ role: 'server', health, metrics, operatorOnly, pending: () => queue.pending() }),
    pauseRoutes(store, operatorOnly),
    ...(setup ? [setup.routes] : []),
  ];
  const server = await startWebServer({ host: environment.host, port: environment.port, log, routes });
  services.defer(() => server.close());
  return {
    url: server.url,
    setupUrl: setup && server.url + setup.path,
    async connect({ environment }, github): Promise<void> {
      await draftFileFor(deps, log).delete();
      const { allowedOwners, webhookProxyUrl, retention } = environment;
      const secret = environment.app.webhookSecret;
      const receiver = await createReceiver({ app: github.app, store, queue, log, secret, allowedOwners });
      receive = (delivery) => metrics.timeWebhook(() => receiver(delivery));
      server.add(createDashboard({ store, queue, log, environment, adminTokenHash, github }));
      if (webhookProxyUrl) services.use(relayWebhooks(webhookProxyUrl, receive, log));
      const isRelayed = Boolean(webhookProxyUrl);
      const reconciling = reconcile(
        { app: github.app, store, queue, log, retention, allowedOwners, isRelayed },
        signal,
      );
      services.defer(() => reconciling);
    },
  };
}

async function listenAsWorker(deps: AppDeps, context: AppContext, services: AsyncDisposableStack): Promise<Listener> {
  const { queue, log, metrics, health } = context;
  const { environment } = deps.settings;
  if (environment.workerPort === null) return { url: null, setupUrl: null };
  const operatorOnly = requireAdminToken(adminTokenReader(environment, context));
  const routes = [probeRoutes({ role: 'worker', health, metrics, operatorOnly, pending: () => queue.pending() })];
  const server = await startWebServer({ host: environment.host, port: environment.workerPort, log, routes });
  services.defer(() => server.close());
  return { url: server.url, setupUrl: null };
}
