import { saveVariables, serverEnvPath } from '../config/env-file.ts';
import { loadManifest } from '../config/manifest.ts';
import { forwardWebhooks } from '../hosts/github/forwarder.ts';
import { createInbound } from '../hosts/github/inbound.ts';
import { reconcile } from '../hosts/github/reconcile.ts';
import { registerApp } from '../hosts/github/register.ts';
import { operatorOnly } from '../web/operations/bearer.ts';
import type { Metrics } from '../web/operations/metrics.ts';
import { pauseRoutes, probeRoutes } from '../web/operations/routes.ts';
import type { Receipt, WebhookDelivery } from '../web/ports/webhook.ts';
import { startWebServer } from '../web/server.ts';
import { createSetup, type Setup } from '../web/setup/setup.ts';
import { WEBHOOK_PATH, webhookRoute } from '../web/webhook-route.ts';
import { settleAdminToken } from './admin-token.ts';
import { openAppContext, untilStopped } from './app-context.ts';
import { dashboardRoutes } from './dashboard.ts';
import { hasApp, readServerSettings, type ServerSettings } from './server-settings.ts';

export interface ServeOptions {
  readonly worker: boolean;
}

type Receive = (delivery: WebhookDelivery) => Promise<Receipt>;

/** Webhooks, web pages and, unless they are left out, workers, until the signal aborts. */
export async function serve({ worker }: ServeOptions, signal: AbortSignal): Promise<number> {
  const first = readServerSettings();
  await using running = new AsyncDisposableStack();
  const app = running.use(await openAppContext(first, { hasWorkers: worker }));
  const { store, queue, log, metrics, vitals } = app;
  const crew = worker
    ? running.use(await (await import('./worker-pool.ts')).createWorkerPool(first.environment, app))
    : null;

  let receive: Receive | null = null;
  const startApp = async (settings: ServerSettings): Promise<void> => {
    if (!hasApp(settings) || receive) return;
    const { environment } = settings;
    const { allowedOwners, webhookProxyUrl, retention } = environment;
    await app.adopt(settings, async (github) => {
      receive = timed(
        await createInbound({ store, queue, log, secret: environment.app.webhookSecret, allowedOwners }),
        metrics,
      );
      server.add(dashboardRoutes({ store, queue, log, environment, adminToken, github }));
      crew?.start(settings, github, signal);
      if (webhookProxyUrl) running.use(forwardWebhooks(webhookProxyUrl, server.url + WEBHOOK_PATH, log));
      const reconciling = reconcile({ app: github.app, store, queue, log, retention }, signal);
      running.defer(() => (signal.aborted ? reconciling : undefined));
    });
  };

  const setup = first.environment.app ? null : offerSetup(first, startApp);
  const forOperator = operatorOnly(async () => adminToken);
  const routes = [
    webhookRoute(async (delivery) => receive?.(delivery) ?? 'not-ready'),
    ...probeRoutes({ role: 'server', vitals, metrics, forOperator, pending: () => queue.pending() }),
    ...pauseRoutes(store, forOperator),
    ...(setup?.routes ?? []),
  ];
  const adminToken = await settleAdminToken(first.environment, app);
  const server = await startWebServer({ host: first.environment.host, port: first.environment.port, log, routes });
  running.defer(() => server.close());
  await startApp(first);

  console.log(
    setup
      ? `No GitHub App is set up yet. Open this link, which works once:\n\n  ${server.url}${setup.path}\n`
      : `Redgreen is listening on ${server.url}`,
  );
  await untilStopped(signal, log);
  return 0;
}

function timed(receive: Receive, metrics: Metrics): Receive {
  return async (delivery) => {
    const began = performance.now();
    let receipt: Receipt | undefined;
    try {
      receipt = await receive(delivery);
      return receipt;
    } finally {
      metrics.webhookAnswered(receipt ?? 'failed', (performance.now() - began) / 1000);
    }
  };
}

function offerSetup(
  { environment, catalog }: ServerSettings,
  startApp: (settings: ServerSettings) => Promise<void>,
): Setup {
  return createSetup({
    manifest: loadManifest(),
    webUrl: environment.github.webUrl,
    webhookProxyUrl: environment.webhookProxyUrl,
    publicUrl: environment.publicUrl,
    hasModel: catalog !== null,
    register: (code) => registerApp(environment.github.apiUrl, code),
    save: async (variables) => {
      await saveVariables(serverEnvPath(process.cwd()), variables);
      await startApp(readServerSettings());
    },
  });
}
