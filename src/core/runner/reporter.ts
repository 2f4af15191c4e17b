import type { Host } from '../task/host.ts';
import type { RunnerParts } from './deps.ts';
import { type Holder, progressOf } from './leased-task.ts';

/** Keeps a host's picture of a task fresh, with one report at a time and no more of them than the host wants. */
export class Reporter {
  readonly #holder: Holder;
  readonly #host: Host;
  readonly #parts: RunnerParts;
  #underWay: Promise<void> | null = null;
  #shown = { at: Number.NEGATIVE_INFINITY, what: '' };

  constructor(holder: Holder, host: Host, parts: RunnerParts) {
    this.#holder = holder;
    this.#host = host;
    this.#parts = parts;
  }

  /** Progress is a courtesy: it never holds up the task, and a failure to show it is only logged. */
  nudge(): void {
    if (this.#underWay || performance.now() - this.#shown.at < this.#host.reportEveryMs) return;
    this.#underWay = this.#report()
      .catch((error: unknown) =>
        this.#parts.log.warn({ err: error, task: this.#holder.task.id }, 'Progress could not be shown'),
      )
      .finally(() => {
        this.#underWay = null;
      });
  }

  async idle(): Promise<void> {
    await this.#underWay;
  }

  /** Where the task has come to rest must be shown: this throws until it has been. */
  async finish(): Promise<void> {
    await this.idle();
    const { task } = this.#holder;
    if (task.isReported) return;
    await this.#holder.confirm();
    await this.#host.report(await progressOf(task, this.#parts));
    await this.#parts.store.tasks.markReported(task.id, task.revision);
  }

  async #report(): Promise<void> {
    const { task } = this.#holder;
    if (task.state.status !== 'running') return;
    const progress = await progressOf(task, this.#parts);
    const what = `${task.revision} ${progress.warnings.length}`;
    if (what === this.#shown.what) return;
    this.#shown = { at: performance.now(), what };
    await this.#holder.confirm();
    await this.#host.report(progress);
  }
}
