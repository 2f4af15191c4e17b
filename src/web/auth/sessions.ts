import type { Context } from 'hono';
import type { Actor } from '../../store/audit.ts';
import type { StoredSession } from '../../store/sessions.ts';
import type { Store } from '../../store/store.ts';
import { type Maintainers, OPERATOR } from '../ports.ts';
import { browserOrigin, type Cookie, readCookie, writeCookie } from './browser.ts';
import { type CurrentTokenHash, deriveSecret, newSecret } from './secrets.ts';

const SESSION_COOKIE: Cookie = { name: 'redgreen_session', seconds: 12 * 3600 };
/** Someone who has lost write access can still see the repository for at most this long. */
const RECHECK_SECONDS = 300;

export interface Viewer extends Actor {
  /** The repositories that they may see and act on. Null for the operator, who has all. */
  readonly repositoryIds: readonly string[] | null;
}

export function canSee({ repositoryIds }: Viewer, repositoryId: string): boolean {
  return repositoryIds === null || repositoryIds.includes(repositoryId);
}

export interface Session {
  readonly actor: Actor;
  readonly stored: StoredSession;
  /** Guards forms against CSRF: another site can make the browser send the cookie, but cannot know this. */
  readonly formToken: string;
}

export interface SessionsDeps {
  readonly store: Store;
  readonly adminTokenHash: CurrentTokenHash;
  readonly maintainers: Maintainers;
  readonly publicUrl: string | null;
}

/** Opens, finds and closes sessions, and keeps a maintainer's permissions in step with GitHub. */
export class Sessions {
  readonly #deps: SessionsDeps;
  /** Keyed by session, so that a browser's parallel requests share one check with GitHub. */
  readonly #rechecks = new Map<string, Promise<string[]>>();

  constructor(deps: SessionsDeps) {
    this.#deps = deps;
  }

  /** Sets the cookie, and ends the session that the browser had before. The operator's is tied to their token's hash. */
  async open(
    c: Context,
    { name, isOperator, repositoryIds }: Viewer,
    tokenDigest: string | null = null,
  ): Promise<void> {
    const { store, publicUrl } = this.#deps;
    const secret = newSecret();
    const previousSecret = readCookie(c, SESSION_COOKIE);
    const login = isOperator ? null : name;
    const session = { login, tokenDigest, digest: storedKey(secret), repositoryIds: repositoryIds ?? [] };
    await store.transaction(async ({ sessions, audit }) => {
      if (previousSecret) await sessions.close(storedKey(previousSecret));
      await sessions.open(session, SESSION_COOKIE.seconds);
      await audit.add({ actor: { name, isOperator }, via: 'dashboard', action: 'sign-in' });
    });
    writeCookie(c, SESSION_COOKIE, secret, browserOrigin(c, publicUrl));
  }

  /** An operator's session ends when the admin token changes. */
  async find(c: Context): Promise<Session | null> {
    const secret = readCookie(c, SESSION_COOKIE);
    const stored = secret && (await this.#deps.store.sessions.find(storedKey(secret)));
    if (!secret || !stored) return null;
    if (stored.login === null && stored.tokenDigest !== (await this.#deps.adminTokenHash())) return null;
    const actor = stored.login === null ? OPERATOR : { name: stored.login, isOperator: false };
    return { actor, stored, formToken: deriveSecret(secret, 'form') };
  }

  async close(c: Context, { actor, stored }: Session): Promise<void> {
    await this.#deps.store.transaction(async ({ sessions, audit }) => {
      await sessions.close(stored.digest);
      await audit.add({ actor, via: 'dashboard', action: 'sign-out' });
    });
    writeCookie(c, SESSION_COOKIE, null, browserOrigin(c, this.#deps.publicUrl));
  }

  /** Rejects when a recheck is due and GitHub does not answer. */
  async viewer(session: Session): Promise<Viewer> {
    const { actor, stored } = session;
    if (actor.isOperator) return { ...actor, repositoryIds: null };
    if (stored.uncheckedSeconds < RECHECK_SECONDS) return { ...actor, repositoryIds: stored.repositoryIds };
    const recheck =
      this.#rechecks.get(stored.digest) ?? this.#recheck(session).finally(() => this.#rechecks.delete(stored.digest));
    this.#rechecks.set(stored.digest, recheck);
    return { ...actor, repositoryIds: await recheck };
  }

  async mayChange({ actor, stored }: Session, repositoryId: string): Promise<boolean> {
    if (actor.isOperator) return true;
    if (!stored.repositoryIds.includes(repositoryId)) return false;
    const isWriter = (await this.#deps.maintainers.writable(actor.name, [repositoryId])).length > 0;
    if (!isWriter) await this.#deps.store.sessions.withdraw(stored.digest, repositoryId);
    return isWriter;
  }

  async #recheck({ actor, stored }: Session): Promise<string[]> {
    const repositoryIds = await this.#deps.maintainers.writable(actor.name, stored.repositoryIds);
    await this.#deps.store.sessions.confirm(stored.digest, repositoryIds);
    return repositoryIds;
  }
}

/** Derives the value that is stored in place of the cookie, so that a copy of the database opens no session. */
function storedKey(secret: string): string {
  return deriveSecret(secret, 'session');
}
