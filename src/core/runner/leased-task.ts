import pLimit from 'p-limit';
import { retryWhileDbDown } from '../../store/outage.ts';
import type { Lease, StoredTask } from '../../store/tasks.ts';
import { apply, type Event } from '../pipeline/apply.ts';
import type { Cancellation } from '../task/stop.ts';
import { patchesFor } from './checkpoints.ts';
import type { RunnerDeps } from './deps.ts';
import { LeaseLost } from './interruption.ts';
import type { SaveNotes } from './stage.ts';
import { TranscriptWriter } from './transcript.ts';

/** A task that this worker has leased. Each recorded event is one checkpoint.
 * While the database is down, it retries until `signal` aborts. */
export class LeasedTask {
  readonly lease: Lease;
  readonly transcript: TranscriptWriter;
  task: StoredTask;
  readonly #deps: RunnerDeps;
  readonly #signal: AbortSignal;
  /** Stages run in parallel, so their events are saved one at a time. */
  readonly #oneAtATime = pLimit(1);

  constructor(task: StoredTask, lease: Lease, deps: RunnerDeps, signal: AbortSignal) {
    this.task = task;
    this.lease = lease;
    this.transcript = new TranscriptWriter(task.id, deps, signal);
    this.#deps = deps;
    this.#signal = signal;
  }

  record(event: Event): Promise<void> {
    return this.#oneAtATime(() => this.#save(event));
  }

  readonly saveNotes: SaveNotes = (update) =>
    this.#oneAtATime(() => this.#save({ type: 'notes', notes: update(this.task.state) }));

  /** Checks for a cancellation request. Returns null if the lease is lost. */
  poll(): Promise<{ cancellation: Cancellation | null } | null> {
    return retryWhileDbDown(this.#signal, () => this.#deps.store.tasks.poll(this.lease));
  }

  /** Throws unless this worker may still publish. */
  async confirm(): Promise<void> {
    if (!(await this.poll())) throw new LeaseLost();
  }

  /** Releases the lease. A lease that is never released counts as a crash. */
  async release(): Promise<void> {
    await this.transcript.idle();
    await retryWhileDbDown(this.#signal, () => this.#deps.store.tasks.release(this.lease));
  }

  async #save(event: Event): Promise<void> {
    const { store, mirrors } = this.#deps;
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
    // Flush the transcript first, so that anyone who sees a stage's outcome also finds its whole transcript.
    await this.transcript.idle();
    const checkpoint = { task, patches, events, follows: task.revision };
    const revision = await retryWhileDbDown(this.#signal, () =>
      store.transaction(({ tasks }) => tasks.save(this.lease, checkpoint)),
    );
    if (revision === null) throw new LeaseLost();
    this.task = { ...task, revision, isReported: false };
  }
}
