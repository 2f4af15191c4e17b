import { isDeepStrictEqual } from 'node:util';
import type { ProofContext } from '../../core/runner/stage.ts';
import type { FrozenTests } from '../../core/task/evidence.ts';
import { requiredEvidence } from '../../core/task/state.ts';
import type { Project } from '../../languages/project.ts';
import { applyRules, type RulesResult } from './confirm.ts';
import { filesOf, type KnownRun } from './frozen-runs.ts';
import { type BaseSide, redOnBase } from './proof.ts';

interface EarlyRules {
  readonly frozen: FrozenTests;
  readonly known: KnownRun;
  readonly result: Promise<RulesResult>;
}

/**
 * Starts the runs of proof that need nothing from the suite, so that they go on beside it. Whether a result is used never
 * depends on that result, so no test gets a second chance.
 */
export class EarlyProof implements AsyncDisposable {
  readonly #context: ProofContext;
  readonly #project: Project;
  readonly #stopped = new AbortController();
  #onBase: Promise<BaseSide> | null = null;
  #rules: Promise<EarlyRules | null> | null = null;
  #ended: Promise<unknown> = Promise.resolve();

  constructor(context: ProofContext, project: Project) {
    this.#context = context;
    this.#project = project;
    if (!context.checkouts.areIsolated || requiredEvidence(context.state) !== 'red-to-green') return;
    const stoppable = { ...context, checkouts: context.checkouts.until(this.#stopped.signal) };
    this.#onBase = redOnBase(stoppable, project);
    this.#rules = this.#onBase.then((onBase) => startRules(stoppable, project, onBase));
    // An error is thrown again where its result is asked for.
    this.#ended = this.#rules.then((rules) => rules?.result).catch(() => {});
  }

  redOnBase(): Promise<BaseSide> {
    return this.#onBase ?? redOnBase(this.#context, this.#project);
  }

  /** The rules are applied anew if the suite's run showed other tests or files than were assumed. */
  async applyRules(claimed: FrozenTests, known: KnownRun): Promise<RulesResult> {
    const early = await this.#rules;
    const selection = (frozen: FrozenTests, { tests }: KnownRun): unknown[] => [
      new Set(frozen.tests.map(({ id }) => id)),
      new Set(filesOf(this.#project, frozen, tests)),
    ];
    if (early && isDeepStrictEqual(selection(early.frozen, early.known), selection(claimed, known)))
      return early.result;
    await this.stop();
    return applyRules(this.#context, this.#project, claimed, known);
  }

  /** Ends the runs, waits until their sandboxes are closed, and forgets what they found. */
  async stop(): Promise<void> {
    this.#stopped.abort();
    this.#onBase = null;
    this.#rules = null;
    await this.#ended;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.stop();
  }
}

function startRules(context: ProofContext, project: Project, onBase: BaseSide): EarlyRules | null {
  if ('reason' in onBase || context.state.candidate?.provisional) return null;
  const { frozen } = onBase;
  // Only the suite's run can name the tests of a file that does not load on the base commit.
  if (frozen.level === 'test' && frozen.tests.length === 0) return null;
  const fileOf = (id: string): string | null =>
    frozen.files.find(({ path }) => id.startsWith(`${path} > `))?.path ?? null;
  const known = {
    tests: frozen.tests.map(({ id }) => ({ id, file: fileOf(id) })),
    seconds: Number.POSITIVE_INFINITY,
    stableTests: null,
  };
  return { frozen, known, result: applyRules(context, project, frozen, known) };
}
