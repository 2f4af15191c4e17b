import type { Environment } from '../config/environment.ts';
import type { ModelCatalog } from '../config/models.ts';

/** What is masked in every log line, comment and transcript. */
export function secretsOf(environment: Environment, catalog: ModelCatalog | null): string[] {
  const { app, databaseUrl, sonar, oauth, adminToken } = environment;
  const password = databaseUrl && URL.parse(databaseUrl)?.password;
  const own = [app?.privateKey, app?.webhookSecret, oauth?.clientSecret, adminToken, password, sonar?.token];
  return [...own.filter((secret) => typeof secret === 'string'), ...(catalog?.secrets ?? [])];
}
