import { Octokit } from '@octokit/rest';
import { z } from 'zod';
import { UsageError } from '../../lib/usage-error.ts';
import type { Registration } from '../../web/ports/registration.ts';

const TIMEOUT_MS = 30_000;

const conversionSchema = z.object({
  id: z.int(),
  name: z.string(),
  html_url: z.url({ protocol: /^https?$/ }),
  pem: z.string(),
  webhook_secret: z.string().nullish(),
  client_id: z.string().nullish(),
  client_secret: z.string().nullish(),
});

const refusalSchema = z.object({ response: z.object({ status: z.int() }) });

/** Trades the code from GitHub's manifest flow for the new App's credentials. A code works once, within an hour. */
export async function registerApp(apiUrl: string, code: string): Promise<Registration> {
  // Octokit would log a failed request's URL, and until it is used the code in it is as good as the key.
  const quiet = (): void => {};
  const octokit = new Octokit({ baseUrl: apiUrl, log: { debug: quiet, info: quiet, warn: quiet, error: quiet } });
  const { data } = await octokit.apps
    .createFromManifest({ code, request: { signal: AbortSignal.timeout(TIMEOUT_MS) } })
    .catch((error: unknown) => {
      throw new UsageError(explain(error, apiUrl));
    });

  const app = conversionSchema.safeParse(data);
  if (!app.success) throw new UsageError(`${apiUrl} did not answer with an App's credentials. Check GHE_HOST.`);
  const { id, name, html_url: url, pem: privateKey, webhook_secret: webhookSecret } = app.data;
  const { client_id: clientId, client_secret: clientSecret } = app.data;
  const oauth = clientId && clientSecret ? { clientId, clientSecret } : undefined;
  return { id, name, url, privateKey, webhookSecret: webhookSecret ?? null, oauth };
}

function explain(error: unknown, apiUrl: string): string {
  const status = refusalSchema.safeParse(error).data?.response.status;
  if (status === undefined) return `${apiUrl} could not be reached. Check this machine's network, then try again.`;
  if (status !== 404 && status !== 422) return `GitHub answered ${status}. Try again in a moment.`;
  return 'GitHub no longer accepts this code, which works once and for an hour. Delete the App on GitHub and start again.';
}
