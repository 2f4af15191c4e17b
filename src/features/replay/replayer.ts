import { redact } from '../../lib/redact.ts';
import { describeStop } from '../../messages/stop.ts';
import { paragraphs } from '../../messages/text.ts';
import { RERUN_VOICE } from '../../messages/voice.ts';
import type { Mirror } from '../../workspace/mirror.ts';
import type { LearningDeps } from '../learning/context.ts';
import { type AttemptOptions, type AttemptResult, attempt } from './attempt.ts';
import { Judge, type Validation } from './judge.ts';
import { CUT_SHORT, describeFailure } from './messages.ts';
import { borrowObjects, copyPast } from './mirrors.ts';
import { type ReplayCase, type ReplayConditions, type ReplayFailure, type ReplayResult, replayIdsOf } from './types.ts';

const NOTHING: Omit<ReplayResult, 'status'> = {
  solved: false,
  proven: false,
  reason: null,
  usd: 0,
  tokens: 0,
  minutes: 0,
};

/** The repository whose past is replayed. Its mirror holds each case's base and fix, and is only read. */
export interface Source {
  readonly repositoryId: string;
  readonly mirror: Mirror;
}

/**
 * Replays one repository's cases, one at a time; oldest first needs the fewest installs. A repository has one replayer
 * at a time, since its scratch space has a fixed name, by which the next one clears away what a crash left.
 */
export class Replayer implements AsyncDisposable {
  readonly #parts: LearningDeps;
  readonly #source: Mirror;
  readonly #id: string;
  readonly #judgeId: string;
  readonly #examined = new Map<string, Validation>();
  /** Every snapshot was made from this commit or an ancestor of it. */
  #installedUpTo: string | null = null;

  constructor(parts: LearningDeps, { repositoryId, mirror }: Source) {
    this.#parts = parts;
    this.#source = mirror;
    ({ attempt: this.#id, judge: this.#judgeId } = replayIdsOf(repositoryId));
  }

  /** Rejects only for a bug or an outage of git, the sandbox or the database. */
  async replay(replayed: ReplayCase, arm: ReplayConditions, options: AttemptOptions): Promise<ReplayResult> {
    await using _scratch = await this.#scratch();
    let spent = NOTHING;
    try {
      const judge = await this.#judge(replayed, options.signal);
      const examination = await this.#examine(replayed, judge);
      if (!examination.ok) return { ...NOTHING, status: 'invalid', reason: this.#describe(examination.shortfall) };

      const past = this.#parts.mirrors.of(this.#id);
      await copyPast(this.#source, replayed, past);
      const { progress, status } = await attempt(this.#parts, this.#id, replayed, arm, options);
      const { state } = progress.task;
      const { usd, tokens, minutes } = progress.bill;
      spent = { ...NOTHING, usd, tokens, minutes };
      if (!state.delivery || !state.commit) {
        const reason = redact(whyUndelivered({ progress, status }), this.#parts.secrets);
        return { ...spent, status, reason };
      }

      const patch = await past.trees.patch(replayed.base, state.commit.tree);
      const shortfall = await judge.assess(patch, examination.hidden);
      const proven = state.candidate?.evidence?.proof.status === 'proven';
      return { ...spent, status: 'judged', solved: !shortfall, proven, reason: shortfall && this.#describe(shortfall) };
    } catch (error) {
      if (!options.signal.aborted) throw error;
      return { ...spent, status: 'interrupted', reason: CUT_SHORT.interrupted };
    }
  }

  /** Why it is no case, or null if it is one. No model is asked. */
  async check(replayed: ReplayCase, signal: AbortSignal): Promise<string | null> {
    await using _scratch = await this.#scratch();
    const examination = await this.#examine(replayed, await this.#judge(replayed, signal));
    return examination.ok ? null : this.#describe(examination.shortfall);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#clear();
    await this.#parts.sandboxes.forget(this.#id);
  }

  /** Both mirrors and the scratch repository's records, empty now and removed at the end. */
  async #scratch(): Promise<AsyncDisposable> {
    await this.#clear();
    const held = new AsyncDisposableStack();
    held.defer(() => this.#clear());
    for (const id of [this.#id, this.#judgeId]) held.use(this.#parts.mirrors.hold(id));
    return held;
  }

  async #judge(replayed: ReplayCase, signal: AbortSignal): Promise<Judge> {
    const { mirrors, sandboxes, store } = this.#parts;
    const mirror = mirrors.of(this.#judgeId);
    await this.#keepSnapshotsBefore(replayed.base);
    await borrowObjects(this.#source, replayed, mirror);
    return new Judge(replayed, { repositoryId: this.#id, mirror, sandboxes, baselines: store.baselines, signal });
  }

  #describe(shortfall: ReplayFailure): string {
    return redact(describeFailure(shortfall), this.#parts.secrets);
  }

  async #examine(replayed: ReplayCase, judge: Judge): Promise<Validation> {
    const key = JSON.stringify([replayed.base, replayed.fix, replayed.settings]);
    const examination = this.#examined.get(key) ?? (await judge.validate());
    this.#examined.set(key, examination);
    return examination;
  }

  /** A snapshot holds the files and the build of the commit that it was made from, which must lie in the case's past. */
  async #keepSnapshotsBefore(base: string): Promise<void> {
    const isPast = this.#installedUpTo !== null && (await this.#source.history.contains(base, this.#installedUpTo));
    if (!isPast) await this.#parts.sandboxes.forget(this.#id);
    this.#installedUpTo = base;
  }

  async #clear(): Promise<void> {
    const { store, mirrors } = this.#parts;
    await store.repositories.purge(this.#id);
    for (const id of [this.#id, this.#judgeId]) await mirrors.forget(id);
  }
}

function whyUndelivered({ progress, status }: AttemptResult): string {
  const { state } = progress.task;
  if (status === 'interrupted' || status === 'capped') return CUT_SHORT[status];
  if (!state.stop) return describeFailure({ type: 'no-change' });
  const { headline, detail } = describeStop(progress, state.stop, RERUN_VOICE);
  return paragraphs(headline, state.stop.cause === 'errored' && detail);
}
