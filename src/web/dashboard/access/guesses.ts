import { BlockList, isIPv6 } from 'node:net';
import { LRUCache } from 'lru-cache';
import type { AdminToken } from '../../auth/admin-token.ts';
import { type Cookie, readCookie, setCookie } from '../../auth/browser.ts';
import type { WebRequest } from '../../route.ts';
import { derive, matches, newSecret } from '../../secret.ts';

export const MAX_FAILURES = 10;
export const WINDOW_SECONDS = 60;
const MAX_CLIENTS = 10_000;
const MAX_ADDRESS_LENGTH = 64;
const KNOWN_BROWSER: Cookie = { name: 'redgreen_browser', seconds: 365 * 24 * 3600 };

/** Where a reverse proxy of the operator's would be. */
const NEARBY = new BlockList();
NEARBY.addSubnet('127.0.0.0', 8);
NEARBY.addSubnet('10.0.0.0', 8);
NEARBY.addSubnet('172.16.0.0', 12);
NEARBY.addSubnet('192.168.0.0', 16);
NEARBY.addSubnet('::1', 128, 'ipv6');
NEARBY.addSubnet('fc00::', 7, 'ipv6');

/**
 * Checks the admin token, and stops listening to a client that keeps getting it wrong. Clients are counted apart, so
 * that a stranger locks out only themselves. A browser that has signed in before is a client of its own, even at a
 * stranger's address.
 */
export class Guesses {
  readonly #token: AdminToken;
  readonly #failures = new LRUCache<string, number>({
    max: MAX_CLIENTS,
    ttl: WINDOW_SECONDS * 1000,
    noUpdateTTL: true,
  });

  constructor(token: AdminToken) {
    this.#token = token;
  }

  check(request: WebRequest, guess: string): 'right' | 'wrong' | 'too-many' {
    const client = this.#knownBrowser(request) ?? addressOf(request);
    const failures = this.#failures.get(client) ?? 0;
    if (failures >= MAX_FAILURES) return 'too-many';
    if (this.#token.matches(guess.trim())) return 'right';
    this.#failures.set(client, failures + 1);
    return 'wrong';
  }

  /** The cookie by which a browser is known from now on. It lets nobody in. */
  introduce(origin: string): string {
    return setCookie(KNOWN_BROWSER, this.#signed(newSecret()), origin);
  }

  #knownBrowser(request: WebRequest): string | null {
    const cookie = readCookie(request, KNOWN_BROWSER);
    return cookie && matches(cookie, this.#signed(cookie.split('.', 1).join())) ? cookie : null;
  }

  #signed(name: string): string {
    return `${name}.${derive(this.#token.digest, `browser ${name}`)}`;
  }
}

/** A proxy appends the address that it saw to `X-Forwarded-For`. All before that is the client's own claim. */
export function addressOf({ peer, headers }: Pick<WebRequest, 'peer' | 'headers'>): string {
  const isProxy = NEARBY.check(peer, isIPv6(peer) ? 'ipv6' : 'ipv4');
  const forwarded = isProxy && headers['x-forwarded-for']?.toString().split(',').at(-1)?.trim();
  return forwarded ? forwarded.slice(0, MAX_ADDRESS_LENGTH) : peer;
}
