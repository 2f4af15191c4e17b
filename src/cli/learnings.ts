import { secretsOf } from '../app/log.ts';
import { localVariables, serverVariables } from '../config/env-file.ts';
import { readEnvironment, type Variables } from '../config/environment.ts';
import { type ModelCatalog, readModelCatalog } from '../config/models.ts';
import { readTextFile } from '../config/text-file.ts';
import {
  describeForgetting,
  describeImport,
  describeTeaching,
  lessonsListing,
  TERMINAL,
  unknownRepository,
} from '../features/learning/lessons/messages.ts';
import { Lessons } from '../features/learning/lessons/queries.ts';
import { forget, type LessonScope, teach } from '../features/learning/lessons/teach.ts';
import { exportLessons, importLessons, MAX_EXPORT_BYTES, readExport } from '../features/learning/lessons/transfer.ts';
import { LocalRepository } from '../hosts/terminal/local-repository.ts';
import { masked } from '../lib/redact.ts';
import { UsageError } from '../lib/usage-error.ts';
import { openStore } from '../store/open.ts';

export interface LearningsOptions {
  readonly repo: string;
  readonly repositoryId?: string;
}

export function list(options: LearningsOptions): Promise<void> {
  return runAndPrint(options, async (scope) => lessonsListing(masked(await new Lessons(scope).all(), scope.secrets)));
}

export function remember(text: string, options: LearningsOptions): Promise<void> {
  return runAndPrint(options, async (scope) => {
    const teaching = await teach(scope, { text, by: null });
    if (teaching.type !== 'saved') throw new UsageError(describeTeaching(teaching, TERMINAL));
    return describeTeaching(teaching, TERMINAL);
  });
}

export function forgetOne(id: string, options: LearningsOptions): Promise<void> {
  return runAndPrint(options, async (scope) => {
    const forgetting = await forget(scope, id);
    if (forgetting.type !== 'forgotten') throw new UsageError(describeForgetting(forgetting, TERMINAL));
    return describeForgetting(forgetting, TERMINAL);
  });
}

export function exportAll(options: LearningsOptions): Promise<void> {
  return runAndPrint(options, exportLessons);
}

export function importFile(path: string, options: LearningsOptions): Promise<void> {
  const text = readTextFile(path, path, MAX_EXPORT_BYTES);
  if (text === null) throw new UsageError(`There is no file ${path}. \`redgreen learnings export\` writes one.`);
  const entries = readExport(text, path);
  return runAndPrint(options, async (scope) => describeImport(await importLessons(scope, entries)));
}

/**
 * Runs `action` on one repository's lessons and prints the text that it returns. `--repository-id` selects a repository
 * in the server's database, and `--repo` one in the local database.
 */
async function runAndPrint(options: LearningsOptions, action: (scope: LessonScope) => Promise<string>): Promise<void> {
  const serverRepositoryId = options.repositoryId?.trim();
  const isOnServer = serverRepositoryId !== undefined;
  if (isOnServer && !/^[1-9]\d{0,14}$/.test(serverRepositoryId)) {
    throw new UsageError("--repository-id takes GitHub's number for it: `gh api repos/OWNER/NAME --jq .id`.");
  }
  const repositoryId = serverRepositoryId ?? (await LocalRepository.open(options.repo)).id;
  const variables = isOnServer ? serverVariables(process.env, process.cwd()) : localVariables(process.env);
  const environment = readEnvironment(variables);
  const secrets = secretsOf(environment, catalogIfAny(variables));
  const warn = (message: string): void => console.warn(masked(message, secrets));

  const { dataDir, databaseUrl } = environment;
  // With PostgreSQL, open no data folder, so that this works while a running server holds the folder's lock.
  const location = databaseUrl === null ? { dataDir, databaseUrl } : { dataDir: null, databaseUrl };
  await using database = await openStore({ ...location, onError: (error) => warn(error.message) });
  const { store } = database;
  if (isOnServer && !(await store.repositories.isKnown(repositoryId))) warn(unknownRepository(repositoryId));
  console.log(await action({ store, repositoryId, secrets, warn }));
}

/** Returns null if no valid model is configured. These commands call no model, and need its keys only to mask them. */
function catalogIfAny(variables: Variables): ModelCatalog | null {
  try {
    return readModelCatalog(variables);
  } catch (error) {
    if (error instanceof UsageError) return null;
    throw error;
  }
}
