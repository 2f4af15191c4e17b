import { createAppAuth } from '@octokit/auth-app';
import { Octokit } from '@octokit/rest';
import { LRUCache } from 'lru-cache';
import type { Logger } from 'pino';
import { z } from 'zod';
import type { AppCredentials } from '../../../config/environment.ts';
import { explainNetworkRefusal } from '../../../lib/network-refusal.ts';
import { UsageError } from '../../../lib/usage-error.ts';
import type { AppRegistration } from '../../../web/ports.ts';
import type { Remote } from '../../../workspace/mirror.ts';
import { type ClientOptions, createClient } from './client.ts';
import { AccessLost, apiErrorOf, isAddressRefused } from './errors.ts';
import { Tokens } from './tokens.ts';

const REGISTER_TIMEOUT_MS = 30_000;
/** A token lasts an hour, so one that is taken up again has at least half of that left. */
const KEPT_TOKENS = { max: 3000, ttl: 30 * 60_000 };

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

const grantSchema = z.object({
  token: z.string(),
  permissions: z.record(z.string(), z.string()),
  repositories: z.tuple([z.looseObject({ id: z.number(), full_name: z.string() })]),
});
type Grant = z.infer<typeof grantSchema>;

const detailsSchema = z.object({
  name: z.string(),
  owner: z.object({ login: z.string() }),
  clone_url: z.url({ protocol: /^https?$/ }),
  default_branch: z.string(),
  archived: z.boolean().default(false),
});

type Selection = { repository_ids: [number] } | { repositories: [string] };

/** Names a repository in a way that survives renames. */
export interface Address {
  readonly installationId: number;
  readonly repositoryId: number;
}

/** Converts the store's ids to GitHub's. */
export function addressOf(accountId: string, repositoryId: string): Address {
  return { installationId: Number(accountId), repositoryId: Number(repositoryId) };
}

/** One repository's current details, with a token that can access no other repository. */
export interface Repository extends Address {
  /** Its id in the store. */
  readonly key: string;
  readonly api: Octokit;
  /** To spread into a request. */
  readonly ref: { readonly owner: string; readonly repo: string };
  readonly defaultBranch: string;
  readonly isArchived: boolean;
  /** What the installation has accepted: `read` or `write`, by name. */
  readonly permissions: Readonly<Record<string, string>>;
  /** Returns a git remote with a separate token that can access only contents. */
  remote(access: 'read' | 'write'): Promise<Remote>;
}

export interface Identity {
  /** The login under which the App writes. */
  readonly login: string;
  readonly email: string;
}

/** A token response includes the repository's details, which saves a request. Some servers send only the name. */
async function detailsOf({ repositories: [summary] }: Grant, api: Octokit): Promise<z.infer<typeof detailsSchema>> {
  const [owner = '', repo = ''] = summary.full_name.split('/');
  return detailsSchema.safeParse(summary).data ?? detailsSchema.parse((await api.repos.get({ owner, repo })).data);
}

export class GitHubApp {
  readonly id: number;
  /** This client is authenticated as the App itself, with no access to any repository. */
  readonly api: Octokit;
  readonly #urls: { readonly apiUrl: string; readonly webUrl: string };
  readonly #log: Logger;
  readonly #limits = new Map<number, { until: Date | null }>();
  readonly #tokens = new LRUCache<string, Tokens>(KEPT_TOKENS);
  #login: string | null = null;
  #userId: number | null = null;

  constructor(credentials: AppCredentials, urls: { readonly apiUrl: string; readonly webUrl: string }, log: Logger) {
    const auth = createAppAuth({ appId: credentials.id, privateKey: credentials.privateKey });
    const authorize: ClientOptions['authorize'] = async (send) => send((await auth({ type: 'app' })).token);
    this.id = credentials.id;
    this.api = createClient({ apiUrl: urls.apiUrl, log, authorize, scheme: 'Bearer', limit: { until: null } });
    this.#urls = urls;
    this.#log = log;
  }

  get webUrl(): string {
    return this.#urls.webUrl;
  }

  async login(): Promise<string> {
    this.#login ??= `${z.object({ slug: z.string() }).parse((await this.api.apps.getAuthenticated()).data).slug}[bot]`;
    return this.#login;
  }

  /** Returns the login and the e-mail address by which GitHub attributes a commit to the App. */
  async identity({ api }: Repository): Promise<Identity> {
    const login = await this.login();
    this.#userId ??= Number((await api.users.getByUsername({ username: login })).data.id);
    return { login, email: `${this.#userId}+${login}@users.noreply.${new URL(this.#urls.webUrl).hostname}` };
  }

  async repository({ installationId, repositoryId }: Address): Promise<Repository> {
    return this.#open(installationId, await this.#requireGrant(installationId, { repository_ids: [repositoryId] }));
  }

  /** Opens another repository of the same owner. Returns null unless the App is installed on it. */
  async sibling({ installationId }: Pick<Address, 'installationId'>, name: string): Promise<Repository | null> {
    const grant = await this.#grant(installationId, { repositories: [name] });
    return grant && this.#open(installationId, grant);
  }

  /** Returns a client that can list an installation's repositories, and can read nothing but their metadata. */
  async listingClient(installationId: number): Promise<Octokit> {
    const request = { installation_id: installationId, permissions: { metadata: 'read' } } as const;
    const mint = async (): Promise<string> => (await this.api.apps.createInstallationAccessToken(request)).data.token;
    return this.#clientWith(installationId, new Tokens(await mint(), mint));
  }

  #clientWith(installationId: number, tokens: Tokens): Octokit {
    const limit = this.#limits.get(installationId) ?? { until: null };
    this.#limits.set(installationId, limit);
    return createClient({ apiUrl: this.#urls.apiUrl, log: this.#log, authorize: (send) => tokens.use(send), limit });
  }

  async #open(installationId: number, grant: Grant): Promise<Repository> {
    const [{ id }] = grant.repositories;
    const api = this.#clientWith(installationId, this.#tokensWith(installationId, grant));
    const remotes: { read?: Remote; write?: Remote } = {};
    const remote = async (contents: 'read' | 'write'): Promise<Remote> => {
      if (remotes[contents]) return remotes[contents];
      const scoped = await this.#requireGrant(installationId, { repository_ids: [id] }, { contents });
      const gitTokens = this.#tokensWith(installationId, scoped, { contents });
      remotes[contents] = {
        url: (await detailsOf(scoped, api)).clone_url,
        authorize: (run) => gitTokens.use((token) => run(`Basic ${btoa(`x-access-token:${token}`)}`)),
      };
      return remotes[contents];
    };
    const { name, owner, default_branch: defaultBranch, archived: isArchived } = await detailsOf(grant, api);
    const ref = { owner: owner.login, repo: name };
    const address = { installationId, repositoryId: id, key: String(id) };
    return { ...address, api, ref, defaultBranch, isArchived, permissions: grant.permissions, remote };
  }

  /** Adds the grant's token to the earlier ones that have the same access. */
  #tokensWith(installationId: number, grant: Grant, permissions?: { contents: 'read' | 'write' }): Tokens {
    const [{ id }] = grant.repositories;
    const key = JSON.stringify([installationId, id, permissions, grant.permissions]);
    const mint = async (): Promise<string> =>
      (await this.#requireGrant(installationId, { repository_ids: [id] }, permissions)).token;
    const known = this.#tokens.get(key);
    known?.add(grant.token);
    const tokens = known ?? new Tokens(grant.token, mint);
    this.#tokens.set(key, tokens);
    return tokens;
  }

  async #requireGrant(
    installationId: number,
    selection: Selection,
    permissions?: { contents: 'read' | 'write' },
  ): Promise<Grant> {
    const grant = await this.#grant(installationId, selection, permissions);
    if (grant) return grant;
    const lacks = permissions ? `, or lacks ${permissions.contents} permission on its contents` : '';
    throw new AccessLost(`The App has lost its access to the repository${lacks}.`);
  }

  async #grant(
    installationId: number,
    selection: Selection,
    permissions?: { contents: 'read' | 'write' },
  ): Promise<Grant | null> {
    const request = { installation_id: installationId, ...selection, ...(permissions && { permissions }) };
    try {
      return grantSchema.parse((await this.api.apps.createInstallationAccessToken(request)).data);
    } catch (error) {
      // An address that the organization does not allow says nothing about the App's access.
      if (isAddressRefused(error) || ![403, 404, 422].includes(apiErrorOf(error)?.status ?? 0)) throw error;
      return null;
    }
  }
}

/** Trades the code from GitHub's manifest flow for the new App's credentials. A code works once, within an hour. */
export async function registerApp(apiUrl: string, code: string): Promise<AppRegistration> {
  // Silence Octokit, because it logs a failed request's URL, and the code in it can be exchanged for the private key.
  const noop = (): void => {};
  const octokit = new Octokit({ baseUrl: apiUrl, log: { debug: noop, info: noop, warn: noop, error: noop } });
  const { data } = await octokit.apps
    .createFromManifest({ code, request: { signal: AbortSignal.timeout(REGISTER_TIMEOUT_MS) } })
    .catch((error: unknown) => {
      throw new UsageError(explainRegistrationError(error, apiUrl));
    });

  const app = conversionSchema.safeParse(data);
  if (!app.success) throw new UsageError(`${apiUrl} did not answer with an App's credentials. Check GHE_HOST.`);
  const { id, name, html_url: url, pem: privateKey, webhook_secret: webhookSecret } = app.data;
  const { client_id: clientId, client_secret: clientSecret } = app.data;
  const oauth = clientId && clientSecret ? { clientId, clientSecret } : undefined;
  return { id, name, url, privateKey, webhookSecret: webhookSecret ?? null, oauth };
}

function explainRegistrationError(error: unknown, apiUrl: string): string {
  const status = refusalSchema.safeParse(error).data?.response.status;
  const remedy = explainNetworkRefusal(error) ?? "Check this machine's network, then try again.";
  if (status === undefined) return `${apiUrl} could not be reached. ${remedy}`;
  if (status !== 404 && status !== 422) return `GitHub answered ${status}. Try again in a moment.`;
  return 'GitHub no longer accepts this code, which works once and for an hour. Delete the App on GitHub and start again.';
}
