import { randomBytes } from 'node:crypto';
import type { Environment } from '../config/environment.ts';
import { hashAdminToken } from '../web/auth/secrets.ts';
import type { AppContext } from './app-context.ts';

const MIN_SAFE_LENGTH = 16;

/** For a server. Returns the hash of AGENT_ADMIN_TOKEN or, if that is unset, of a token that the first start prints. */
export async function ensureAdminToken({ adminToken }: Environment, { store, log }: AppContext): Promise<string> {
  if (adminToken) {
    if (adminToken.length < MIN_SAFE_LENGTH)
      log.warn(`AGENT_ADMIN_TOKEN is short enough to guess. Use ${MIN_SAFE_LENGTH} characters or more.`);
    await store.controls.forgetAdminDigest();
    return hashAdminToken(adminToken);
  }
  const newToken = randomBytes(24).toString('base64url');
  const newHash = hashAdminToken(newToken);
  await store.controls.offerAdminDigest(newHash);
  const storedHash = (await store.controls.adminDigest()) ?? newHash;
  if (storedHash === newHash)
    console.log(`The admin token opens the dashboard. Keep it, since it is shown only once:\n\n  ${newToken}\n`);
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
