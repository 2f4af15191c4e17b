// Runs the tests on a tree that the task did not make, and caches their results.
import type { UsedRuntime } from '../core/task/runtimes.ts';
import type { Settings } from '../core/task/settings.ts';
import { pinsOf, type State } from '../core/task/state.ts';
import type { Task } from '../core/task/task.ts';
import type { Baseline, TestRun } from '../core/task/test-run.ts';
import type { Project } from '../languages/project.ts';
import { hashOf } from '../languages/trees.ts';
import type { SandboxProvider } from '../sandbox/types.ts';
import type { Baselines } from '../store/baselines.ts';
import { identify } from './base-environment.ts';
import type { Checkout } from './checkout.ts';
import type { Mirror } from './mirror.ts';
import { type RunningBaseline, RunningBaselines } from './running-baselines.ts';
import { fetchedSubmodules } from './submodules.ts';

export interface BaselineDeps {
  readonly task: Pick<Task, 'repositoryId'> &
    Partial<Pick<Task, 'id'>> & { readonly state: Pick<State, 'pins'> & Partial<Pick<State, 'round'>> };
  readonly mirror: Mirror;
  readonly sandboxes: SandboxProvider;
  readonly baselines: Pick<Baselines, 'get' | 'set'>;
  /** The stages of a task share it. */
  readonly runningBaselines?: RunningBaselines;
}

interface Checkouts {
  installed(tree: string): Promise<Checkout>;
  project(tree: string): Promise<Project>;
}

interface BaselineRequest {
  readonly tree: string;
  /** All tests are run where there are none. */
  readonly files: readonly string[] | undefined;
  /** Ignores the cache. */
  readonly rerun: boolean;
  readonly settings: Settings;
  readonly runtimes: readonly UsedRuntime[];
}

export async function startBaseline(
  deps: BaselineDeps,
  checkouts: Checkouts,
  request: BaselineRequest,
): Promise<RunningBaseline> {
  const { task, baselines, runningBaselines = new RunningBaselines() } = deps;
  const sharedKey = await keyOf(deps, request);
  // A run that may not be reproducible is cached for this task alone, and only until a retry.
  const taskKey = task.id === undefined ? null : hashOf(sharedKey, task.id, String(task.state.round));
  return runningBaselines.join(`${sharedKey} ${request.rerun}`, async (onTestsBegin) => {
    for (const key of request.rerun ? [] : [sharedKey, taskKey]) {
      const cached = key && (await baselines.get(task.repositoryId, key));
      if (cached) return cached;
    }
    const baseline = await run(deps, checkouts, request, onTestsBegin);
    const key = isReproducible(baseline) ? sharedKey : taskKey;
    if (key) await baselines.set(task.repositoryId, key, baseline);
    return baseline;
  });
}

async function run(
  { mirror }: BaselineDeps,
  checkouts: Checkouts,
  { tree, files }: BaselineRequest,
  onTestsBegin: () => void,
): Promise<Baseline> {
  await using checkout = await checkouts.installed(tree);
  const project = await checkouts.project(tree);
  onTestsBegin();
  const startedAt = performance.now();
  const results = await project.runTests(checkout.sandbox, files);
  const seconds = (performance.now() - startedAt) / 1000;
  const rewritten = await mirror.trees.changes(tree, await checkout.capture());
  const rewrites = rewritten.map(({ path, after }) => ({ path, blob: after?.blob ?? null }));
  return { ...results, rewrites, seconds };
}

async function keyOf(
  { task, mirror, sandboxes }: BaselineDeps,
  { tree, files, settings, runtimes }: BaselineRequest,
): Promise<string> {
  const { image, setup, before_test, build, test, test_one, test_report, limits, env, services, projects } = settings;
  const commands = [setup, before_test, build, test, test_one, test_report];
  const relevant = [...commands, limits.command_seconds, env, services, projects];
  const tip = await mirror.ancestry.tipFor(tree, pinsOf(task.state));
  const inputs = JSON.stringify([
    tree,
    files,
    relevant,
    identify(runtimes),
    tip,
    await mirror.ancestry.nearestTags(tip),
  ]);
  return hashOf(inputs, await sandboxes.toolchainId(image), await fetchedSubmodules(mirror.git, tree));
}

/** A time-out, a crash or a missing service may be gone on the next run, without any new commit. */
function isReproducible({ exitCode, incomplete, failureType, tests }: TestRun): boolean {
  const hasTimeout = exitCode === null || tests.some(({ failure }) => failure?.type === 'timeout');
  return !hasTimeout && !incomplete && failureType !== 'environment';
}
