import { statfs } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Controls } from '../store/controls.ts';
import type { Health } from '../web/ports.ts';

const DATABASE_TIMEOUT_MS = 3000;

export interface VitalParts {
  readonly controls: Pick<Controls, 'paused'>;
  readonly dataDir: string | null;
  readonly minFreeBytes: number;
}

/** Gives a function that looks afresh and never rejects. Callers at one time share a look, so no probe adds load. */
export function watchVitals(parts: VitalParts): () => Promise<Health> {
  let looking: Promise<Health> | null = null;
  return () => {
    looking ??= look(parts).finally(() => {
      looking = null;
    });
    return looking;
  };
}

async function look({ controls, dataDir, minFreeBytes }: VitalParts): Promise<Health> {
  const [isPaused, freeBytes] = await Promise.all([pauseOf(controls), dataDir === null ? null : freeIn(dataDir)]);
  const isFull = freeBytes !== null && freeBytes < minFreeBytes;
  const faults = {
    ...(isPaused === null && { database: 'The database does not answer. Work goes on when it is back.' }),
    ...(isFull && {
      disk: 'The data folder has less room than AGENT_MIN_FREE_GB. Free some, or lower AGENT_CACHE_GB.',
    }),
  };
  return { isPaused, freeBytes, faults };
}

async function pauseOf(controls: VitalParts['controls']): Promise<boolean | null> {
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

/** A folder that cannot be looked at has no room either. */
async function freeIn(dir: string): Promise<number> {
  const disk = await statfs(dir).catch(() => null);
  return disk ? disk.bavail * disk.bsize : 0;
}
