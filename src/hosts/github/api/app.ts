import { createAppAuth } from '@octokit/auth-app';
import type { Octokit } from '@octokit/rest';
import type { Logger } from 'pino';
import { z } from 'zod';
import type { AppCredentials } from '../../../config/app-credentials.ts';
import type { Remote } from '../../../workspace/mirror.ts';
import { createClient } from './client.ts';
import { OutOfReach, orNull } from './faults.ts';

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

/** One repository as it stands now, through a token that reaches no other. */
export interface Repository extends Address {
  /** The key under which the store keeps it. */
  readonly key: string;
  readonly api: Octokit;
  /** To spread into a request. */
  readonly ref: { readonly owner: string; readonly repo: string };
  readonly defaultBranch: string;
  readonly isArchived: boolean;
  /** What the installation has accepted: `read` or `write`, by name. */
  readonly permissions: Readonly<Record<string, string>>;
  /** With a token of its own, which can touch nothing but contents. */
  remote(access: 'read' | 'write'): Promise<Remote>;
}

export interface Identity {
  /** The login under which the App writes. */
  readonly login: string;
  readonly email: string;
}

/** A token comes with its repository in full, which saves a request. Some servers give only the name. */
async function detailsOf({ repositories: [given] }: Grant, api: Octokit): Promise<z.infer<typeof detailsSchema>> {
  const [owner = '', repo = ''] = given.full_name.split('/');
  return detailsSchema.safeParse(given).data ?? detailsSchema.parse((await api.repos.get({ owner, repo })).data);
}

export class GitHubApp {
  readonly id: number;
  /** Speaks as the App itself, with no access to any repository. */
  readonly api: Octokit;
  readonly #urls: { readonly apiUrl: string; readonly webUrl: string };
  readonly #log: Logger;
  readonly #limits = new Map<number, { until: Date | null }>();
  #login: string | null = null;
  #userId: number | null = null;

  constructor(credentials: AppCredentials, urls: { readonly apiUrl: string; readonly webUrl: string }, log: Logger) {
    const auth = createAppAuth({ appId: credentials.id, privateKey: credentials.privateKey });
    const authorize = async (): Promise<string> => `Bearer ${(await auth({ type: 'app' })).token}`;
    this.id = credentials.id;
    this.api = createClient({ apiUrl: urls.apiUrl, log, authorize, limit: { until: null } });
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

  /** The address by which GitHub ties a commit to the App. */
  async identity({ api }: Repository): Promise<Identity> {
    const login = await this.login();
    this.#userId ??= Number((await api.users.getByUsername({ username: login })).data.id);
    return { login, email: `${this.#userId}+${login}@users.noreply.${new URL(this.#urls.webUrl).hostname}` };
  }

  async repository({ installationId, repositoryId }: Address): Promise<Repository> {
    return this.#open(installationId, await this.#mustGrant(installationId, { repository_ids: [repositoryId] }));
  }

  /** Another repository of the same owner. Null unless the App is installed on it. */
  async sibling({ installationId }: Address, name: string): Promise<Repository | null> {
    const grant = await this.#grant(installationId, { repositories: [name] });
    return grant && this.#open(installationId, grant);
  }

  async #open(installationId: number, grant: Grant): Promise<Repository> {
    const [{ id }] = grant.repositories;
    const selection: Selection = { repository_ids: [id] };
    const limit = this.#limits.get(installationId) ?? { until: null };
    this.#limits.set(installationId, limit);

    let { token } = grant;
    const authorize = async (isStale: boolean): Promise<string> => {
      if (isStale) ({ token } = await this.#mustGrant(installationId, selection));
      return `token ${token}`;
    };
    const api = createClient({ apiUrl: this.#urls.apiUrl, log: this.#log, authorize, limit });
    const remote = async (contents: 'read' | 'write'): Promise<Remote> => {
      const narrow = await this.#mustGrant(installationId, selection, { contents });
      const { clone_url: url } = await detailsOf(narrow, api);
      return { url, authorization: `Basic ${Buffer.from(`x-access-token:${narrow.token}`).toString('base64')}` };
    };
    const { name, owner, default_branch: defaultBranch, archived: isArchived } = await detailsOf(grant, api);
    const ref = { owner: owner.login, repo: name };
    const address = { installationId, repositoryId: id, key: String(id) };
    return { ...address, api, ref, defaultBranch, isArchived, permissions: grant.permissions, remote };
  }

  async #mustGrant(
    installationId: number,
    selection: Selection,
    permissions?: { contents: 'read' | 'write' },
  ): Promise<Grant> {
    const grant = await this.#grant(installationId, selection, permissions);
    if (grant) return grant;
    const lacks = permissions ? `, or lacks ${permissions.contents} permission on its contents` : '';
    throw new OutOfReach(`The App has lost its access to the repository${lacks}.`);
  }

  async #grant(
    installationId: number,
    selection: Selection,
    permissions?: { contents: 'read' | 'write' },
  ): Promise<Grant | null> {
    const request = { installation_id: installationId, ...selection, ...(permissions && { permissions }) };
    const response = await orNull(this.api.apps.createInstallationAccessToken(request), 403, 404, 422);
    return response && grantSchema.parse(response.data);
  }
}
