import { type Arm, REPLAY_PREFIX, type ReplayCase, type ReplayResult } from '../domain/replay.ts';
import { isActive, type State } from '../domain/state.ts';
import type { Progress } from '../domain/task.ts';
import { redact } from '../report/redact.ts';
import { CUT_SHORT, describeShortfall } from '../report/shortfall.ts';
import { describeStop } from '../report/stop.ts';
import { paragraphs } from '../report/text.ts';
import { RERUN_VOICE } from '../report/voice.ts';
import type { RunnerParts } from '../runner/parts.ts';
import type { Mirror } from '../workspace/mirror.ts';
import { attempt, type ReplayOptions } from './attempt.ts';
import { type Examination, Judge } from './judge.ts';
import { borrowObjects, copyPast } from './mirrors.ts';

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

/** Replays one case by itself. For several cases or arms, a `Replayer` saves installs and test runs. */
export async function replayCase(
  parts: RunnerParts,
  source: Source,
  replayed: ReplayCase,
  arm: Arm,
  options: ReplayOptions,
): Promise<ReplayResult> {
  await using replayer = new Replayer(parts, source);
  return await replayer.replay(replayed, arm, options);
}

/**
 * Replays one repository's cases, one at a time; oldest first needs the fewest installs. A repository has one replayer
 * at a time, since its scratch space has a fixed name, by which the next one clears away what a crash left.
 */
export class Replayer implements AsyncDisposable {
  readonly #parts: RunnerParts;
  readonly #source: Mirror;
  readonly #id: string;
  readonly #judgeId: string;
  readonly #examined = new Map<string, Examination>();
  /** Every snapshot was made from this commit or an ancestor of it. */
  #installedUpTo: string | null = null;

  constructor(parts: RunnerParts, { repositoryId, mirror }: Source) {
    this.#parts = parts;
    this.#source = mirror;
    this.#id = REPLAY_PREFIX + repositoryId;
    this.#judgeId = `${this.#id}-judge`;
  }

  /** Rejects only for a bug or an outage of git, the sandbox or the database. */
  async replay(replayed: ReplayCase, arm: Arm, options: ReplayOptions): Promise<ReplayResult> {
    const { mirrors, sandbox, store, services } = this.#parts;
    const { signal } = options;
    await this.#clear();
    await using held = new AsyncDisposableStack();
    held.defer(() => this.#clear());
    for (const id of [this.#id, this.#judgeId]) held.use(mirrors.hold(id));

    let spent = NOTHING;
    try {
      await this.#keepSnapshotsBefore(replayed.base);
      const mirror = mirrors.of(this.#judgeId);
      await borrowObjects(this.#source, [replayed.base, replayed.fix], mirror);
      const judge = new Judge(replayed, {
        repositoryId: this.#id,
        mirror,
        sandbox,
        baselines: store.baselines,
        signal,
      });
      const examination = await this.#examine(replayed, judge);
      if (!examination.ok) {
        const reason = redact(describeShortfall(examination.shortfall), services.secrets);
        return { ...NOTHING, status: 'invalid', reason };
      }

      const past = mirrors.of(this.#id);
      await copyPast(this.#source, replayed.base, past);
      const progress = await attempt(this.#parts, this.#id, replayed, arm, options);
      const { state } = progress.task;
      const { usd, tokens, minutes } = progress.bill;
      spent = { ...NOTHING, usd, tokens, minutes };
      if (!state.delivery || !state.commit) {
        return { ...spent, status: statusOf(state), reason: redact(whyUndelivered(progress), services.secrets) };
      }

      const shortfall = await judge.assess(
        await past.trees.patch(replayed.base, state.commit.tree),
        examination.hidden,
      );
      const proven = state.candidate?.evidence?.proof.status === 'proven';
      const reason = shortfall && redact(describeShortfall(shortfall), services.secrets);
      return { ...spent, status: 'judged', solved: !shortfall, proven, reason };
    } catch (error) {
      if (!signal.aborted) throw error;
      return { ...spent, status: 'interrupted', reason: CUT_SHORT.interrupted };
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#clear();
    await this.#parts.sandbox.forget(this.#id);
  }

  async #examine(replayed: ReplayCase, judge: Judge): Promise<Examination> {
    const key = JSON.stringify([replayed.base, replayed.fix, replayed.settings]);
    const examination = this.#examined.get(key) ?? (await judge.examine());
    this.#examined.set(key, examination);
    return examination;
  }

  /** A snapshot holds the files and the build of the commit that it was made from, which must lie in the case's past. */
  async #keepSnapshotsBefore(base: string): Promise<void> {
    const isPast = this.#installedUpTo !== null && (await this.#source.history.contains(base, this.#installedUpTo));
    if (!isPast) await this.#parts.sandbox.forget(this.#id);
    this.#installedUpTo = base;
  }

  async #clear(): Promise<void> {
    const { store, mirrors } = this.#parts;
    await store.repositories.purge(this.#id);
    for (const id of [this.#id, this.#judgeId]) await mirrors.forget(id);
  }
}

/** A task that asks a question or spends its own budget has failed, since nobody is there to help it on. */
function statusOf({ status, stop }: State): ReplayResult['status'] {
  if (isActive(status)) return 'interrupted';
  if (stop?.cause === 'budget' && stop.overrun.scope === 'installation') return 'capped';
  return stop?.cause === 'errored' || stop?.cause === 'time' ? 'errored' : 'judged';
}

function whyUndelivered(progress: Progress): string {
  const { state } = progress.task;
  const status = statusOf(state);
  if (status === 'interrupted' || status === 'capped') return CUT_SHORT[status];
  if (!state.stop) return describeShortfall({ type: 'no-change' });
  const { headline, detail } = describeStop(progress, state.stop, RERUN_VOICE);
  return paragraphs(headline, status === 'errored' && detail);
}
