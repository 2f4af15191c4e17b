import { glob, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { UsageError } from '../lib/usage-error.ts';
import { gigabytes } from '../sandbox/limits.ts';
import { GIT_TIMEOUT_MS } from './git.ts';

const MEASURE_EVERY_MS = 500;
const TEMPORARY_OBJECTS = ['objects/*/tmp_*', 'objects/tmp_*'];

/** The size of the files that match. A file that is removed meanwhile counts as empty. */
export async function sizeOfMirror(dir: string, pattern = '**'): Promise<number> {
  let bytes = 0;
  for await (const name of glob(pattern, { cwd: dir })) {
    bytes += (await stat(join(dir, name)).catch(() => null))?.size ?? 0;
  }
  return bytes;
}

/** Removes old history archives and what a killed git left behind. No running git needs a file older than its timeout. */
export async function sweepMirror(dir: string): Promise<void> {
  for await (const name of glob(['index-*', 'history-*', ...TEMPORARY_OBJECTS], { cwd: dir })) {
    const found = await stat(join(dir, name)).catch(() => null);
    if (found && Date.now() - found.mtimeMs > GIT_TIMEOUT_MS)
      await rm(join(dir, name), { recursive: true, force: true });
  }
}

/** Runs a fetch that writes a pack. If the packs exceed the limit, this aborts the fetch and removes the new ones. */
export async function fetchWithSizeLimit(
  dir: string,
  maxBytes: number,
  fetch: (signal: AbortSignal) => Promise<unknown>,
): Promise<void> {
  const packs = 'objects/pack/*';
  const existingPacks = new Set(await Array.fromAsync(glob(packs, { cwd: dir })));
  const isTooLarge = async (): Promise<boolean> => (await sizeOfMirror(dir, packs)) > maxBytes;
  const stop = new AbortController();
  const fetching = fetch(stop.signal);
  const ended = fetching.then(
    () => true,
    () => true,
  );
  for (let isOver = false; !isOver; ) {
    isOver = await Promise.race([ended, sleep(MEASURE_EVERY_MS, false, { ref: false })]);
    if (!(await isTooLarge())) continue;
    stop.abort();
    await ended;
    for await (const name of glob(packs, { cwd: dir })) {
      if (!existingPacks.has(name)) await rm(join(dir, name), { force: true });
    }
    throw new UsageError(
      `The repository's history is larger than ${gigabytes(maxBytes)} GB. The operator can raise AGENT_MAX_REPOSITORY_GB.`,
    );
  }
  await fetching;
}
