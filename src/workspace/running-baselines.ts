import { setTimeout as sleep } from 'node:timers/promises';
import type { Baseline } from '../core/task/test-run.ts';
import { InstallError } from './install-error.ts';

export interface RunningBaseline {
  result(): Promise<Baseline>;
  /** Whether the tests are still running this long after they began. The install does not count. */
  outlasts(seconds: number): Promise<boolean>;
}

/** Calls `onTestsBegin` once the install is over. */
type Work = (onTestsBegin: () => void) => Promise<Baseline>;

interface Run {
  readonly result: Promise<Baseline>;
  readonly ended: Promise<false>;
  readonly testsBeganAt: Promise<number>;
}

/** The baselines that one task is running, so that a stage waits for such a run and does not start another. */
export class RunningBaselines {
  readonly #runs = new Map<string, Run>();

  /** Starts the work, unless it is running under this key. */
  join(key: string, work: Work): RunningBaseline {
    const run = this.#runs.get(key) ?? this.#start(key, work);
    return {
      result: () => run.result.finally(() => this.#forget(key, run)),
      async outlasts(seconds: number): Promise<boolean> {
        const beganAt = await Promise.race([run.ended, run.testsBeganAt]);
        if (beganAt === false) return false;
        const left = Math.max(0, beganAt + seconds * 1000 - performance.now());
        return Promise.race([run.ended, sleep(left, true, { ref: false })]);
      },
    };
  }

  /** Resolves once every run has ended and closed its sandbox, and forgets what they found. */
  async clear(): Promise<void> {
    await Promise.all(Array.from(this.#runs.values(), ({ ended }) => ended));
    this.#runs.clear();
  }

  #start(key: string, work: Work): Run {
    const began = Promise.withResolvers<number>();
    const result = work(() => began.resolve(performance.now()));
    const end = (error?: unknown): false => {
      // No cache holds a failed install, so it is kept until a stage has asked for the result.
      if (!(error instanceof InstallError)) this.#forget(key, run);
      return false;
    };
    const run = { result, ended: result.then(() => end(), end), testsBeganAt: began.promise };
    this.#runs.set(key, run);
    return run;
  }

  #forget(key: string, run: Run): void {
    if (this.#runs.get(key) === run) this.#runs.delete(key);
  }
}
