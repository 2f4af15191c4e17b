import type { TestRun } from '../../core/task/test-run.ts';
import { splitTests } from '../../stages/shared/test-hunks.ts';
import { CheckoutFactory, type CheckoutFactoryDeps, InstallError } from '../../workspace/checkout-factory.ts';
import type { Mirror } from '../../workspace/mirror.ts';
import { failureOf, type HiddenTests, hiddenTests } from './hidden-tests.ts';
import type { ReplayCase, ReplayFailure } from './types.ts';

export type Validation =
  { readonly ok: true; readonly hidden: HiddenTests } | { readonly ok: false; readonly shortfall: ReplayFailure };

export interface JudgeDeps extends Omit<CheckoutFactoryDeps, 'task'> {
  /** Whose snapshots it shares. They are made from the base commit alone, so no hidden test gets into one. */
  readonly repositoryId: string;
}

/** Runs the real fix's tests, in boxes and a mirror that the replayed task never sees. */
export class Judge {
  readonly #case: ReplayCase;
  readonly #mirror: Mirror;
  readonly #checkouts: CheckoutFactory;

  constructor(replayed: ReplayCase, { repositoryId, ...parts }: JudgeDeps) {
    const { base, settings } = replayed;
    const pins = { base, start: base, startTree: base, trusted: base };
    this.#case = replayed;
    this.#mirror = parts.mirror;
    this.#checkouts = new CheckoutFactory({ ...parts, task: { repositoryId, settings, state: { pins } } });
  }

  async validate(): Promise<Validation> {
    const { trees } = this.#mirror;
    const [base, fix] = [await trees.of(this.#case.base), await trees.of(this.#case.fix)];
    const project = await this.#checkouts.project(base);
    const { tree, tests, rest } = await splitTests(trees, project, base, fix);
    if (tests.length === 0 || project.testCommand === null) return { ok: false, shortfall: { type: 'no-tests' } };
    if (rest.length === 0) return { ok: false, shortfall: { type: 'no-code' } };
    try {
      const runs = {
        base: await this.#checkouts.baseline(base),
        red: await this.#run(tree),
        green: await this.#run(fix),
        testFiles: tests.map(({ path }) => path),
      };
      const summary = runs.green.incomplete ?? runs.red.incomplete;
      if (summary) return { ok: false, shortfall: { type: 'incomplete', summary } };
      const hidden = hiddenTests(runs);
      return hidden ? { ok: true, hidden } : { ok: false, shortfall: { type: 'not-red-to-green' } };
    } catch (error) {
      return { ok: false, shortfall: notInstalled(error) };
    }
  }

  /** Null when the patch to the base commit solves the case. Its own tests give way to those of the real fix. */
  async assess(patch: Uint8Array, hidden: HiddenTests): Promise<ReplayFailure | null> {
    const { trees } = this.#mirror;
    const [base, fix] = [await trees.of(this.#case.base), await trees.of(this.#case.fix)];
    const project = await this.#checkouts.project(base);
    const { tree } = await splitTests(trees, project, await trees.apply(base, patch), fix);
    if (hidden.green.level === 'suite') {
      const [theirs, ours] = [await trees.files(fix), await trees.files(tree)];
      const before = await trees.files(base);
      const allowed = await project.harnessChanges(before, theirs);
      if ((await project.harnessChanges(before, ours)).some((it) => !allowed.includes(it))) return { type: 'harness' };
    }
    try {
      const shortfall = failureOf(hidden, await this.#run(tree));
      // A flaky test elsewhere in the suite must not cost a right change its credit.
      return shortfall?.type === 'broken' ? failureOf(hidden, await this.#run(tree)) : shortfall;
    } catch (error) {
      return notInstalled(error);
    }
  }

  /** Every tree is tested as the base commit is, so that the runs compare. */
  async #run(tree: string): Promise<TestRun> {
    const project = await this.#checkouts.project(await this.#mirror.trees.of(this.#case.base));
    await using checkout = await this.#checkouts.installed(tree);
    return await project.runTests(checkout.sandbox);
  }
}

function notInstalled(error: unknown): ReplayFailure {
  if (error instanceof InstallError) return { type: 'install', summary: error.failure.summary };
  throw error;
}
