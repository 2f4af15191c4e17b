import pLimit from 'p-limit';
import { retryWhileDbDown } from '../../store/outage.ts';
import type { Lease, StoredTask } from '../../store/tasks.ts';
import { apply, type Event } from '../pipeline/apply.ts';
import { summarise } from '../pipeline/progress.ts';
import type { Cancellation } from '../task/stop.ts';
import type { Progress, Task } from '../task/task.ts';
import { budgetsOf, nearlySpent } from './budget.ts';
import { patchesFor } from './checkpoints.ts';
import type { RunnerDeps } from './deps.ts';
import { LeaseLost } from './interruption.ts';
import type { SaveNotes } from './stage.ts';
import { TranscriptWriter } from './transcript.ts';

export async function progressOf(task: Task, { store, dailyLimits, features }: RunnerDeps): Promise<Progress> {
  const notices = await Promise.all(features.map((feature) => feature.notices?.(task) ?? []));
  return {
    task,
    ...summarise(task.state),
    bill: await store.ledger.bill(task.id),
    warnings: nearlySpent(await budgetsOf(task, store.ledger, dailyLimits)),
    notices: notices.flat(),
    pullRequestNotes: features.flatMap((feature) => feature.pullRequestNote?.(task.state) ?? []),
  };
}

/** A task under lease. Every event that it records is one checkpoint. It waits for a lost database until `signal` aborts. */
export class LeasedTask {
  readonly lease: Lease;
  readonly transcript: TranscriptWriter;
  task: StoredTask;
  readonly #parts: RunnerDeps;
  readonly #signal: AbortSignal;
  /** Stages run in parallel, so their events are saved one at a time. */
  readonly #inTurn = pLimit(1);

  constructor(task: StoredTask, lease: Lease, parts: RunnerDeps, signal: AbortSignal) {
    this.task = task;
    this.lease = lease;
    this.transcript = new TranscriptWriter(task.id, parts, signal);
    this.#parts = parts;
    this.#signal = signal;
  }

  record(event: Event): Promise<void> {
    return this.#inTurn(() => this.#save(event));
  }

  readonly saveNotes: SaveNotes = (update) =>
    this.#inTurn(() => this.#save({ type: 'notes', notes: update(this.task.state) }));

  /** Null when the lease is lost. */
  poll(): Promise<{ cancellation: Cancellation | null } | null> {
    return retryWhileDbDown(this.#signal, () => this.#parts.store.tasks.poll(this.lease));
  }

  /** Throws unless this worker may still publish. */
  async confirm(): Promise<void> {
    if (!(await this.poll())) throw new LeaseLost();
  }

  /** A lease that is kept is taken for a crash. */
  async release(): Promise<void> {
    await this.transcript.idle();
    await retryWhileDbDown(this.#signal, () => this.#parts.store.tasks.release(this.lease));
  }

  async #save(event: Event): Promise<void> {
    const { store, mirrors } = this.#parts;
    const state = apply(this.task.state, event);
    if (state === this.task.state) return;
    const task = { ...this.task, state };
    const patches = await patchesFor(mirrors.of(task.repositoryId), this.task.state, state);
    const stage = event.type === 'outcome' ? event.stage : null;
    const events = [{ stage, type: event.type, data: event }];
    for (const { tree, patch } of patches) {
      if (stage && patch.length > 0)
        this.transcript.note(stage, { type: 'diff', tree, patch: new TextDecoder().decode(patch) });
    }
    // Whoever sees a stage's outcome must find its whole transcript.
    await this.transcript.idle();
    const checkpoint = { task, patches, events, follows: task.revision };
    const revision = await retryWhileDbDown(this.#signal, () =>
      store.transaction(({ tasks }) => tasks.save(this.lease, checkpoint)),
    );
    if (revision === null) throw new LeaseLost();
    this.task = { ...task, revision, isReported: false };
  }
}
