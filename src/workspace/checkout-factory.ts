import type { Evidence } from '../core/task/evidence.ts';
import type { UsedRuntime } from '../core/task/runtimes.ts';
import type { State } from '../core/task/state.ts';
import { pinsOf } from '../core/task/state.ts';
import type { Task } from '../core/task/task.ts';
import type { Baseline, TestRun } from '../core/task/test-run.ts';
import type { EnvironmentPlan } from '../environment/plan.ts';
import { planWithRecipe } from '../environment/recipe.ts';
import { Runtimes } from '../environment/runtimes/runtimes.ts';
import { RuntimeError } from '../environment/runtimes/supplier.ts';
import { withPythonOfItsTime } from '../environment/versions/of-its-time.ts';
import { detectProject } from '../languages/detect.ts';
import { changesLockfile, installRelated, reviewInstall } from '../languages/install-review.ts';
import type { Project, Setup, StepResult } from '../languages/project.ts';
import { type FailedStep, refused } from '../languages/session.ts';
import { hashOf } from '../languages/trees.ts';
import type { PackageTarget } from '../languages/upgrades.ts';
import type { Sandbox, SandboxProvider } from '../sandbox/types.ts';
import type { Baselines } from '../store/baselines.ts';
import { openBareSandbox } from './bare-sandbox.ts';
import { BaseEnvironment, type Installation, identify } from './base-environment.ts';
import { Checkout } from './checkout.ts';
import { copyingChanges } from './copy-changes.ts';
import { InstallError } from './install-error.ts';
import type { Mirror } from './mirror.ts';
import { type RunningBaseline, RunningBaselines } from './running-baselines.ts';
import { fetchedSubmodules } from './submodules.ts';

export { InstallError };

export interface CheckoutFactoryDeps {
  readonly task: Pick<Task, 'repositoryId' | 'settings'> &
    Partial<Pick<Task, 'id'>> & { readonly state: Pick<State, 'pins'> & Partial<Pick<State, 'round' | 'kind'>> };
  /** What a model wrote to fill in the task's settings. */
  readonly recipe?: string | null;
  readonly mirror: Mirror;
  readonly sandboxes: SandboxProvider;
  readonly baselines: Pick<Baselines, 'get' | 'set'>;
  /** The stages of a task share it. */
  readonly runningBaselines?: RunningBaselines;
  readonly signal: AbortSignal;
}

/** Creates fresh checkouts for stages. Only the base commit's own install runs scripts, and only it is cached. */
export class CheckoutFactory {
  readonly #deps: CheckoutFactoryDeps;
  readonly #installWarnings = new Set<string>();
  readonly #warn = (warning: string): void => void this.#installWarnings.add(warning);
  #plan: Promise<EnvironmentPlan> | undefined;
  #base: Promise<BaseEnvironment> | undefined;

  constructor(deps: CheckoutFactoryDeps) {
    this.#deps = deps;
  }

  get hasRecipe(): boolean {
    return typeof this.#deps.recipe === 'string';
  }

  /** What the base commit asks for. Every tree of the task is installed and tested by this plan. */
  plan(): Promise<EnvironmentPlan> {
    const { task, mirror, recipe = null } = this.#deps;
    const { settings, state } = task;
    this.#plan ??= mirror.trees.files(pinsOf(state).base).then((base) => planWithRecipe(base, settings, recipe));
    return this.#plan;
  }

  /** `maxSeconds` lowers the time limit of its commands. */
  async project(tree: string, maxSeconds = Number.POSITIVE_INFINITY): Promise<Project> {
    const { settings } = await this.plan();
    const limits = { ...settings.limits, command_seconds: Math.min(settings.limits.command_seconds, maxSeconds) };
    const { trees } = this.#deps.mirror;
    const detect = async (): Promise<Project> => detectProject(await trees.files(tree), { ...settings, limits });
    return this.#remember(`project ${limits.command_seconds}`, [tree], detect);
  }

  /**
   * The runtimes that commands run with. One that only the install shows a need for, such as a compiler, is listed once
   * this factory has tried to open an installed checkout. Throws an `InstallError` if no version can be chosen.
   */
  async runtimes(): Promise<UsedRuntime[]> {
    return [...(await this.#baseEnvironment()).used];
  }

  /** The runtimes, and where the checkouts opened so far got something else than the repository asks for. */
  async environment(): Promise<Pick<Evidence, 'runtimes' | 'installWarnings'>> {
    return { runtimes: await this.runtimes(), installWarnings: [...this.#installWarnings] };
  }

  /** Returns a checkout without runtimes or dependencies, for reading. */
  async bare(tree: string): Promise<Checkout> {
    const { task, mirror } = this.#deps;
    return new Checkout(await openBareSandbox(this.#deps), mirror, task.state.pins).deferring(tree);
  }

  /** Returns a checkout that has the runtimes, and no dependencies. */
  async uninstalled(tree: string): Promise<Checkout> {
    const [base, { runtimes }] = [await this.#baseEnvironment(), await this.project(tree)];
    return this.#fill(await base.empty(runtimes).catch(asInstallError), tree);
  }

  /** Installs the base commit from nothing, and caches nothing. It returns the checkout even if the install fails. */
  async installAfresh(): Promise<Installation> {
    return (await this.#baseEnvironment()).install().catch(asInstallError);
  }

  /** Returns a checkout with the tree's dependencies installed, for test runs that decide a verdict. */
  async installed(tree: string): Promise<Checkout> {
    const { checkout, step, isRefused } = await this.#withDependencies(tree);
    if (step.ok) return checkout;
    await checkout.sandbox.close();
    // A person's pull request may need what Redgreen refuses to install. Its tests then did not run, and did not fail.
    const type = isRefused && this.#deps.task.state.kind === 'review' ? 'environment' : 'import';
    throw new InstallError(type, "The change's dependencies do not install", step);
  }

  /** Like `installed`, but returns the checkout even if the install fails, so that a model can fix that. */
  async editable(tree: string): Promise<Checkout> {
    return (await this.#withDependencies(tree)).checkout;
  }

  /**
   * Adds packages to a checkout in which a model works. The model may have replaced any program there, so the package
   * manager runs in a fresh sandbox, and the files that it wrote are copied over.
   */
  async addPackages(target: Checkout, packages: readonly string[], folder: string): Promise<StepResult> {
    await target.capture();
    const tree = await target.capture(await installRelated(await target.leftOut()));
    const project = await this.project(tree);
    const { add } = project;
    if (!add) return refused('install', 'Packages cannot be added in this repository.');
    const reviewed = await this.#treeToInstall(tree, []);
    if (!reviewed.ok) return reviewed;
    await using checkout = await this.#fill(await this.#withBaseDependencies(project), reviewed.tree);
    return await copyingChanges(checkout.sandbox, target.sandbox, () => add(checkout.sandbox, packages, folder));
  }

  /** Moves packages in a fresh checkout of a tree that has the base commit's dependencies, and returns the new tree. */
  async upgradePackages(
    tree: string,
    targets: readonly PackageTarget[],
    folder: string,
  ): Promise<{ ok: true; tree: string } | FailedStep> {
    const project = await this.project(tree);
    await using checkout = await this.installed(tree);
    const step = await project.upgraderFor(folder)?.upgrade(checkout.sandbox, targets);
    if (!step?.ok) return step ?? refused('install', 'Packages cannot be upgraded in this repository.');
    // New files join the change only in a folder of dependencies that the repository commits.
    const paths = await this.#deps.mirror.trees.paths(tree);
    const vendored = project.dependencyFolders.filter((it) => paths.some((path) => path.startsWith(`${it}/`)));
    return { ok: true, tree: await checkout.capture(vendored) };
  }

  /** The results of the tests, all or some, on a tree that the task did not make. `rerun` ignores the cache. */
  async baseline(treeish: string, files?: readonly string[], { rerun = false } = {}): Promise<Baseline> {
    return (await this.startBaseline(treeish, files, { rerun })).result();
  }

  /** Like `baseline`, but does not wait for the results. */
  async startBaseline(treeish: string, files?: readonly string[], { rerun = false } = {}): Promise<RunningBaseline> {
    const { mirror, runningBaselines = new RunningBaselines() } = this.#deps;
    const tree = await mirror.trees.of(treeish);
    const key = await this.#baselineKey(tree, files);
    return runningBaselines.join(`${key} ${rerun}`, (onTestsBegin) =>
      this.#findBaseline({ tree, files, rerun }, key, onTestsBegin),
    );
  }

  async #findBaseline(
    { tree, files, rerun }: { tree: string; files: readonly string[] | undefined; rerun: boolean },
    sharedKey: string,
    onTestsBegin: () => void,
  ): Promise<Baseline> {
    const { task, mirror, baselines } = this.#deps;
    // A run that may not be reproducible is cached for this task alone, and only until a retry.
    const taskKey = task.id === undefined ? null : hashOf(sharedKey, task.id, String(task.state.round));
    for (const key of rerun ? [] : [sharedKey, taskKey]) {
      const cached = key && (await baselines.get(task.repositoryId, key));
      if (cached) return cached;
    }

    await using checkout = await this.installed(tree);
    const project = await this.project(tree);
    onTestsBegin();
    const startedAt = performance.now();
    const run = await project.runTests(checkout.sandbox, files);
    const seconds = (performance.now() - startedAt) / 1000;
    const rewritten = await mirror.trees.changes(tree, await checkout.capture());
    const rewrites = rewritten.map(({ path, after }) => ({ path, blob: after?.blob ?? null }));
    const baseline = { ...run, rewrites, seconds };
    const key = isReproducible(run) ? sharedKey : taskKey;
    if (key) await baselines.set(task.repositoryId, key, baseline);
    return baseline;
  }

  async #baselineKey(tree: string, files: readonly string[] | undefined): Promise<string> {
    const { task, mirror, sandboxes } = this.#deps;
    const plan = await this.plan();
    const { image, setup, before_test, build, test, test_one, test_report, limits, env, services, projects } =
      plan.settings;
    const settings = [
      setup,
      before_test,
      build,
      test,
      test_one,
      test_report,
      limits.command_seconds,
      env,
      services,
      projects,
    ];
    const tip = await mirror.ancestry.tipFor(tree, pinsOf(task.state));
    const runtimes = identify((await this.#baseEnvironment()).planned);
    const inputs = JSON.stringify([tree, files, settings, runtimes, tip, await mirror.ancestry.nearestTags(tip)]);
    return hashOf(inputs, await sandboxes.toolchainId(image), await fetchedSubmodules(mirror.git, tree));
  }

  async #withDependencies(tree: string): Promise<{ checkout: Checkout; step: StepResult; isRefused?: boolean }> {
    const project = await this.project(tree);
    const needsInstall = await this.#hasOwnDependencies(project, tree);
    const reviewed = needsInstall ? await this.#treeToInstall(tree, project.setups) : null;
    const checkout = await this.#fill(await this.#withBaseDependencies(project), reviewed?.ok ? reviewed.tree : tree);
    if (!reviewed?.ok) return { checkout, step: reviewed ?? { ok: true }, isRefused: reviewed !== null };
    try {
      const step = await project.install(checkout.sandbox, { scripts: false, warn: this.#warn });
      await checkout.switchTo(tree);
      return { checkout, step };
    } catch (error) {
      await checkout.sandbox.close();
      throw error;
    }
  }

  /** Returns the base commit's tree with those of the change's files that an install with a network may see. */
  async #treeToInstall(tree: string, setups: readonly Setup[]): Promise<{ ok: true; tree: string } | FailedStep> {
    const { trees } = this.#deps.mirror;
    const base = await trees.of(pinsOf(this.#deps.task.state).base);
    const review = await reviewInstall(await trees.files(base), await trees.files(tree), setups);
    if (!review.ok) return review;
    const changes = (await trees.changes(base, tree)).filter(({ path }) => review.paths.has(path));
    return { ok: true, tree: await trees.graft(base, changes) };
  }

  async #hasOwnDependencies(project: Project, tree: string): Promise<boolean> {
    const { task, mirror } = this.#deps;
    const { base } = pinsOf(task.state);
    if ((await this.#environmentKey(tree, base)) === (await this.#environmentKey(tree, tree))) return false;
    const [before, after] = [await mirror.trees.files(base), await mirror.trees.files(tree)];
    // A setup command may depend on any file of the tree, so it runs again only when dependencies have changed.
    if (project.setups.length === 0 || changesLockfile(before, after)) return true;
    return (await project.dependencyChanges(before, after)).length > 0;
  }

  /** Identifies what the install of one tree's project would read from a tree, which may be another. */
  #environmentKey(projectTree: string, tree: string): Promise<string> {
    return this.#remember('environment', [projectTree, tree], async () =>
      (await this.project(projectTree)).environmentKey(await this.#deps.mirror.trees.files(tree)),
    );
  }

  /** For work that goes through every path of a tree, and that depends only on these trees and the plan's settings. */
  async #remember<T>(name: string, treeishes: readonly string[], derive: () => Promise<T>): Promise<T> {
    const { git, trees } = this.#deps.mirror;
    const ids = await Promise.all(treeishes.map((treeish) => trees.of(treeish)));
    return git.remember(hashOf(name, ids, (await this.plan()).settings), derive);
  }

  /** Returns a sandbox with the base commit's dependencies, and the runtimes of both the base and the tree. */
  async #withBaseDependencies({ runtimes }: Project): Promise<Sandbox> {
    return (await this.#baseEnvironment()).installed(runtimes).catch(asInstallError);
  }

  #baseEnvironment(): Promise<BaseEnvironment> {
    this.#base ??= this.#planBaseEnvironment().catch(asInstallError);
    return this.#base;
  }

  async #planBaseEnvironment(): Promise<BaseEnvironment> {
    const { task, mirror, sandboxes, signal } = this.#deps;
    const {
      repositoryId,
      settings: { image },
    } = task;
    const base = await mirror.trees.of(pinsOf(task.state).base);
    const project = await this.project(base);
    const files = await this.#environmentKey(base, base);
    // The inputs include the tags, because an install may write a version that it derives from them.
    const tags = await mirror.ancestry.nearestTags(pinsOf(task.state).base);
    const inputs = hashOf(files, tags, await fetchedSubmodules(mirror.git, base));
    const [plan, date] = [await this.plan(), await mirror.ancestry.dateOf(pinsOf(task.state).base)];
    const requirements = withPythonOfItsTime(plan.requirements, project.runtimes, date);
    const runtimes = new Runtimes({ ...plan, requirements }, { sandboxes, image, signal });
    const planned = await runtimes.choose(project.runtimes);
    const checkOut = (sandbox: Sandbox): Promise<Checkout> => this.#fill(sandbox, base);
    return new BaseEnvironment({
      repositoryId,
      image,
      project,
      inputs,
      runtimes,
      planned,
      sandboxes,
      signal,
      checkOut,
      warn: this.#warn,
    });
  }

  async #fill(sandbox: Sandbox, tree: string): Promise<Checkout> {
    const checkout = new Checkout(sandbox, this.#deps.mirror, this.#deps.task.state.pins);
    try {
      await checkout.switchTo(tree);
      return checkout;
    } catch (error) {
      await sandbox.close();
      throw error;
    }
  }
}

function asInstallError(error: unknown): never {
  throw error instanceof RuntimeError ? new InstallError('environment', error.message) : error;
}

/** A time-out, a crash or a missing service may be gone on the next run, without any new commit. */
function isReproducible({ exitCode, incomplete, failureType, tests }: TestRun): boolean {
  const hasTimeout = exitCode === null || tests.some(({ failure }) => failure?.type === 'timeout');
  return !hasTimeout && !incomplete && failureType !== 'environment';
}
