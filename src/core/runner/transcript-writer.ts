import { clip } from '../../agent/clip.ts';
import { redact } from '../../lib/redact.ts';
import { retryWhileDbDown } from '../../store/outage.ts';
import type { NewEntry } from '../../store/transcripts.ts';
import type { TranscriptEntry } from '../task/transcript.ts';
import type { RunnerDeps } from './deps.ts';

const MAX_TEXT_CHARS = 200_000;
const MAX_BATCH = 100;

/** Writes one task's transcript behind the work, in order. An entry that cannot be stored never costs a stage. */
export class TranscriptWriter {
  readonly #taskId: string;
  readonly #parts: RunnerDeps;
  readonly #signal: AbortSignal;
  readonly #unwritten: NewEntry[] = [];
  #writing: Promise<void> = Promise.resolve();

  constructor(taskId: string, parts: RunnerDeps, signal: AbortSignal) {
    this.#taskId = taskId;
    this.#parts = parts;
    this.#signal = signal;
  }

  note(stage: string, entry: TranscriptEntry): void {
    if (!this.#parts.keepsTranscripts) return;
    this.#unwritten.push({ stage, at: new Date(), entry: this.#masked(entry) });
    this.#writing = this.#writing.then(() => this.#write());
  }

  /** Settles once all that was noted is stored or given up. */
  idle(): Promise<void> {
    return this.#writing;
  }

  async #write(): Promise<void> {
    const { store, log } = this.#parts;
    const batch = this.#unwritten.splice(0, MAX_BATCH);
    if (batch.length === 0) return;
    await retryWhileDbDown(this.#signal, () => store.transcripts.add(this.#taskId, batch)).catch((error: unknown) =>
      log.warn({ err: error, task: this.#taskId }, 'Part of a transcript was not stored'),
    );
  }

  #masked(entry: TranscriptEntry): TranscriptEntry {
    const mask = (_: string, value: unknown): unknown =>
      typeof value === 'string'
        ? clip(redact(value, this.#parts.secrets), MAX_TEXT_CHARS, 'It was too long to keep.')
        : value;
    return JSON.parse(JSON.stringify(entry, mask));
  }
}
