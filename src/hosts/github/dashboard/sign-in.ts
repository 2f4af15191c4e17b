import { createHash } from 'node:crypto';
import pLimit from 'p-limit';
import { z } from 'zod';
import type { Environment } from '../../../config/environment.ts';
import type { NamedRepository } from '../../../store/repositories.ts';
import type { Maintainers, OAuthAttempt, SignInResult } from '../../../web/ports.ts';
import { addressOf } from '../api/app.ts';
import { createClient } from '../api/client.ts';
import { isPermanent } from '../api/errors.ts';
import { rankOf } from '../api/permissions.ts';
import { Token } from '../api/tokens.ts';
import type { EventDeps } from '../context.ts';

const TIMEOUT_MS = 30_000;
/** Each repository costs two requests every few minutes, from the same rate limit that tasks use. */
const MAX_REPOSITORIES = 100;
const CHECKS_AT_ONCE = 10;

const tokenSchema = z.union([z.object({ access_token: z.string() }), z.object({ error: z.string() })]);

const TRY_AGAIN = 'GitHub no longer accepts this sign-in. Try again.';
const REMEDIES = new Map([
  ['incorrect_client_credentials', 'GitHub refuses GITHUB_CLIENT_ID or GITHUB_CLIENT_SECRET. Tell the operator.'],
  ['redirect_uri_mismatch', "The App's settings on GitHub lack this server's callback URL. Tell the operator."],
  ['unverified_user_email', 'Verify your e-mail address on GitHub, then try again.'],
]);

type Client = NonNullable<Environment['oauth']>;

export interface DashboardDeps extends EventDeps {
  readonly apiUrl: string;
  /** In lower case. Empty means every owner. */
  readonly allowedOwners: readonly string[];
}

export function gitHubMaintainers(deps: DashboardDeps, client: Client | null): Maintainers {
  return {
    signIn: client && {
      url: (authorisation, state) => authorisationUrl(deps.app.webUrl, client, authorisation, state),
      identify: (authorisation, code) => identify(deps, client, authorisation, code),
    },
    writable: (login, repositoryIds) => writable(deps, login, repositoryIds),
  };
}

function authorisationUrl(
  webUrl: string,
  { clientId }: Client,
  { callbackUrl, verifier }: OAuthAttempt,
  state: string,
): string {
  const query = new URLSearchParams({
    client_id: clientId,
    redirect_uri: callbackUrl,
    state,
    code_challenge: createHash('sha256').update(verifier).digest('base64url'),
    code_challenge_method: 'S256',
  });
  return `${webUrl}/login/oauth/authorize?${query}`;
}

async function identify(
  deps: DashboardDeps,
  { clientId, clientSecret }: Client,
  { callbackUrl, verifier }: OAuthAttempt,
  code: string,
): Promise<SignInResult> {
  const form = { client_id: clientId, client_secret: clientSecret, redirect_uri: callbackUrl, code_verifier: verifier };
  const response = await fetch(`${deps.app.webUrl}/login/oauth/access_token`, {
    method: 'POST',
    headers: { accept: 'application/json' },
    body: new URLSearchParams({ ...form, code }),
    redirect: 'error',
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (response.status >= 500) throw new Error(`GitHub answered ${response.status}.`);
  // A refusal comes with status 200.
  const token = tokenSchema.parse(await response.json());
  if ('error' in token) return { status: 'refused', reason: REMEDIES.get(token.error) ?? TRY_AGAIN };

  const { login, listed } = await readUser(deps, new Token(token.access_token));
  const recent = await deps.store.repositories.lastActive(listed, MAX_REPOSITORIES);
  const repositoryIds = await writable(deps, login, recent);
  if (repositoryIds.length > 0) return { status: 'known', login, repositoryIds };
  return { status: 'refused', reason: `${login} can write to none of the repositories that Redgreen works in.` };
}

/** Lists repositories with the person's own token, so that a stranger uses none of the App's rate limit. */
async function readUser(deps: DashboardDeps, token: Token): Promise<{ login: string; listed: string[] }> {
  const { apiUrl, log, store } = deps;
  const api = createClient({ apiUrl, log, authorize: (send) => token.use(send), limit: { until: null } });
  const { login } = (await api.users.getAuthenticated()).data;
  const listed: string[] = [];
  for (const { id } of await api.paginate(api.apps.listInstallationsForAuthenticatedUser, { per_page: 100 })) {
    const query = { installation_id: Number(id), per_page: 100 };
    for (const found of await api.paginate(api.apps.listInstallationReposForAuthenticatedUser, query)) {
      if (found.permissions?.push === false || !isServed(deps, found.owner.login)) continue;
      await store.repositories.remember({ id: String(found.id), accountId: String(id), name: found.full_name });
      listed.push(String(found.id));
    }
  }
  return { login, listed };
}

async function writable(deps: DashboardDeps, login: string, repositoryIds: readonly string[]): Promise<string[]> {
  const repositories = await deps.store.repositories.named(repositoryIds);
  const canWrite = await pLimit(CHECKS_AT_ONCE).map(repositories, (repository) => isWriter(deps, login, repository));
  return repositories.filter((_, index) => canWrite[index]).map(({ id }) => id);
}

async function isWriter({ app }: DashboardDeps, login: string, repository: NamedRepository): Promise<boolean> {
  try {
    return (await rankOf(await app.repository(addressOf(repository.accountId, repository.id)), login)) > 0;
  } catch (error) {
    if (isPermanent(error)) return false;
    throw error;
  }
}

/** Anyone can install a public App, so the dashboard must enforce the operator's list of owners too. */
export function isServed({ allowedOwners }: DashboardDeps, owner: string): boolean {
  return allowedOwners.length === 0 || allowedOwners.includes(owner.toLowerCase());
}
