import { summarise } from '../pipeline/progress.ts';
import type { Host } from '../task/host.ts';
import type { Progress, Task } from '../task/task.ts';
import { budgetsOf, nearlySpent } from './budget.ts';
import type { RunnerDeps } from './deps.ts';
import type { LeasedTask } from './leased-task.ts';

/** Reports a task's progress to its host, one report at a time and no more often than the host allows. */
export class Reporter {
  readonly #leased: LeasedTask;
  readonly #host: Host;
  readonly #deps: RunnerDeps;
  #inFlight: Promise<void> | null = null;
  #shown = { at: Number.NEGATIVE_INFINITY, what: '' };

  constructor(leased: LeasedTask, host: Host, deps: RunnerDeps) {
    this.#leased = leased;
    this.#host = host;
    this.#deps = deps;
  }

  /** Starts a report in the background. It never delays the task, and a failure is only logged. */
  reportSoon(): void {
    if (this.#inFlight || performance.now() - this.#shown.at < this.#host.reportEveryMs) return;
    this.#inFlight = this.#report()
      .catch((error: unknown) =>
        this.#deps.log.warn({ err: error, task: this.#leased.task.id }, 'Progress could not be shown'),
      )
      .finally(() => {
        this.#inFlight = null;
      });
  }

  async idle(): Promise<void> {
    await this.#inFlight;
  }

  /** Sends the final report, which must not be lost: a failure throws, so that the next run sends it. */
  async finish(): Promise<void> {
    await this.idle();
    const { task } = this.#leased;
    if (task.isReported) return;
    await this.#leased.confirm();
    await this.#host.report(await progressOf(task, this.#deps));
    await this.#deps.store.tasks.markReported(task.id, task.revision);
  }

  async #report(): Promise<void> {
    const { task } = this.#leased;
    if (task.state.status !== 'running') return;
    const progress = await progressOf(task, this.#deps);
    const what = `${task.revision} ${progress.warnings.length}`;
    if (what === this.#shown.what) return;
    this.#shown = { at: performance.now(), what };
    await this.#leased.confirm();
    await this.#host.report(progress);
  }
}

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
