import type { ProofContext } from '../../core/runner/stage.ts';
import type { TestRun } from '../../core/task/test-run.ts';
import type { Sandbox } from '../../sandbox/types.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import type { FileContent } from './code-changes.ts';

/** A checkout of the change in which a few files are altered for one run. That is much quicker than a new tree. */
export class AlteredCheckout {
  readonly sandbox: Sandbox;
  readonly #checkout: Checkout;
  readonly #context: ProofContext;
  #altered: readonly string[] = [];

  constructor(context: ProofContext, checkout: Checkout) {
    this.#context = context;
    this.#checkout = checkout;
    this.sandbox = checkout.sandbox;
  }

  /** Undoes the last alterations, and makes these. */
  async alter(files: readonly FileContent[]): Promise<void> {
    const originals = await this.#context.mirror.trees.files(this.#checkout.tree);
    const contents = new Map(files.flatMap(({ path, content }) => (content ? [[path, content] as const] : [])));
    for (const path of new Set([...this.#altered, ...contents.keys()])) {
      await this.#checkout.write(path, contents.get(path) ?? (await originals.read(path)) ?? Buffer.alloc(0));
    }
    this.#altered = [...contents.keys()];
  }

  async runTests(files: readonly string[] | undefined, maxSeconds: number): Promise<TestRun> {
    const project = await this.#context.checkouts.project(this.#checkout.tree, maxSeconds);
    return project.runTests(this.sandbox, files);
  }
}
