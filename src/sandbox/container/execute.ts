import { once } from 'node:events';
import type Docker from 'dockerode';
import { CappedOutput } from '../capped-output.ts';
import type { Limits } from '../limits.ts';
import { DEFAULT_OUTPUT_BYTES, feed, MAX_TIMEOUT_MS } from '../supervise.ts';
import type { Command, CommandResult } from '../types.ts';
import { Watchdog } from '../watchdog.ts';
import type { Daemon } from './daemon.ts';

/** Runs one command in a container of its own, and settles only once that is removed. */
export async function execute(
  daemon: Daemon,
  options: Docker.ContainerCreateOptions,
  command: Command,
  limits: Limits,
  signal: AbortSignal,
): Promise<CommandResult> {
  signal.throwIfAborted();
  const limit = command.maxOutputBytes ?? DEFAULT_OUTPUT_BYTES;
  const [stdout, stderr] = [new CappedOutput(limit), new CappedOutput(limit)];
  const watchdog = new Watchdog(limits);
  const into =
    (output: CappedOutput, listener?: Command['onOutput']) =>
    (chunk: Buffer): void => {
      output.add(chunk);
      listener?.(chunk);
      watchdog.notePrinted(chunk);
    };
  const running = await daemon.start(options, { stdout: into(stdout, command.onOutput), stderr: into(stderr) });
  void watchdog.watchProcesses(running.countProcesses);
  const [brokenInput, expired] = [new AbortController(), new AbortController()];
  const stop = AbortSignal.any([signal, brokenInput.signal]);
  const cut = AbortSignal.any([stop, expired.signal, watchdog.signal]);
  const timer = setTimeout(() => expired.abort(), Math.min(command.timeoutMs, MAX_TIMEOUT_MS));
  try {
    stop.throwIfAborted();
    feed(running.stdin, command.stdin, brokenInput);
    const exitCode = cut.aborted ? null : await Promise.race([running.exited(), once(cut, 'abort').then(() => null)]);
    stop.throwIfAborted();
    return watchdog.explain({
      exitCode,
      stdout: stdout.toBuffer(),
      stderr: stderr.toBuffer(),
      truncated: stdout.truncated || stderr.truncated,
      refusedHosts: [],
    });
  } finally {
    clearTimeout(timer);
    watchdog.stop();
    expired.abort();
    await running.remove();
  }
}
