import { glob, utimes } from 'node:fs/promises';
import path from 'node:path';
import { trimCaches } from '../../src/lib/cache.ts';
import { openSandboxProvider } from '../../src/sandbox/open.ts';
import type { CachingSandboxProvider } from '../../src/sandbox/provider.ts';
import { neverAborted, sh, testSandboxOptions } from '../support/sandbox.ts';
import { useFolders } from './fixtures.ts';

const MB = 2 ** 20;
const dir = useFolders()();
const keyOf = (name: string) => ({ repositoryId: name, name });
let sandboxes: CachingSandboxProvider;
beforeEach(async () => {
  sandboxes = await openSandboxProvider(testSandboxOptions(dir));
});
afterEach(() => sandboxes.close());

async function snapshot(name: string) {
  const sandbox = await sandboxes.open(neverAborted);
  await sh(sandbox, `head -c ${MB} /dev/urandom > file`);
  await sandbox.snapshot(keyOf(name));
}

async function lastUsed(name: string, hoursAgo: number) {
  const then = new Date(Date.now() - hoursAgo * 3600_000);
  for await (const folder of glob(`snapshots/*/*-${name}`, { cwd: dir }))
    await utimes(path.join(dir, folder), then, then);
}

const kept = async () =>
  (await Array.fromAsync(glob('snapshots/*/*', { cwd: dir }))).map((folder) => folder.split('-').at(-1)).sort();

test('the least recently used snapshot goes first, and one that was just used stays', async () => {
  for (const name of ['a', 'b', 'c']) await snapshot(name);
  await Promise.all([lastUsed('a', 3), lastUsed('b', 2), lastUsed('c', 1)]);
  await (await sandboxes.restore(keyOf('a'), neverAborted))?.close();

  expect(await trimCaches([sandboxes.snapshots], 2.5 * MB)).toBeLessThan(2.5 * MB);
  expect(await kept()).toEqual(['a', 'c']);
  expect(await trimCaches([sandboxes.snapshots], 0)).toBeGreaterThan(MB);
  expect(await kept()).toEqual(['a']);
});

test("trimming by another process leaves an open sandbox's files whole", async () => {
  await snapshot('d');
  const sandbox = await sandboxes.restore(keyOf('d'), neverAborted);
  await lastUsed('d', 1);
  const other = await openSandboxProvider(testSandboxOptions(dir));
  await trimCaches([other.snapshots], 0);
  expect(sandbox && (await sh(sandbox, 'wc -c < file')).stdout).toBe(`${MB}\n`);

  await sandbox?.close();
  await trimCaches([other.snapshots], 0);
  await other.close();
  expect(await kept()).not.toContain('d');
});
