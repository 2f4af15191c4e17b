import type { AdminToken } from '../auth/admin-token.ts';
import { Guesses, WINDOW_SECONDS } from '../dashboard/access/guesses.ts';
import type { Route, WebRequest, WebResponse } from '../route.ts';

const UNAUTHORIZED: WebResponse = {
  status: 401,
  headers: { 'www-authenticate': 'Bearer' },
  body: 'Send the header "Authorization: Bearer" with the value of AGENT_ADMIN_TOKEN.\n',
};
const TOO_MANY: WebResponse = {
  status: 429,
  headers: { 'retry-after': String(WINDOW_SECONDS) },
  body: 'Too many wrong tokens came from this address. Try again in a minute.\n',
};

export type OperatorOnly = (answer: () => Promise<WebResponse>) => Route['handle'];

/**
 * Answers only requests that bear the admin token. A browser never sends that header unasked, so no other site can.
 * `current` gives null until a server has made a token.
 */
export function operatorOnly(current: () => Promise<AdminToken | null>): OperatorOnly {
  let known: { readonly digest: string; readonly guesses: Guesses } | undefined;
  return (answer) => async (request) => {
    const token = bearerOf(request) === undefined ? null : await current();
    if (!token) return UNAUTHORIZED;
    if (known?.digest !== token.digest) known = { digest: token.digest, guesses: new Guesses(token) };
    return refusalOf(request, known.guesses) ?? answer();
  };
}

export function bearerOf({ headers }: WebRequest): string | undefined {
  return /^bearer (.*)/i.exec(headers.authorization ?? '')?.[1];
}

/** Null for a request that bears the admin token. */
export function refusalOf(request: WebRequest, guesses: Guesses): WebResponse | null {
  return { right: null, wrong: UNAUTHORIZED, 'too-many': TOO_MANY }[guesses.check(request, bearerOf(request) ?? '')];
}
