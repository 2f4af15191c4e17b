import type { TestRun } from '../../core/task/test-run.ts';
import { splitTests } from '../../stages/shared/test-hunks.ts';
import { CheckoutFactory, type CheckoutFactoryDeps, InstallError } from '../../workspace/checkout-factory.ts';
import type { Mirror } from '../../workspace/mirror.ts';
import { failureOf, type HiddenTests, hiddenTests } from './hidden-tests.ts';
import type { ReplayCase, ReplayFailure } from './types.ts';

export type Validation =
  { readonly ok: true; readonly hidden: HiddenTests } | { readonly ok: false; readonly failure: ReplayFailure };

export interface JudgeDeps extends Omit<CheckoutFactoryDeps, 'task'> {
  /** The judge shares this repository's snapshots. They are made from the base commit, and hold no hidden test. */
  readonly repositoryId: string;
}

/** Runs the real fix's tests, in sandboxes and a mirror that the replayed task never sees. */
export class Judge {
  readonly #case: ReplayCase;
  readonly #mirror: Mirror;
  readonly #checkouts: CheckoutFactory;

  constructor(replayed: ReplayCase, { repositoryId, ...deps }: JudgeDeps) {
    const { base, settings } = replayed;
    const pins = { base, start: base, startTree: base, trusted: base };
    this.#case = replayed;
    this.#mirror = deps.mirror;
    this.#checkouts = new CheckoutFactory({ ...deps, task: { repositoryId, settings, state: { pins } } });
  }

  /** Finds the case's hidden tests, or the reason why it has none. */
  async validate(): Promise<Validation> {
    const { trees } = this.#mirror;
    const [base, fix] = [await trees.of(this.#case.base), await trees.of(this.#case.fix)];
    const project = await this.#checkouts.project(base);
    const { tree, tests, rest } = await splitTests(trees, project, base, fix);
    if (tests.length === 0 || project.testCommand === null) return { ok: false, failure: { type: 'no-tests' } };
    if (rest.length === 0) return { ok: false, failure: { type: 'no-code' } };
    try {
      const runs = {
        base: await this.#checkouts.baseline(base),
        red: await this.#run(tree),
        green: await this.#run(fix),
        testFiles: tests.map(({ path }) => path),
      };
      const summary = runs.green.incomplete ?? runs.red.incomplete;
      if (summary) return { ok: false, failure: { type: 'incomplete', summary } };
      const hidden = hiddenTests(runs);
      return hidden ? { ok: true, hidden } : { ok: false, failure: { type: 'not-red-to-green' } };
    } catch (error) {
      return { ok: false, failure: installFailure(error) };
    }
  }

  /** Returns null if the patch solves the case. The patch's own tests are replaced by those of the real fix. */
  async assess(patch: Uint8Array, hidden: HiddenTests): Promise<ReplayFailure | null> {
    const { trees } = this.#mirror;
    const [base, fix] = [await trees.of(this.#case.base), await trees.of(this.#case.fix)];
    const project = await this.#checkouts.project(base);
    const { tree } = await splitTests(trees, project, await trees.apply(base, patch), fix);
    if (hidden.green.level === 'suite') {
      const [realFiles, patchedFiles] = [await trees.files(fix), await trees.files(tree)];
      const before = await trees.files(base);
      const allowed = await project.harnessChanges(before, realFiles);
      if ((await project.harnessChanges(before, patchedFiles)).some((it) => !allowed.includes(it)))
        return { type: 'harness' };
    }
    try {
      const failure = failureOf(hidden, await this.#run(tree));
      // A flaky test elsewhere in the suite must not fail a correct change, so the tests get a second run.
      return failure?.type === 'broken' ? failureOf(hidden, await this.#run(tree)) : failure;
    } catch (error) {
      return installFailure(error);
    }
  }

  /** Every tree is tested with the base commit's test command, so that the runs are comparable. */
  async #run(tree: string): Promise<TestRun> {
    const project = await this.#checkouts.project(await this.#mirror.trees.of(this.#case.base));
    await using checkout = await this.#checkouts.installed(tree);
    return await project.runTests(checkout.sandbox);
  }
}

function installFailure(error: unknown): ReplayFailure {
  if (error instanceof InstallError) return { type: 'install', summary: error.failure.summary };
  throw error;
}
