import type { Evidence } from '../core/task/evidence.ts';
import type { UsedRuntime } from '../core/task/runtimes.ts';
import type { State } from '../core/task/state.ts';
import { pinsOf } from '../core/task/state.ts';
import type { Task } from '../core/task/task.ts';
import type { Baseline } from '../core/task/test-run.ts';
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
import type { Sandbox } from '../sandbox/types.ts';
import { openBareSandbox } from './bare-sandbox.ts';
import { BaseEnvironment, type Installation } from './base-environment.ts';
import { type BaselineDeps, startBaseline } from './baseline.ts';
import { Checkout } from './checkout.ts';
import { copyingChanges } from './copy-changes.ts';
import { InstallError } from './install-error.ts';
import type { RunningBaseline } from './running-baselines.ts';
import { fetchedSubmodules } from './submodules.ts';

export { InstallError };

export interface CheckoutFactoryDeps extends BaselineDeps {
  readonly task: BaselineDeps['task'] & Pick<Task, 'settings'> & { readonly state: Partial<Pick<State, 'kind'>> };
  /** What a model wrote to fill in the task's settings. */
  readonly recipe?: string | null;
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

  /** Without isolation, tests in two checkouts at once would share ports and temporary files. */
  get areIsolated(): boolean {
    return this.#deps.sandboxes.kind !== 'none';
  }

  /** Returns a factory whose checkouts also end their commands when this signal aborts. */
  until(signal: AbortSignal): CheckoutFactory {
    return new CheckoutFactory({ ...this.#deps, signal: AbortSignal.any([this.#deps.signal, signal]) });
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

  /** Returns a checkout without runtimes or dependencies, for reading. It is filled before its first command. */
  async bare(tree: string): Promise<Checkout> {
    const checkout = this.#checkoutIn(await openBareSandbox(this.#deps));
    return checkout.deferring(tree, () => checkout.switchTo(tree));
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
    await using opening = new AsyncDisposableStack();
    const checkout = opening.use(this.#checkoutIn(await this.#withBaseDependencies(await this.project(tree))));
    const { step, isRefused } = await this.#install(checkout, tree);
    if (step.ok) {
      opening.move();
      return checkout;
    }
    // A person's pull request may need what Redgreen refuses to install. Its tests then did not run, and did not fail.
    const type = isRefused && this.#deps.task.state.kind === 'review' ? 'environment' : 'import';
    throw new InstallError(type, "The change's dependencies do not install", step);
  }

  /**
   * Like `installed`, but the install may fail, so that a model can fix that. The checkout is filled before its first
   * command, so a model can begin without it.
   */
  async editable(tree: string): Promise<Checkout> {
    const checkout = this.#checkoutIn(await this.#withBaseDependencies(await this.project(tree)));
    return checkout.deferring(tree, () => this.#install(checkout, tree));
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
    const tree = await this.#deps.mirror.trees.of(treeish);
    const [{ settings }, { planned }] = [await this.plan(), await this.#baseEnvironment()];
    return startBaseline(this.#deps, this, { tree, files, rerun, settings, runtimes: planned });
  }

  /** Checks the tree out over the base commit's dependencies, and installs its own if it has any. */
  async #install(checkout: Checkout, tree: string): Promise<{ step: StepResult; isRefused?: boolean }> {
    const project = await this.project(tree);
    const needsInstall = await this.#hasOwnDependencies(project, tree);
    const reviewed = needsInstall ? await this.#treeToInstall(tree, project.setups) : null;
    await checkout.switchTo(reviewed?.ok ? reviewed.tree : tree);
    if (!reviewed?.ok) return { step: reviewed ?? { ok: true }, isRefused: reviewed !== null };
    const step = await project.install(checkout.sandbox, { scripts: false, warn: this.#warn });
    await checkout.switchTo(tree);
    return { step };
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

  #checkoutIn(sandbox: Sandbox): Checkout {
    return new Checkout(sandbox, this.#deps.mirror, this.#deps.task.state.pins);
  }

  async #fill(sandbox: Sandbox, tree: string): Promise<Checkout> {
    const checkout = this.#checkoutIn(sandbox);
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
