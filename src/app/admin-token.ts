import { randomBytes } from 'node:crypto';
import type { Environment } from '../config/environment.ts';
import { hashAdminToken } from '../web/auth/secrets.ts';
import type { AppContext } from './app-context.ts';

const SAFE_LENGTH = 16;

/** For a server. Returns the hash of the operator's token, or else of one that the first start creates and prints. */
export async function ensureAdminToken({ adminToken }: Environment, { store, log }: AppContext): Promise<string> {
  if (adminToken) {
    if (adminToken.length < SAFE_LENGTH)
      log.warn(`AGENT_ADMIN_TOKEN is short enough to guess. Use ${SAFE_LENGTH} characters or more.`);
    await store.controls.forgetAdminDigest();
    return hashAdminToken(adminToken);
  }
  const created = randomBytes(24).toString('base64url');
  const createdHash = hashAdminToken(created);
  await store.controls.offerAdminDigest(createdHash);
  const storedHash = (await store.controls.adminDigest()) ?? createdHash;
  if (storedHash === createdHash)
    console.log(`The admin token opens the dashboard. Keep it, since it is shown only once:\n\n  ${created}\n`);
  return storedHash;
}

/** For a worker, which never creates a token. It remembers the last hash, so `/metrics` works while the database is down. */
export function adminTokenReader({ adminToken }: Environment, { store }: AppContext): () => Promise<string | null> {
  let lastHash: string | null = null;
  return async () => {
    lastHash = adminToken ? hashAdminToken(adminToken) : await store.controls.adminDigest().catch(() => lastHash);
    return lastHash;
  };
}
