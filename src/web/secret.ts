import { createHash, createHmac, randomBytes, timingSafeEqual } from 'node:crypto';

/** 43 characters that need no escaping in a URL or a cookie. */
export function newSecret(): string {
  return randomBytes(32).toString('base64url');
}

/** Only whoever holds the secret can tell it. */
export function derive(secret: string, purpose: string): string {
  return createHmac('sha256', secret).update(purpose).digest('base64url');
}

/** Digests are compared, so that the time taken tells nothing, not even the length. */
export function matches(given: string | null | undefined, secret: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(given ?? ''), digest(secret));
}
