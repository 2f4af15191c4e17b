import { hash, timingSafeEqual } from 'node:crypto';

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
