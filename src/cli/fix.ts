import { createLog } from '../app/log.ts';
import { secretsOf } from '../app/secrets.ts';
import { openTaskRuntime, runnerDeps } from '../app/task-runtime.ts';
import { localEnvPath, localVariables } from '../config/env-file.ts';
import { readEnvironment } from '../config/environment.ts';
import { readModelCatalog } from '../config/models.ts';
import { learnLessons } from '../features/learning/learn.ts';
import { fixLocally, previewFix } from '../hosts/terminal/fix.ts';
import { LocalRepository } from '../hosts/terminal/local-repository.ts';
import { readImages } from './images.ts';
import { readIssueText } from './issue-text.ts';
import { settingsOf } from './local.ts';

export interface FixOptions {
  readonly repo: string;
  readonly issueFile?: string;
  readonly image?: readonly string[];
  readonly json?: boolean;
  readonly dryRun?: boolean;
}

/** The whole pipeline on a local repository. Gives the exit code. */
export async function fix(given: string | undefined, options: FixOptions, signal: AbortSignal): Promise<number> {
  const issue = await readIssueText('fix', given, options.issueFile);
  const images = await readImages(options.image ?? []);
  const variables = localVariables(process.env);
  const [environment, catalog] = [readEnvironment(variables), readModelCatalog(variables)];
  const repository = await LocalRepository.open(options.repo);
  const settings = await settingsOf(repository, environment, catalog);

  // The progress lines tell the story here, so the log speaks only of faults unless it is asked for more.
  const log = createLog(variables.LOG_LEVEL ? environment.logLevel : 'error', secretsOf(environment, catalog));
  await using runtime = await openTaskRuntime({
    environment,
    envFile: localEnvPath(process.env),
    log,
    warn: console.warn,
  });
  const request = { issue, images, repository, settings, isJson: options.json ?? false };
  const parts = runnerDeps(runtime, environment, catalog);
  if (options.dryRun) return await previewFix(request, parts);
  const exitCode = await fixLocally(request, parts, signal);
  // The task has put all that there is to fetch into the mirror.
  await learnLessons({ repositoryId: repository.id, parts, signal, fetch: async () => new Map() }).catch(
    (error: unknown) => log.error({ err: error }, 'Nothing could be learned from the task'),
  );
  return exitCode;
}
