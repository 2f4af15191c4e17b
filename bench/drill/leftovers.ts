import { globSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';

export interface LeftoverProcess {
  readonly pid: number;
  readonly command: string;
}

/**
 * The processes that work in the folder, or have a part of it mounted, as one in a sandbox has. An orphan
 * has a new parent, so descent would not find it.
 */
export function processesIn(dir: string): LeftoverProcess[] {
  const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name));
  return pids.flatMap((pid) => {
    try {
      const command = readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ').trim();
      const isInside = `${readlinkSync(`/proc/${pid}/cwd`)}/`.startsWith(`${dir}/`);
      const isSandboxed = readFileSync(`/proc/${pid}/mountinfo`, 'utf8').includes(`${dir}/`);
      return isInside || isSandboxed ? [{ pid: Number(pid), command }] : [];
    } catch {
      // It has just ended, or is another user's.
      return [];
    }
  });
}

/** What an idle worker must not have: a sandbox, or the sandbox folder of an earlier process. Snapshots are a cache. */
export function checkoutsIn(dataDir: string): string[] {
  const boxes = join(dataDir, 'sandbox', 'boxes');
  const leases = globSync('*.lock', { cwd: boxes }).map((name) => join(boxes, name.replace(/\.lock$/, '')));
  const volumes = globSync('*/*/files', { cwd: boxes }).map((name) => join(boxes, name));
  return [...(leases.length > 1 ? leases : []), ...volumes];
}
