import { existsSync } from 'node:fs';
import { announceAdminToken } from '../app/admin-token.ts';
import { serverVariables } from '../config/env-file.ts';
import { readEnvironment } from '../config/environment.ts';
import { UsageError } from '../lib/usage-error.ts';
import { embeddedDir, openStore } from '../store/open.ts';
import { hashAdminToken, newSecret } from '../web/auth/secrets.ts';

const OWN_TOKEN = 'The admin token is the value of AGENT_ADMIN_TOKEN. Change that, and restart Redgreen.';
const NO_TOKEN =
  "No server has generated a token here. Run this in the server's folder with its settings, or change its AGENT_ADMIN_TOKEN.";

/** Servers read the token's hash for each request, so the old token and its sessions end at once. */
export async function resetAdminToken(): Promise<number> {
  const { adminToken, dataDir, databaseUrl } = readEnvironment(serverVariables(process.env, process.cwd()));
  if (adminToken) throw new UsageError(OWN_TOKEN);
  if (databaseUrl === null && !existsSync(embeddedDir(dataDir))) throw new UsageError(NO_TOKEN);

  // With PostgreSQL, open no data folder, so that this works while a running server holds the folder's lock.
  const location = databaseUrl === null ? { dataDir, databaseUrl } : { dataDir: null, databaseUrl };
  await using database = await openStore({ ...location, onError: (error) => console.error(error.message) });
  const token = newSecret();
  if (!(await database.store.controls.replaceAdminDigest(hashAdminToken(token)))) throw new UsageError(NO_TOKEN);
  console.log(`The old token no longer works, and its sessions have ended.\n${announceAdminToken(token)}`);
  return 0;
}
