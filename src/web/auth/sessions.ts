import type { StoredSession } from '../../store/sessions.ts';
import type { Viewer } from '../dashboard/access/access.ts';
import type { AccessParts } from '../dashboard/access/parts.ts';
import { type Actor, OPERATOR } from '../ports.ts';
import type { WebRequest } from '../route.ts';
import { derive, newSecret } from '../secret.ts';
import { type Cookie, originOf, readCookie, setCookie } from './browser.ts';

const SESSION: Cookie = { name: 'redgreen_session', seconds: 12 * 3600 };
/** For this long, at most, someone who has lost write access still sees the repository. */
const RECHECK_SECONDS = 300;

/** A session, as the browser that holds its cookie shows it. */
export interface Pass {
  readonly actor: Actor;
  readonly session: StoredSession;
  /** Another site can make the browser send the cookie, but cannot know this. */
  readonly formToken: string;
}

/** Opens, reads and closes sessions, and keeps a maintainer's in step with GitHub. */
export class Passes {
  readonly #parts: AccessParts;
  /** By session, so that a browser's requests share one round of questions to GitHub. */
  readonly #rechecks = new Map<string, Promise<string[]>>();

  constructor(parts: AccessParts) {
    this.#parts = parts;
  }

  /** Gives the cookie to set. The session that the browser had before ends. */
  async open(request: WebRequest, { name, isOperator, repositoryIds }: Viewer): Promise<string> {
    const { store, adminToken, publicUrl } = this.#parts;
    const [secret, earlier] = [newSecret(), readCookie(request, SESSION)];
    const leased = isOperator ? { login: null, tokenDigest: adminToken.digest } : { login: name, tokenDigest: null };
    await store.transaction(async ({ sessions, audit }) => {
      if (earlier) await sessions.close(digestOf(earlier));
      await sessions.open({ ...leased, digest: digestOf(secret), repositoryIds: repositoryIds ?? [] }, SESSION.seconds);
      await audit.add({ actor: { name, isOperator }, via: 'dashboard', action: 'sign-in' });
    });
    return setCookie(SESSION, secret, originOf(request, publicUrl));
  }

  async of(request: WebRequest): Promise<Pass | null> {
    const secret = readCookie(request, SESSION);
    const session = secret && (await this.#parts.store.sessions.find(digestOf(secret)));
    if (!secret || !session) return null;
    if (session.login === null && session.tokenDigest !== this.#parts.adminToken.digest) return null;
    const actor = session.login === null ? OPERATOR : { name: session.login, isOperator: false };
    return { actor, session, formToken: derive(secret, 'form') };
  }

  /** Gives the cookie to set. */
  async close(request: WebRequest, { actor, session }: Pass): Promise<string> {
    await this.#parts.store.transaction(async ({ sessions, audit }) => {
      await sessions.close(session.digest);
      await audit.add({ actor, via: 'dashboard', action: 'sign-out' });
    });
    return setCookie(SESSION, null, originOf(request, this.#parts.publicUrl));
  }

  /** Rejects when it is time to ask GitHub again and GitHub does not answer. */
  async viewer(pass: Pass): Promise<Viewer> {
    const { actor, session } = pass;
    if (actor.isOperator) return { ...actor, repositoryIds: null };
    if (session.uncheckedSeconds < RECHECK_SECONDS) return { ...actor, repositoryIds: session.repositoryIds };
    const recheck =
      this.#rechecks.get(session.digest) ?? this.#recheck(pass).finally(() => this.#rechecks.delete(session.digest));
    this.#rechecks.set(session.digest, recheck);
    return { ...actor, repositoryIds: await recheck };
  }

  async mayChange({ actor, session }: Pass, repositoryId: string): Promise<boolean> {
    if (actor.isOperator) return true;
    if (!session.repositoryIds.includes(repositoryId)) return false;
    const isWriter = (await this.#parts.maintainers.writable(actor.name, [repositoryId])).length > 0;
    if (!isWriter) await this.#parts.store.sessions.withdraw(session.digest, repositoryId);
    return isWriter;
  }

  async #recheck({ actor, session }: Pass): Promise<string[]> {
    const repositoryIds = await this.#parts.maintainers.writable(actor.name, session.repositoryIds);
    await this.#parts.store.sessions.confirm(session.digest, repositoryIds);
    return repositoryIds;
  }
}

function digestOf(secret: string): string {
  return derive(secret, 'session');
}
