import { RunningBaselines } from '../../workspace/running-baselines.ts';
import type { Stage } from '../task/routes.ts';
import type { TranscriptEntry } from '../task/transcript.ts';
import type { TranscriptWriter } from './transcript.ts';

/** The work of one run of a task that outlives a stage: `prepare`'s head start, and a baseline that is left running. */
export class Background implements AsyncDisposable {
  readonly runningBaselines = new RunningBaselines();
  readonly #transcript: TranscriptWriter;
  readonly #taskSignal: AbortSignal;
  #controller = new AbortController();
  #headStart: Promise<void> | null = null;
  readonly #begun = new Set<Stage>();
  /** A transcript is read from a stage's beginning, so what a head start records is held until then. */
  readonly #held = new Map<Stage, TranscriptEntry[]>();

  constructor(transcript: TranscriptWriter, taskSignal: AbortSignal) {
    this.#transcript = transcript;
    this.#taskSignal = taskSignal;
  }

  /** Aborts with the task's signal, or at the next `stop`. */
  get signal(): AbortSignal {
    return AbortSignal.any([this.#taskSignal, this.#controller.signal]);
  }

  /** Does nothing if work has been started since the last `stop`. The work must not reject. */
  startOnce(work: (signal: AbortSignal) => Promise<void>): void {
    this.#headStart ??= work(this.signal);
  }

  /** Aborts all work, and waits until the baselines have closed their sandboxes. */
  async stop(): Promise<void> {
    this.#controller.abort();
    this.#controller = new AbortController();
    await this.#headStart;
    this.#headStart = null;
    await this.runningBaselines.clear();
  }

  noteBeginning(stage: Stage): void {
    this.#begun.add(stage);
    for (const entry of [{ type: 'began' } as const, ...(this.#held.get(stage) ?? [])]) this.note(stage, entry);
    this.#held.delete(stage);
  }

  note(stage: Stage, entry: TranscriptEntry): void {
    if (this.#begun.has(stage)) this.#transcript.note(stage, entry);
    else this.#held.set(stage, [...(this.#held.get(stage) ?? []), entry]);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.stop();
  }
}
