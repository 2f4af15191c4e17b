import { createHmac, hash, randomBytes, timingSafeEqual } from 'node:crypto';

/** Returns 43 characters that need no escaping in a URL or a cookie. */
export function newSecret(): string {
  return randomBytes(32).toString('base64url');
}

/** Returns a value that only someone with the secret can compute, and that differs for each purpose. */
export function deriveSecret(secret: string, purpose: string): string {
  return createHmac('sha256', secret).update(purpose).digest('base64url');
}

/** Compares hashes in constant time, so that timing reveals nothing, not even the length. */
export function matchesSecret(candidate: string | null | undefined, secret: string): boolean {
  return timingSafeEqual(hash('sha256', candidate ?? '', 'buffer'), hash('sha256', secret, 'buffer'));
}

/** Returns the hash of the admin token, which can be replaced at any time. Null until a server has created a token. */
export type CurrentTokenHash = () => Promise<string | null>;

/** The admin token is only ever stored as this hash. */
export function hashAdminToken(token: string): string {
  return hash('sha256', token.trim());
}
