import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { finished, type Writable } from 'node:stream';
import { turnToSpawn } from '../lib/turn-to-spawn.ts';
import { CappedOutput } from './capped-output.ts';
import { STARTED_FD } from './command.ts';
import type { Limits } from './limits.ts';
import type { Command, CommandResult } from './types.ts';
import { Watchdog } from './watchdog.ts';

export const DEFAULT_OUTPUT_BYTES = 1024 * 1024;
/** A longer delay would make the timer fire at once. */
export const MAX_TIMEOUT_MS = 2 ** 31 - 1;
/** How long to read on after the exit, should a process that left an unisolated command's group hold a pipe. */
const DRAIN_MS = 1000;

export interface Launched {
  /** Spawned with pipes on the three standard streams and on `STARTED_FD`. */
  readonly child: ChildProcess;
  /** Ends the whole process tree. */
  kill(): void;
  /** With threads. Asked only once the command has started. */
  countProcesses?(): Promise<number>;
}

/** Feeds, reads and times one process tree, and settles only once it has ended. */
export async function supervise(
  launch: () => Launched,
  command: Command,
  limits: Limits,
  signal: AbortSignal,
): Promise<CommandResult> {
  await turnToSpawn();
  signal.throwIfAborted();
  const { child, kill, countProcesses } = launch();
  const watchdog = new Watchdog(limits);
  const limit = command.maxOutputBytes ?? DEFAULT_OUTPUT_BYTES;
  const stdout = new CappedOutput(limit);
  const stderr = new CappedOutput(limit);
  const brokenInput = new AbortController();
  const stop = AbortSignal.any([signal, brokenInput.signal]);
  let started = false;
  let timedOut = false;

  child.stdout?.on('data', (chunk: Buffer) => stdout.add(chunk));
  if (command.onOutput) child.stdout?.on('data', command.onOutput);
  child.stderr?.on('data', (chunk: Buffer) => stderr.add(chunk));
  for (const pipe of [child.stdout, child.stderr]) pipe?.on('data', (chunk: Buffer) => watchdog.notePrinted(chunk));
  child.stdio?.[STARTED_FD]?.once('data', () => {
    started = true;
    if (countProcesses) void watchdog.watchProcesses(countProcesses);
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
  stop.addEventListener('abort', kill);
  watchdog.signal.addEventListener('abort', kill);
  if (child.stdin) feed(child.stdin, command.stdin, brokenInput);

  try {
    await once(child, 'close');
  } finally {
    clearTimeout(timer);
    watchdog.stop();
    watchdog.signal.removeEventListener('abort', kill);
    stop.removeEventListener('abort', kill);
  }
  stop.throwIfAborted();
  if (!started && !timedOut) throw new Error(`The sandbox did not start: ${stderr.toBuffer().toString().trim()}`);
  return watchdog.explain({
    exitCode: timedOut ? null : exitCodeOf(child),
    stdout: stdout.toBuffer(),
    stderr: stderr.toBuffer(),
    truncated: stdout.truncated || stderr.truncated,
    refusedHosts: [],
  });
}

export function feed(pipe: Writable, input: Command['stdin'], brokenInput: AbortController): void {
  // A command is free to exit without reading its input.
  pipe.on('error', () => {});
  if (input === undefined || typeof input === 'string' || ArrayBuffer.isView(input)) {
    pipe.end(input);
    return;
  }
  // Input that breaks off must not pass for input that ended.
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
