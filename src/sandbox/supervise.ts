import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { finished, type Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { turnToSpawn } from '../lib/turn-to-spawn.ts';
import { CappedOutput } from './capped-output.ts';
import { STARTED_FD } from './command.ts';
import { gigabytes, KILLED, type Limits } from './limits.ts';
import type { Command, CommandResult } from './types.ts';

const DEFAULT_OUTPUT_BYTES = 1024 * 1024;
const COUNT_INTERVAL_MS = 1000;
/** The longest delay that `setTimeout` accepts. With a longer one it fires at once. */
export const MAX_TIMEOUT_MS = 2 ** 31 - 1;
/** How long to keep reading after the exit. Without isolation, a process that left the group may hold a pipe open. */
const DRAIN_MS = 1000;

export interface Launched {
  /** Spawned with pipes on the three standard streams and on `STARTED_FD`. */
  readonly child: ChildProcess;
  /** Kills the whole process tree. */
  kill(): void;
  /** Includes threads. It is called only after the command has started. */
  countProcesses?(): Promise<number>;
}

/** Runs one process tree under its limits, and settles only after all of it has ended. */
export async function supervise(
  launch: () => Launched,
  command: Command,
  limits: Limits,
  signal: AbortSignal,
): Promise<CommandResult> {
  await turnToSpawn();
  signal.throwIfAborted();
  const { child, kill, countProcesses } = launch();
  const monitor = new CommandMonitor(command, limits);
  const brokenInput = new AbortController();
  const cancelled = AbortSignal.any([signal, brokenInput.signal]);
  let started = false;
  let timedOut = false;

  child.stdout?.on('data', (chunk: Buffer) => monitor.add('stdout', chunk));
  child.stderr?.on('data', (chunk: Buffer) => monitor.add('stderr', chunk));
  child.stdio?.[STARTED_FD]?.once('data', () => {
    started = true;
    if (countProcesses) void monitor.watchProcesses(countProcesses);
  });
  const expire = (): void => {
    timedOut = true;
    kill();
  };
  let timer = setTimeout(expire, Math.min(command.timeoutMs, MAX_TIMEOUT_MS));
  child.once('exit', () => {
    clearTimeout(timer);
    timer = setTimeout(() => setImmediate(closePipes, child), DRAIN_MS);
  });
  cancelled.addEventListener('abort', kill);
  monitor.signal.addEventListener('abort', kill);
  if (child.stdin) writeInput(child.stdin, command.stdin, brokenInput);

  try {
    await once(child, 'close');
  } finally {
    clearTimeout(timer);
    monitor.stop();
    monitor.signal.removeEventListener('abort', kill);
    cancelled.removeEventListener('abort', kill);
  }
  cancelled.throwIfAborted();
  const result = monitor.result(timedOut ? null : exitCodeOf(child));
  if (!started && !timedOut) throw new Error(`The sandbox did not start: ${result.stderr.toString().trim()}`);
  return result;
}

export function writeInput(pipe: Writable, input: Command['stdin'], brokenInput: AbortController): void {
  // Ignore write errors, because a command may exit without reading its input.
  pipe.on('error', () => {});
  if (input === undefined || typeof input === 'string' || ArrayBuffer.isView(input)) {
    pipe.end(input);
    return;
  }
  // Abort if the input fails, so that the command does not mistake the failure for the end of its input.
  finished(input, { writable: false }, (error) => error && brokenInput.abort(error));
  input.pipe(pipe);
}

function closePipes(child: ChildProcess): void {
  for (const pipe of child.stdio) pipe?.destroy();
}

function exitCodeOf({ exitCode, signalCode }: ChildProcess): number | null {
  return signalCode ? 128 + constants.signals[signalCode] : exitCode;
}

/** A negative `pid` names a process group. */
export function killIfAlive(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has ended by itself.
  }
}

/** Collects one command's output, and signals when it prints or forks too much. The caller must then kill it. */
export class CommandMonitor {
  readonly #command: Command;
  readonly #limits: Limits;
  readonly #stdout: CappedOutput;
  readonly #stderr: CappedOutput;
  readonly #exceeded = new AbortController();
  readonly #stopped = new AbortController();
  #printedBytes = 0;
  /** Aborts when a limit is exceeded. */
  readonly signal: AbortSignal = this.#exceeded.signal;

  constructor(command: Command, limits: Limits) {
    this.#command = command;
    this.#limits = limits;
    this.#stdout = new CappedOutput(command.maxOutputBytes ?? DEFAULT_OUTPUT_BYTES);
    this.#stderr = new CappedOutput(command.maxOutputBytes ?? DEFAULT_OUTPUT_BYTES);
  }

  add(stream: 'stdout' | 'stderr', chunk: Buffer): void {
    const { outputBytes } = this.#limits;
    (stream === 'stdout' ? this.#stdout : this.#stderr).add(chunk);
    if (stream === 'stdout') this.#command.onOutput?.(chunk);
    this.#printedBytes += chunk.length;
    if (this.#printedBytes > outputBytes) this.#exceeded.abort(`${gigabytes(outputBytes)} GB of output.`);
  }

  /** Counts until `stop`. A count fails when the command has just ended, and is then ignored. */
  async watchProcesses(count: () => Promise<number>): Promise<void> {
    const { processes } = this.#limits;
    while (await sleep(COUNT_INTERVAL_MS, true, { signal: this.#stopped.signal }).catch(() => false)) {
      if ((await count().catch(() => 0)) > processes) {
        this.#exceeded.abort(`${processes} processes and threads. The operator can raise AGENT_BOX_PROCESSES.`);
      }
    }
  }

  stop(): void {
    this.#stopped.abort();
  }

  /** If a limit was exceeded, the result names it on standard error. */
  result(exitCode: number | null): CommandResult {
    const [stdout, stderr] = [this.#stdout.toBuffer(), this.#stderr.toBuffer()];
    const output = { stdout, stderr, truncated: this.#stdout.truncated || this.#stderr.truncated, refusedHosts: [] };
    if (!this.signal.aborted) return { ...output, exitCode };
    const reason = Buffer.from(`\nsandbox: the command was ended at the limit of ${this.signal.reason}\n`);
    return { ...output, exitCode: KILLED, stderr: Buffer.concat([stderr, reason]) };
  }
}
