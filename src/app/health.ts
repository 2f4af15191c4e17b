import { statfs } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Controls } from '../store/controls.ts';
import type { Health } from '../web/ports.ts';

const DATABASE_TIMEOUT_MS = 3000;
const DATABASE_DOWN = 'The database does not answer. Work resumes when it is back.';
const DISK_FULL = 'The data folder has less free space than AGENT_MIN_FREE_GB. Free some, or lower AGENT_CACHE_GB.';

export interface HealthDeps {
  readonly controls: Pick<Controls, 'paused'>;
  readonly dataDir: string | null;
  readonly minFreeBytes: number;
}

/** The returned function never rejects. Concurrent callers share one check, so that probes cannot pile up. */
export function createHealthCheck(deps: HealthDeps): () => Promise<Health> {
  let running: Promise<Health> | null = null;
  return () => {
    running ??= checkHealth(deps).finally(() => {
      running = null;
    });
    return running;
  };
}

async function checkHealth({ controls, dataDir, minFreeBytes }: HealthDeps): Promise<Health> {
  const [isPaused, freeBytes] = await Promise.all([readPaused(controls), dataDir === null ? null : freeSpace(dataDir)]);
  const isFull = freeBytes !== null && freeBytes < minFreeBytes;
  const faults = { ...(isPaused === null && { database: DATABASE_DOWN }), ...(isFull && { disk: DISK_FULL }) };
  return { isPaused, freeBytes, faults };
}

/** Returns null when the database fails or is too slow. */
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

/** A folder that cannot be read counts as full. */
async function freeSpace(dir: string): Promise<number> {
  const disk = await statfs(dir).catch(() => null);
  return disk ? disk.bavail * disk.bsize : 0;
}
