// The checks that only read how the App is registered and installed.
import { z } from 'zod';
import { getJson, ServiceError } from '../../../lib/http.ts';
import { WEBHOOK_PATH } from '../../../web/webhook-route.ts';
import type { Repository } from '../api/app.ts';
import { createClient } from '../api/client.ts';
import { orNull } from '../api/errors.ts';
import { MAY_BE_ABSENT } from '../api/lag.ts';
import { Token } from '../api/tokens.ts';
import { examineApp } from '../commands/doctor.ts';
import { Publisher } from '../publish/publisher.ts';
import { ok, problem, type Result, skipped, warning } from './checklist.ts';
import type { CleanUp } from './clean-up.ts';
import type { Installed, SelftestDeps } from './context.ts';

/** GitHub sends these to every App that may write checks, whether or not it lists them. */
const AUTOMATIC_EVENTS = ['check_run', 'check_suite'];
const IN_SETTINGS = "in the App's settings on GitHub";
const DASHBOARD_LIMITS = { timeoutMs: 10_000, maxBytes: 10_000 };

const registrationSchema = z.object({
  html_url: z.string(),
  client_id: z.string().optional(),
  events: z.array(z.string()),
  permissions: z.record(z.string(), z.string()),
});

interface Registered extends SelftestDeps {
  readonly registration: z.infer<typeof registrationSchema>;
}

export async function checkApp(deps: SelftestDeps): Promise<Result<Registered>> {
  // Each permission gets a line of its own later.
  const { status, finding, cure } = await examineApp(deps.app, {});
  if (status === 'problem') return { status, finding, cure };
  const registration = registrationSchema.parse((await deps.app.api.apps.getAuthenticated()).data);
  return ok(finding, { ...deps, registration });
}

export function checkEvents({ manifest, registration }: Registered): Result {
  const missing = manifest.default_events.filter(
    (name) => ![...registration.events, ...AUTOMATIC_EVENTS].includes(name),
  );
  if (missing.length === 0) return ok('The App subscribes to every event that Redgreen handles.');
  const cure = `Tick each under "Permissions & events" ${IN_SETTINGS}.`;
  return problem(`The App does not subscribe to ${missing.join(', ')}.`, cure);
}

/** The address is never shown: a smee channel's is a secret, and any other may name a private host. */
export async function checkAddress({ app, environment: { webhookProxyUrl } }: SelftestDeps): Promise<Result> {
  const config = (await orNull(app.api.apps.getWebhookConfigForApp(), 404))?.data;
  const url = URL.parse(config?.url ?? '');
  const wanted = webhookProxyUrl ? 'WEBHOOK_PROXY_URL' : `the server's public address followed by ${WEBHOOK_PATH}`;
  const setAddress = `Set the webhook URL ${IN_SETTINGS} to ${wanted}.`;
  if (!config || !url) return problem('The App has no active webhook.', `${setAddress} Tick "Active".`);
  if (!config.secret) return problem('The webhook has no secret.', `Enter WEBHOOK_SECRET ${IN_SETTINGS}.`);
  if (config.content_type === 'form')
    return problem('Webhooks are sent as forms.', 'Set `content_type` to `json` with `PATCH /app/hook/config`.');
  if (webhookProxyUrl && url.href !== URL.parse(webhookProxyUrl)?.href)
    return problem('GitHub does not send webhooks to WEBHOOK_PROXY_URL.', `${setAddress} Or unset that variable.`);
  if (!webhookProxyUrl && url.hostname === 'smee.io')
    return problem('GitHub sends webhooks to smee.io.', "Set WEBHOOK_PROXY_URL to the channel's address, and restart.");
  if (!webhookProxyUrl && !url.pathname.endsWith(WEBHOOK_PATH))
    return warning(`It does not end in ${WEBHOOK_PATH}.`, `${setAddress} Ignore this if a proxy rewrites the path.`);
  if (String(config.insecure_ssl) === '1')
    return warning('GitHub does not verify its certificate.', `Enable SSL verification ${IN_SETTINGS}.`);
  return ok(
    webhookProxyUrl ? 'It is the channel in WEBHOOK_PROXY_URL.' : `It ends in ${WEBHOOK_PATH}, and has a secret.`,
  );
}

export async function checkDashboard({ publicUrl, environment, registration, signal }: Registered): Promise<Result> {
  const { client_id: clientId } = registration;
  if (environment.oauth && clientId && environment.oauth.clientId !== clientId)
    return warning("GITHUB_CLIENT_ID is not this App's.", `To sign in with GitHub, copy the client ID ${IN_SETTINGS}.`);
  if (!publicUrl) return skipped('AGENT_PUBLIC_URL is not set, so nothing on GitHub links to it.');
  try {
    const service = { name: 'AGENT_PUBLIC_URL', url: publicUrl, ...DASHBOARD_LIMITS };
    await getJson(service, { path: 'healthz', query: {}, signal }, z.object({ pending: z.number() }));
    return ok('Redgreen answers at AGENT_PUBLIC_URL, where its links lead.');
  } catch (error) {
    if (!(error instanceof ServiceError)) throw error;
    return warning(error.message, 'Open it in a browser. If no dashboard shows, correct it or start the server.');
  }
}

export async function checkInstallation(deps: Registered, cleanUp: CleanUp): Promise<Result<Installed & Registered>> {
  const { app, target, environment, registration } = deps;
  const installation = (await orNull(app.api.apps.getRepoInstallation({ ...target, ...MAY_BE_ABSENT }), 404))?.data;
  if (installation?.suspended_at) return problem('It is suspended.', `Unsuspend it at ${installation.html_url}.`);
  if (!installation) {
    const cure = `Check the name, or install the App at ${registration.html_url}/installations/new.`;
    return problem(`The App is not installed on a repository called ${target.owner}/${target.repo}.`, cure);
  }
  const repository = await openByName(deps, Number(installation.id));
  const { owner, repo } = repository.ref;
  // GitHub follows a rename, which could lead to a repository that the operator did not mean.
  if (`${owner}/${repo}`.toLowerCase() !== `${target.owner}/${target.repo}`.toLowerCase())
    return problem(`That repository is now ${owner}/${repo}.`, 'If it is the one that you mean, use that name.');
  if (repository.isArchived) return problem(`${owner}/${repo} is archived.`, 'Unarchive it, or name another.');
  if (environment.allowedOwners.length > 0 && !environment.allowedOwners.includes(owner.toLowerCase()))
    return problem(`The server ignores the repositories of ${owner}.`, 'Add that owner to AGENT_ALLOWED_OWNERS.');
  const publisher = new Publisher(repository, deps);
  return ok(`The App is installed on ${owner}/${repo}.`, { ...deps, repository, publisher, cleanUp });
}

/** A token that reads only metadata looks up the id, since the name may be typed in any letter case. */
async function openByName(
  { app, target, environment, log }: SelftestDeps,
  installationId: number,
): Promise<Repository> {
  const request = { installation_id: installationId, permissions: { metadata: 'read' as const } };
  const token = new Token((await app.api.apps.createInstallationAccessToken(request)).data.token);
  const { apiUrl } = environment.github;
  const api = createClient({ apiUrl, log, authorize: (send) => token.use(send), limit: { until: null } });
  return app.repository({ installationId, repositoryId: Number((await api.repos.get(target)).data.id) });
}

/** It reads what a real token was granted, since an owner must accept each permission that the App adds. */
export function checkPermission(
  { repository, registration }: Installed & Registered,
  name: string,
  level: string,
): Result<true> {
  const isIn = (granted: Readonly<Record<string, string>>): boolean => [level, 'write'].includes(granted[name] ?? '');
  if (isIn(repository.permissions)) return ok(`The App may ${level}.`, true);
  const accept = "in the installation's settings on GitHub";
  return isIn(registration.permissions)
    ? problem(`The installation has not accepted ${level} access.`, `Accept the App's request ${accept}.`)
    : problem(`The App does not ask for ${level} access.`, `Add it ${IN_SETTINGS}, then accept it ${accept}.`);
}
