import { once } from 'node:events';
import { saveVariables, serverEnvPath, serverVariables } from '../config/env-file.ts';
import { type Environment, readEnvironment, type Variables } from '../config/environment.ts';
import { loadManifest } from '../config/manifest.ts';
import { type ModelCatalog, readModelCatalog } from '../config/models.ts';
import type { Receipt, WebhookDelivery } from '../domain/webhook.ts';
import { forwardWebhooks } from '../github/forwarder.ts';
import { createInbound } from '../github/inbound.ts';
import { reconcile } from '../github/reconcile.ts';
import { registerApp } from '../github/register.ts';
import { Queue } from '../store/queue.ts';
import { startWebServer } from '../web/server.ts';
import { createSetup, type Setup } from '../web/setup/setup.ts';
import { healthRoute, WEBHOOK_PATH, webhookRoute } from '../web/webhook-route.ts';
import { openEngine, secretsOf } from './engine.ts';
import { gitHubParts, startWorkers } from './github.ts';
import { createLog } from './log.ts';

/** Webhooks, workers and web pages in one process, until the signal aborts. */
export async function serve(signal: AbortSignal): Promise<number> {
  const envFile = serverEnvPath(process.cwd());
  const first = readSettings(serverVariables(process.env, process.cwd()));
  const { environment } = first;
  const secrets = secretsOf(environment, first.catalog);
  const log = createLog(environment.logLevel, secrets);

  await using running = new AsyncDisposableStack();
  const engine = running.use(await openEngine({ environment, envFile, log, warn: (message) => log.warn(message) }));
  const queue = await Queue.start(engine.connection, (error) =>
    log.error({ err: error }, 'The queue reported an error'),
  );
  running.defer(() => queue.stop());

  let receive: ((delivery: WebhookDelivery) => Promise<Receipt>) | null = null;
  const startApp = async ({ environment, catalog }: ServerSettings): Promise<void> => {
    const { app: credentials, webhookProxyUrl, allowedOwners, github } = environment;
    if (!credentials || !catalog || receive) return;
    secrets.push(...secretsOf(environment, catalog));
    const parts = gitHubParts(engine, queue, environment, credentials, catalog);
    receive = await createInbound({ ...parts, credentials, apiUrl: github.apiUrl, allowedOwners });
    await startWorkers(parts, environment, signal);
    if (webhookProxyUrl) running.use(forwardWebhooks(webhookProxyUrl, server.url + WEBHOOK_PATH, log));
    const reconciling = reconcile(parts, signal);
    running.defer(() => (signal.aborted ? reconciling : undefined));
  };

  const setup = environment.app ? null : offerSetup(first, envFile, startApp);
  const routes = [
    webhookRoute(async (delivery) => receive?.(delivery) ?? 'not-ready'),
    healthRoute(async () => (receive ? queue.pending() : null)),
    ...(setup?.routes ?? []),
  ];
  const server = await startWebServer({ host: environment.host, port: environment.port, log, routes });
  running.defer(() => server.close());
  await startApp(first);

  console.log(
    setup
      ? `No GitHub App is set up yet. Open this link, which works once:\n\n  ${server.url}${setup.path}\n`
      : `Redgreen is listening on ${server.url}`,
  );
  if (!signal.aborted) await once(signal, 'abort');
  log.info('Stopping');
  return 0;
}

interface ServerSettings {
  readonly environment: Environment;
  /** Null only before set-up, which then asks for the model. */
  readonly catalog: ModelCatalog | null;
}

function readSettings(variables: Variables): ServerSettings {
  const environment = readEnvironment(variables);
  const needsModel = environment.app || variables.AGENT_MODEL || variables.AGENT_MODELS_FILE;
  return { environment, catalog: needsModel ? readModelCatalog(variables) : null };
}

function offerSetup(
  { environment, catalog }: ServerSettings,
  envFile: string,
  startApp: (settings: ServerSettings) => Promise<void>,
): Setup {
  return createSetup({
    manifest: loadManifest(),
    webUrl: environment.github.webUrl,
    webhookProxyUrl: environment.webhookProxyUrl,
    hasModel: catalog !== null,
    register: (code) => registerApp(environment.github.apiUrl, code),
    save: async (variables) => {
      await saveVariables(envFile, variables);
      await startApp(readSettings(serverVariables(process.env, process.cwd())));
    },
  });
}
