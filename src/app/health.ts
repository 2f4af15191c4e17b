import { statfs } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Controls } from '../store/controls.ts';
import type { Health } from '../web/ports.ts';

const DATABASE_TIMEOUT_MS = 3000;
const DATABASE_DOWN = 'The database does not answer. Work resumes when it is back.';
const DISK_FULL = 'The data folder has less free space than AGENT_MIN_FREE_GB. Free some, or lower AGENT_CACHE_GB.';
const DISK_UNREADABLE = 'The data folder cannot be read. Check that AGENT_DATA_DIR exists and is accessible.';

export interface HealthDeps {
  readonly controls: Pick<Controls, 'paused'>;
  /** Null for a process that has no data folder, which skips the disk check. */
  readonly dataDir: string | null;
  readonly minFreeBytes: number;
}

/** The returned function never rejects. Concurrent callers share one check, so that probes cannot pile up. */
export function createHealthCheck(deps: HealthDeps): () => Promise<Health> {
  let pendingCheck: Promise<Health> | null = null;
  return () => {
    pendingCheck ??= checkHealth(deps).finally(() => {
      pendingCheck = null;
    });
    return pendingCheck;
  };
}

async function checkHealth({ controls, dataDir, minFreeBytes }: HealthDeps): Promise<Health> {
  // `isPaused` is null if the database does not answer, and `disk` is null if there is no data folder.
  const [isPaused, disk] = await Promise.all([readPaused(controls), dataDir === null ? null : measureDisk(dataDir)]);
  const faults = {
    ...(isPaused === null && { database: DATABASE_DOWN }),
    ...(disk && disk.freeBytes < minFreeBytes && { disk: disk.isReadable ? DISK_FULL : DISK_UNREADABLE }),
  };
  return { isPaused, freeBytes: disk?.freeBytes ?? null, faults };
}

/** Returns whether the operator has paused all work, or null if the database fails or is too slow. */
async function readPaused(controls: HealthDeps['controls']): Promise<boolean | null> {
  const answered = new AbortController();
  try {
    const timeout = sleep(DATABASE_TIMEOUT_MS, null, { signal: answered.signal });
    return await Promise.race([controls.paused().then(Boolean), timeout]);
  } catch {
    return null;
  } finally {
    answered.abort();
  }
}

/** A folder that cannot be read counts as having no free space. */
async function measureDisk(dir: string): Promise<{ freeBytes: number; isReadable: boolean }> {
  const stats = await statfs(dir).catch(() => null);
  return { freeBytes: stats ? stats.bavail * stats.bsize : 0, isReadable: stats !== null };
}
