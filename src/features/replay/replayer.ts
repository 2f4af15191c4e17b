import { paragraphs } from '../../lib/format.ts';
import { redact } from '../../lib/redact.ts';
import { RERUN_HINTS } from '../../messages/action-hints.ts';
import { describeStop } from '../../messages/stop.ts';
import type { Mirror } from '../../workspace/mirror.ts';
import type { LearningDeps } from '../learning/context.ts';
import { type AttemptOptions, type AttemptResult, attempt } from './attempt.ts';
import { Judge, type Validation } from './judge.ts';
import { CUT_SHORT, describeFailure } from './messages.ts';
import { borrowObjects, copyPast } from './mirrors.ts';
import { type ReplayCase, type ReplayConditions, type ReplayFailure, type ReplayResult, replayIdsOf } from './types.ts';

const EMPTY_RESULT: Omit<ReplayResult, 'status'> = {
  solved: false,
  proven: false,
  reason: null,
  usd: 0,
  tokens: 0,
  minutes: 0,
};

/** The repository whose past is replayed. Its mirror must contain each case's base and fix, and is only read. */
export interface ReplaySource {
  readonly repositoryId: string;
  readonly mirror: Mirror;
}

/**
 * Replays one repository's cases, one at a time. Oldest first needs the fewest installs. Only one replayer may run for
 * a repository, because its scratch space has a fixed name, which lets the next replayer clean up after a crash.
 *
 * The task cannot see the real fix: it gets a mirror with only the base's ancestors, no issue search, no web search,
 * and only earlier learnings. Three leaks remain: a commit message that describes the fix, a public fix in the model's
 * training data, and a later release of the project, which the task could install from a registry.
 */
export class Replayer implements AsyncDisposable {
  readonly #deps: LearningDeps;
  readonly #source: Mirror;
  readonly #id: string;
  readonly #judgeId: string;
  readonly #validations = new Map<string, Validation>();
  /** Every snapshot was made from this commit or an ancestor of it. */
  #installedUpTo: string | null = null;

  constructor(deps: LearningDeps, { repositoryId, mirror }: ReplaySource) {
    this.#deps = deps;
    this.#source = mirror;
    ({ attempt: this.#id, judge: this.#judgeId } = replayIdsOf(repositoryId));
  }

  /** Rejects only for a bug or an outage of git, the sandbox or the database. */
  async replay(replayed: ReplayCase, conditions: ReplayConditions, options: AttemptOptions): Promise<ReplayResult> {
    await using _scratch = await this.#scratch();
    let spent = EMPTY_RESULT;
    try {
      const judge = await this.#judge(replayed, options.signal);
      const validation = await this.#validate(replayed, judge);
      if (!validation.ok) return { ...EMPTY_RESULT, status: 'invalid', reason: this.#describe(validation.failure) };

      const past = this.#deps.mirrors.of(this.#id);
      await copyPast(this.#source, replayed, past);
      const { progress, status } = await attempt(this.#deps, this.#id, replayed, conditions, options);
      const { state } = progress.task;
      const { usd, tokens, minutes } = progress.bill;
      spent = { ...EMPTY_RESULT, usd, tokens, minutes };
      if (!state.delivery || !state.commit) {
        const reason = redact(whyUndelivered({ progress, status }), this.#deps.secrets);
        return { ...spent, status, reason };
      }

      const patch = await past.trees.patch(replayed.base, state.commit.tree);
      const failure = await judge.assess(patch, validation.hidden);
      const proven = state.candidate?.evidence?.proof.status === 'proven';
      return { ...spent, status: 'judged', solved: !failure, proven, reason: failure && this.#describe(failure) };
    } catch (error) {
      if (!options.signal.aborted) throw error;
      return { ...spent, status: 'interrupted', reason: CUT_SHORT.interrupted };
    }
  }

  /** Returns why the case cannot be replayed, or null if it can. No model is called. */
  async check(replayed: ReplayCase, signal: AbortSignal): Promise<string | null> {
    await using _scratch = await this.#scratch();
    const validation = await this.#validate(replayed, await this.#judge(replayed, signal));
    return validation.ok ? null : this.#describe(validation.failure);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#clear();
    await this.#deps.sandboxes.forget(this.#id);
  }

  /** Empties both scratch mirrors and the scratch repository's records, now and again on disposal. */
  async #scratch(): Promise<AsyncDisposable> {
    await this.#clear();
    const cleanup = new AsyncDisposableStack();
    cleanup.defer(() => this.#clear());
    for (const id of [this.#id, this.#judgeId]) cleanup.use(this.#deps.mirrors.hold(id));
    return cleanup;
  }

  async #judge(replayed: ReplayCase, signal: AbortSignal): Promise<Judge> {
    const { mirrors, sandboxes, store } = this.#deps;
    const mirror = mirrors.of(this.#judgeId);
    await this.#dropLaterSnapshots(replayed.base);
    await borrowObjects(this.#source, replayed, mirror);
    return new Judge(replayed, { repositoryId: this.#id, mirror, sandboxes, baselines: store.baselines, signal });
  }

  #describe(failure: ReplayFailure): string {
    return redact(describeFailure(failure), this.#deps.secrets);
  }

  async #validate(replayed: ReplayCase, judge: Judge): Promise<Validation> {
    const key = JSON.stringify([replayed.base, replayed.fix, replayed.settings]);
    const validation = this.#validations.get(key) ?? (await judge.validate());
    this.#validations.set(key, validation);
    return validation;
  }

  /** A snapshot contains the files and the build of its commit, so it is reused only if that commit is an ancestor. */
  async #dropLaterSnapshots(base: string): Promise<void> {
    const isAncestor = this.#installedUpTo !== null && (await this.#source.history.contains(base, this.#installedUpTo));
    if (!isAncestor) await this.#deps.sandboxes.forget(this.#id);
    this.#installedUpTo = base;
  }

  async #clear(): Promise<void> {
    const { store, mirrors } = this.#deps;
    await store.repositories.purge(this.#id);
    for (const id of [this.#id, this.#judgeId]) await mirrors.forget(id);
  }
}

export function whyUndelivered({ progress, status }: AttemptResult): string {
  const { state } = progress.task;
  if (status === 'interrupted' || status === 'capped') return CUT_SHORT[status];
  if (!state.stop) return describeFailure({ type: 'no-change' });
  const { headline, detail } = describeStop(progress, state.stop, RERUN_HINTS);
  return paragraphs(headline, state.stop.cause === 'errored' && detail);
}
