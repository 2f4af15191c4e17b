import type { Environment } from '../config/environment.ts';
import { type CurrentTokenHash, hashAdminToken, newSecret } from '../web/auth/secrets.ts';
import type { AppContext } from './app-context.ts';

const MIN_SAFE_LENGTH = 16;

/** For a server. The token is AGENT_ADMIN_TOKEN or, if that is unset, one that the first start prints. */
export async function ensureAdminToken(environment: Environment, context: AppContext): Promise<CurrentTokenHash> {
  const { adminToken } = environment;
  const { store, log } = context;
  const currentHash = adminTokenReader(environment, context);
  if (adminToken) {
    if (adminToken.length < MIN_SAFE_LENGTH)
      log.warn(`AGENT_ADMIN_TOKEN is short enough to guess. Use ${MIN_SAFE_LENGTH} characters or more.`);
    await store.controls.forgetAdminDigest();
    return currentHash;
  }
  const newToken = newSecret();
  await store.controls.offerAdminDigest(hashAdminToken(newToken));
  if ((await currentHash()) === hashAdminToken(newToken)) console.log(announceAdminToken(newToken));
  return currentHash;
}

/** It remembers the last hash, so `/metrics` works while the database is down. */
export function adminTokenReader({ adminToken }: Environment, { store }: AppContext): CurrentTokenHash {
  let lastHash: string | null = null;
  return async () => {
    lastHash = adminToken ? hashAdminToken(adminToken) : await store.controls.adminDigest().catch(() => lastHash);
    return lastHash;
  };
}

export function announceAdminToken(token: string): string {
  return `The admin token opens the dashboard. Keep it, since it is shown only once:\n\n  ${token}\n`;
}
