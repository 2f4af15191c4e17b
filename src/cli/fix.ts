import { runnerDeps } from '../app/task-runtime.ts';
import { localVariables } from '../config/env-file.ts';
import { readEnvironment } from '../config/environment.ts';
import { readModelCatalog } from '../config/models.ts';
import { learnLessons } from '../features/learning/learn.ts';
import { fixLocally, previewFix } from '../hosts/terminal/fix.ts';
import { LocalRepository } from '../hosts/terminal/local-repository.ts';
import { readAttached, readImages, readIssueText } from './input.ts';
import { openLocalRuntime, settingsOf } from './local.ts';

export interface FixOptions {
  readonly repo: string;
  readonly issueFile?: string;
  readonly image?: readonly string[];
  readonly attach?: readonly string[];
  readonly json?: boolean;
  readonly dryRun?: boolean;
}

/** Runs the whole pipeline on a local repository. Returns the exit code. */
export async function fix(text: string | undefined, options: FixOptions, signal: AbortSignal): Promise<number> {
  const issue = await readIssueText('fix', text, options.issueFile);
  const images = await readImages(options.image ?? []);
  const files = await readAttached(options.attach ?? []);
  const variables = localVariables(process.env);
  const [environment, catalog] = [readEnvironment(variables), readModelCatalog(variables)];
  const repository = await LocalRepository.open(options.repo);
  const settings = await settingsOf(repository, environment, catalog);

  await using runtime = await openLocalRuntime(variables, environment, catalog);
  const request = { issue, images, files, repository, settings, isJson: options.json ?? false };
  const deps = runnerDeps(runtime, environment, catalog);
  if (options.dryRun) return await previewFix(request, deps);
  const exitCode = await fixLocally(request, deps, signal);
  // `fetch` does nothing, because the task has already fetched everything into the mirror.
  await learnLessons({ repositoryId: repository.id, deps, signal, fetch: async () => new Map() }).catch(
    (error: unknown) => runtime.log.error({ err: error }, 'Learning from the task failed'),
  );
  return exitCode;
}
