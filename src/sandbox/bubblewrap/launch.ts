import { spawn } from 'node:child_process';
import { readdir, stat } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import { killIfAlive, type Launched } from '../supervise.ts';

const INFO_FD = 4;
const Info = z.object({ 'child-pid': z.int().min(2) });

/**
 * A shell is process 1. When it ends the kernel kills the rest of the namespace, and only then does bubblewrap exit.
 * (bubblewrap's own process 1 outlives it for a moment.) The `exit` keeps the shell from replacing itself.
 */
const INIT = ['/bin/sh', '-c', '"$@"; exit $?', 'init'];

export function launchBubblewrap(bwrap: string, options: readonly string[], argv: readonly string[]): Launched {
  const lifetime = ['--as-pid-1', '--die-with-parent', '--new-session', '--info-fd', String(INFO_FD)];
  const child = spawn(bwrap, [...lifetime, ...options, '--', ...INIT, ...argv], {
    // --clearenv would leave this process's environment to be read from /proc.
    env: {},
    cwd: '/',
    // A Ctrl-C is for Redgreen to act on; reaching bubblewrap, it would look like a failed command.
    detached: true,
    stdio: ['pipe', 'pipe', 'pipe', 'pipe', 'pipe'],
  });
  const initPid = readInitPid(child.stdio?.[INFO_FD]);

  // Killing bubblewrap itself while it starts leaves its child alive.
  const kill = (): void => {
    void initPid.then((pid) => {
      if (child.exitCode !== null || child.signalCode !== null) return;
      if (pid === null) child.kill('SIGKILL');
      else killIfAlive(pid);
    });
  };
  return { child, kill, countProcesses: () => initPid.then((pid) => (pid === null ? 0 : countThreads(pid))) };
}

/** From the sandbox's own /proc. A `task` folder has a link for each thread, besides the two that every folder has. */
async function countThreads(initPid: number): Promise<number> {
  const proc = `/proc/${initPid}/root/proc`;
  const pids = (await readdir(proc)).filter((name) => /^\d+$/.test(name));
  const threadsOf = (pid: string): Promise<number> =>
    stat(`${proc}/${pid}/task`).then(
      ({ nlink }) => nlink - 2,
      () => 1,
    );
  return (await Promise.all(pids.map(threadsOf))).reduce((sum, threads) => sum + threads, 0);
}

/** Null when bubblewrap failed before it made the sandbox. */
async function readInitPid(info: unknown): Promise<number | null> {
  if (!(info instanceof Readable)) return null;
  return Info.safeParse(await json(info).catch(() => null)).data?.['child-pid'] ?? null;
}
