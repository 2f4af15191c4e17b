import { secretsOf } from '../app/log.ts';
import { sandboxFor } from '../app/task-runtime.ts';
import { localEnvPath, localVariables } from '../config/env-file.ts';
import { readEnvironment } from '../config/environment.ts';
import { pinsOf, type State } from '../core/task/state.ts';
import { plannedProject } from '../environment/plan.ts';
import { findBase, refuseUncommitted } from '../hosts/terminal/branch.ts';
import { LocalRepository } from '../hosts/terminal/local-repository.ts';
import { toPlainText } from '../hosts/terminal/screen.ts';
import { baselinesInMemory, type VerifyStage, verifyCommit } from '../hosts/terminal/verify.ts';
import { trimCaches } from '../lib/cache.ts';
import { exactLine, shortSha } from '../lib/format.ts';
import { masked } from '../lib/redact.ts';
import { UsageError } from '../lib/usage-error.ts';
import { failureOnBase, gapsOf } from '../messages/evidence.ts';
import { describeVerification, verificationOf } from '../messages/verification.ts';
import { mirrorsFor } from '../workspace/mirror.ts';
import { settingsOf } from './local.ts';

const PROGRESS: Record<VerifyStage, string> = {
  prepare: 'Installing and testing the base commit…',
  verify: 'Running the tests with and without the change…',
  quality: 'Running the build, the linter and the type checker…',
};

export interface VerifyOptions {
  readonly repo: string;
  readonly base?: string;
  readonly json?: boolean;
}

/** Judges the current branch against its base. It needs no model, no App and no database. Returns the exit code. */
export async function verify(options: VerifyOptions, signal: AbortSignal): Promise<number> {
  const environment = readEnvironment(localVariables(process.env));
  const repository = await LocalRepository.open(options.repo);
  const { head, id: repositoryId } = repository;
  const base = await findBase(options.repo, head, options.base ?? (process.env.GITHUB_BASE_REF || undefined));
  // The base's settings apply, so that a branch cannot choose how it is tested.
  const settings = await settingsOf(repository, environment, null, base.tip);
  const project = await plannedProject(await repository.files(), settings);
  await refuseUncommitted(options.repo, (path) => project.isSource(path) || project.isRunnableTest(path));

  const mirror = mirrorsFor(environment).of(repositoryId);
  if (!(await repository.copyTo(mirror, base.forkPoint)))
    throw new UsageError("The repository's HEAD moved. Run the command again.");
  const sandboxes = await sandboxFor({ environment, envFile: localEnvPath(process.env), warn: console.warn });
  await using _sandboxes = { [Symbol.asyncDispose]: () => sandboxes.close() };
  console.error(`Verifying ${shortSha(head)} against ${exactLine(base.name)} (${shortSha(base.forkPoint)}).`);
  const result = await verifyCommit(
    { repositoryId, settings, base: base.forkPoint, head, onStage: (stage) => console.error(PROGRESS[stage]) },
    { mirror, sandboxes, baselines: baselinesInMemory(), signal },
  );
  await trimCaches([sandboxes.snapshots], environment.cacheBytes);

  const state = masked(result, secretsOf(environment, null));
  console.log(options.json ? JSON.stringify(toJson(state)) : `\n${toPlainText(describeVerification(state))}`);
  return verificationOf(state).proof === 'proven' ? 0 : 1;
}

function toJson(state: State): Record<string, unknown> {
  const { base, start } = pinsOf(state);
  const { evidence, verdicts } = state.candidate ?? {};
  const proof = evidence && 'frozen' in evidence.proof ? evidence.proof : null;
  return {
    ...verificationOf(state),
    base,
    commit: start,
    tests: proof?.frozen.tests.map(({ name }) => name) ?? [],
    failure: proof && failureOnBase(proof.frozen),
    command: proof?.command ?? null,
    broken_tests: verdicts?.verify?.tests ?? [],
    new_errors: verdicts?.quality?.blocking.map(({ path, line, title }) => ({ path, line, message: title })) ?? [],
    unneeded:
      evidence?.unguarded.map(({ path, line, lines, removed = null }) => ({ path, line, lines, removed })) ?? [],
    mutation: evidence?.mutation ? { tried: evidence.mutation.tried, of: evidence.mutation.of } : null,
    not_checked: gapsOf(state).map(toPlainText),
  };
}
