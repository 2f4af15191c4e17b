import { serverVariables } from '../config/env-file.ts';
import type { AppCredentials } from '../config/environment.ts';
import { type Environment, readEnvironment } from '../config/environment.ts';
import { type ModelCatalog, readModelCatalog } from '../config/models.ts';
import type { Variables } from '../config/variables.ts';
import { UsageError } from '../lib/usage-error.ts';

export interface ServerSettings {
  readonly environment: Environment;
  /** Null only before set-up, which then asks for the model. */
  readonly catalog: ModelCatalog | null;
}

/** The settings once there is an App. */
export interface AppSettings extends ServerSettings {
  readonly environment: Environment & { readonly app: AppCredentials };
  readonly catalog: ModelCatalog;
}

/** Reads the environment and `.env` afresh. `unsaved` is read as if it were in `.env`. */
export function readServerSettings(unsaved: Variables = {}): ServerSettings {
  const variables = serverVariables(process.env, process.cwd(), unsaved);
  const environment = readEnvironment(variables);
  const needsModel = environment.app || variables.AGENT_MODEL || variables.AGENT_MODELS_FILE;
  return { environment, catalog: needsModel ? readModelCatalog(variables) : null };
}

export function hasApp(settings: ServerSettings): settings is AppSettings {
  return settings.environment.app !== null && settings.catalog !== null;
}

/** Returns the database URL for a process that runs beside others, such as a worker. */
export function sharedDatabase({ databaseUrl }: Environment, command: string): string {
  if (databaseUrl) return databaseUrl;
  throw new UsageError(
    `\`redgreen ${command}\` needs PostgreSQL, since no two processes can share the embedded database. Set DATABASE_URL; \`redgreen move-database\` brings your data along.`,
  );
}
