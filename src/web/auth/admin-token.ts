// The admin token gives the operator the dashboard, the metrics and the API.

import { getConnInfo } from '@hono/node-server/conninfo';
import type { Context, MiddlewareHandler } from 'hono';
import ipaddr from 'ipaddr.js';
import { LRUCache } from 'lru-cache';
import { type Cookie, readCookie, writeCookie } from './browser.ts';
import { type CurrentTokenHash, deriveSecret, hashAdminToken, matchesSecret, newSecret } from './secrets.ts';

export const MAX_FAILURES = 10;
export const WINDOW_SECONDS = 60;
const MAX_CLIENTS = 10_000;
const MAX_ADDRESS_LENGTH = 64;
/** The operator's own reverse proxy would be in one of these ranges. */
const PROXY_RANGES = ['loopback', 'private', 'uniqueLocal'];

const KNOWN_BROWSER: Cookie = { name: 'redgreen_browser', seconds: 365 * 24 * 3600 };

/**
 * Checks the admin token, and blocks a client that keeps getting it wrong. Failures are counted per client, so a stranger
 * locks out nobody else. A browser that has signed in before counts as its own client, even at a stranger's address.
 */
export class AdminTokenChecker {
  readonly #currentHash: CurrentTokenHash;
  readonly #failures = new LRUCache<string, number>({
    max: MAX_CLIENTS,
    ttl: WINDOW_SECONDS * 1000,
    noUpdateTTL: true,
  });

  constructor(currentHash: CurrentTokenHash) {
    this.#currentHash = currentHash;
  }

  async check(c: Context, token: string): Promise<'right' | 'wrong' | 'too-many'> {
    const tokenHash = await this.#currentHash();
    if (!tokenHash) return 'wrong';
    const client = knownBrowser(c, tokenHash) ?? clientAddress(peerOf(c), c.req.header('x-forwarded-for'));
    const failures = this.#failures.get(client) ?? 0;
    if (failures >= MAX_FAILURES) return 'too-many';
    if (matchesSecret(hashAdminToken(token), tokenHash)) return 'right';
    this.#failures.set(client, failures + 1);
    return 'wrong';
  }

  /** Returns null if the request's bearer token is the admin token, and otherwise the response that rejects it. */
  async rejectBearer(c: Context): Promise<Response | null> {
    const result = await this.check(c, bearerToken(c) ?? '');
    if (result === 'right') return null;
    if (result === 'wrong') return unauthorized(c);
    const headers = { 'retry-after': String(WINDOW_SECONDS) };
    return c.text('Too many wrong tokens came from this address. Try again in a minute.\n', 429, headers);
  }
}

/** Sets the cookie that identifies this browser to the rate limit. It grants no access. */
export function rememberBrowser(c: Context, tokenHash: string, origin: string): void {
  writeCookie(c, KNOWN_BROWSER, signed(newSecret(), tokenHash), origin);
}

function knownBrowser(c: Context, tokenHash: string): string | null {
  const cookie = readCookie(c, KNOWN_BROWSER);
  return cookie && matchesSecret(cookie, signed(cookie.split('.', 1).join(), tokenHash)) ? cookie : null;
}

function signed(name: string, tokenHash: string): string {
  return `${name}.${deriveSecret(tokenHash, `browser ${name}`)}`;
}

/**
 * Requires the admin token as a bearer token. A browser never adds that header by itself, so no other site can forge
 * such a request.
 */
export function requireAdminToken(currentHash: CurrentTokenHash): MiddlewareHandler {
  const checker = new AdminTokenChecker(currentHash);
  return async (c, next) =>
    bearerToken(c) === undefined ? unauthorized(c) : ((await checker.rejectBearer(c)) ?? next());
}

/** Parses the header by hand, because Hono's `bearerAuth` rejects a token with a character such as `!`. */
export function bearerToken(c: Context): string | undefined {
  return /^bearer (.*)/i.exec(c.req.header('authorization') ?? '')?.[1];
}

/** Returns the address at the other end of the connection, which may be a proxy's. */
export function peerOf(c: Context): string {
  return getConnInfo(c).remote.address ?? '';
}

/** Behind a proxy, uses the last `X-Forwarded-For` entry, which the proxy added. The client can forge earlier ones. */
export function clientAddress(peer: string, forwardedFor: string | undefined): string {
  const isProxy = ipaddr.isValid(peer) && PROXY_RANGES.includes(ipaddr.process(peer).range());
  const forwarded = isProxy && forwardedFor?.split(',').at(-1)?.trim();
  return forwarded ? forwarded.slice(0, MAX_ADDRESS_LENGTH) : peer;
}

function unauthorized(c: Context): Response {
  const headers = { 'www-authenticate': 'Bearer' };
  return c.text('Send the header "Authorization: Bearer" with the value of AGENT_ADMIN_TOKEN.\n', 401, headers);
}
