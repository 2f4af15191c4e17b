import { once } from 'node:events';
import type Docker from 'dockerode';
import type { Command, CommandResult } from '../../domain/sandbox.ts';
import { CappedOutput } from '../capped-output.ts';
import { DEFAULT_OUTPUT_BYTES, feed, MAX_TIMEOUT_MS } from '../supervise.ts';
import type { Daemon } from './daemon.ts';

/** Runs one command in a container of its own, and settles only once that is removed. */
export async function execute(
  daemon: Daemon,
  options: Docker.ContainerCreateOptions,
  command: Command,
  signal: AbortSignal,
): Promise<CommandResult> {
  signal.throwIfAborted();
  const limit = command.maxOutputBytes ?? DEFAULT_OUTPUT_BYTES;
  const [stdout, stderr] = [new CappedOutput(limit), new CappedOutput(limit)];
  const running = await daemon.start(options, {
    stdout: (chunk) => stdout.add(chunk),
    stderr: (chunk) => stderr.add(chunk),
  });
  const [brokenInput, expired] = [new AbortController(), new AbortController()];
  const stop = AbortSignal.any([signal, brokenInput.signal]);
  const cut = AbortSignal.any([stop, expired.signal]);
  const timer = setTimeout(() => expired.abort(), Math.min(command.timeoutMs, MAX_TIMEOUT_MS));
  try {
    stop.throwIfAborted();
    feed(running.stdin, command.stdin, brokenInput);
    const exitCode = await Promise.race([running.exited(), once(cut, 'abort').then(() => null)]);
    stop.throwIfAborted();
    return {
      exitCode,
      stdout: stdout.toBuffer(),
      stderr: stderr.toBuffer(),
      truncated: stdout.truncated || stderr.truncated,
      refusedHosts: [],
    };
  } finally {
    clearTimeout(timer);
    expired.abort();
    await running.remove();
  }
}
