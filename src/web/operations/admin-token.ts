import { hash, timingSafeEqual } from 'node:crypto';
import type { WebRequest, WebResponse } from '../route.ts';

/** The operator's key to the dashboard and the metrics. Only its digest is ever kept. */
export interface AdminToken {
  readonly digest: string;
  matches(text: string): boolean;
}

export function digestOf(token: string): string {
  return hash('sha256', token.trim());
}

export function adminTokenWith(digest: string): AdminToken {
  return { digest, matches: (text) => timingSafeEqual(Buffer.from(digestOf(text)), Buffer.from(digest)) };
}

/** Answers only a request that bears the token. A browser never sends that header unasked, so no other site can. */
export function forOperator(
  token: () => Promise<AdminToken | null>,
  answer: () => Promise<WebResponse>,
): (request: WebRequest) => Promise<WebResponse> {
  return async ({ headers }) => {
    const given = /^bearer (.+)$/i.exec(headers.authorization ?? '')?.[1];
    if (given && (await token())?.matches(given)) return answer();
    const body = 'Send the header "Authorization: Bearer" with the value of AGENT_ADMIN_TOKEN.\n';
    return { status: 401, headers: { 'www-authenticate': 'Bearer' }, body };
  };
}
