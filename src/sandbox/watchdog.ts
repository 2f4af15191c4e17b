import { setTimeout as sleep } from 'node:timers/promises';
import { gigabytes, KILLED, type Limits } from './limits.ts';
import type { CommandResult } from './types.ts';

const COUNT_INTERVAL_MS = 1000;

/** Says when one command must be ended for printing or forking too much. Neither ends a command by itself. */
export class Watchdog {
  readonly #limits: Limits;
  readonly #overrun = new AbortController();
  readonly #ended = new AbortController();
  #printed = 0;

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  /** Aborted at a limit. */
  get signal(): AbortSignal {
    return this.#overrun.signal;
  }

  notePrinted(chunk: Buffer): void {
    const { outputBytes } = this.#limits;
    this.#printed += chunk.length;
    if (this.#printed > outputBytes) this.#overrun.abort(`${gigabytes(outputBytes)} GB of output.`);
  }

  /** Counts until `stop`. A count fails when the command has just ended, and is then passed over. */
  async watchProcesses(count: () => Promise<number>): Promise<void> {
    const { processes } = this.#limits;
    while (await sleep(COUNT_INTERVAL_MS, true, { signal: this.#ended.signal }).catch(() => false)) {
      if ((await count().catch(() => 0)) > processes) {
        this.#overrun.abort(`${processes} processes and threads. The operator can raise AGENT_BOX_PROCESSES.`);
      }
    }
  }

  stop(): void {
    this.#ended.abort();
  }

  /** The result, with the limit that ended the command if one did. */
  explain(result: CommandResult): CommandResult {
    if (!this.signal.aborted) return result;
    const reason = Buffer.from(`\nsandbox: the command was ended at the limit of ${this.signal.reason}\n`);
    return { ...result, exitCode: KILLED, stderr: Buffer.concat([result.stderr, reason]) };
  }
}
