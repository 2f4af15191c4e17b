import type { Host } from '../task/host.ts';
import type { RunnerDeps } from './deps.ts';
import { type LeasedTask, progressOf } from './leased-task.ts';

/** Keeps a host's picture of a task fresh, with one report at a time and no more of them than the host wants. */
export class Reporter {
  readonly #leased: LeasedTask;
  readonly #host: Host;
  readonly #parts: RunnerDeps;
  #underWay: Promise<void> | null = null;
  #shown = { at: Number.NEGATIVE_INFINITY, what: '' };

  constructor(leased: LeasedTask, host: Host, parts: RunnerDeps) {
    this.#leased = leased;
    this.#host = host;
    this.#parts = parts;
  }

  /** Progress is a courtesy: it never holds up the task, and a failure to show it is only logged. */
  nudge(): void {
    if (this.#underWay || performance.now() - this.#shown.at < this.#host.reportEveryMs) return;
    this.#underWay = this.#report()
      .catch((error: unknown) =>
        this.#parts.log.warn({ err: error, task: this.#leased.task.id }, 'Progress could not be shown'),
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
    const { task } = this.#leased;
    if (task.isReported) return;
    await this.#leased.confirm();
    await this.#host.report(await progressOf(task, this.#parts));
    await this.#parts.store.tasks.markReported(task.id, task.revision);
  }

  async #report(): Promise<void> {
    const { task } = this.#leased;
    if (task.state.status !== 'running') return;
    const progress = await progressOf(task, this.#parts);
    const what = `${task.revision} ${progress.warnings.length}`;
    if (what === this.#shown.what) return;
    this.#shown = { at: performance.now(), what };
    await this.#leased.confirm();
    await this.#host.report(progress);
  }
}
