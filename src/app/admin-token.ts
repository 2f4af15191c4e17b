import { randomBytes } from 'node:crypto';
import type { Environment } from '../config/environment.ts';
import { type AdminToken, adminTokenWith, digestOf } from '../web/auth/admin-token.ts';
import type { AppContext } from './app-context.ts';

const SAFE_LENGTH = 16;

/** For a server: the operator's own token, or else one that is made and printed at the first start. */
export async function settleAdminToken({ adminToken }: Environment, { store, log }: AppContext): Promise<AdminToken> {
  if (adminToken) {
    if (adminToken.length < SAFE_LENGTH)
      log.warn(`AGENT_ADMIN_TOKEN is short enough to guess. Give it ${SAFE_LENGTH} characters or more.`);
    await store.controls.forgetAdminDigest();
    return adminTokenWith(digestOf(adminToken));
  }
  const made = randomBytes(24).toString('base64url');
  await store.controls.offerAdminDigest(digestOf(made));
  const token = adminTokenWith((await store.controls.adminDigest()) ?? digestOf(made));
  if (token.matches(made))
    console.log(`The admin token opens the dashboard. Keep it, since it is shown only once:\n\n  ${made}\n`);
  return token;
}

/** For a worker, which makes none. It keeps the last that it read, so that its metrics outlast a lost database. */
export function followAdminToken({ adminToken }: Environment, { store }: AppContext): () => Promise<AdminToken | null> {
  let digest: string | null = null;
  return async () => {
    digest = adminToken ? digestOf(adminToken) : await store.controls.adminDigest().catch(() => digest);
    return digest === null ? null : adminTokenWith(digest);
  };
}
