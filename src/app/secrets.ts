import type { Environment } from '../config/environment.ts';
import type { ModelCatalog } from '../config/models.ts';

/** What is masked in every log line, comment and transcript. */
export function secretsOf(environment: Environment, catalog: ModelCatalog | null): string[] {
  const { app, databasePassword, sonar, oauth, adminToken } = environment;
  const own = [app?.privateKey, app?.webhookSecret, oauth?.clientSecret, adminToken, databasePassword, sonar?.token];
  return [...own.filter((secret) => typeof secret === 'string'), ...(catalog?.secrets ?? [])];
}
