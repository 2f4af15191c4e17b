import { randomUUID } from 'node:crypto';
import { glob, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Box, SnapshotKey } from '../../src/sandbox/types.ts';
import { neverAborted, sh, useSandbox } from '../support/sandbox.ts';
import { useFolders } from './fixtures.ts';

const newFolder = useFolders();
const newKey = (): SnapshotKey => ({ repositoryId: `../${randomUUID()}`, name: 'base-1' });

describe.each([
  ['bubblewrap', { kind: 'bubblewrap' }],
  ['bubblewrap without overlays', { kind: 'bubblewrap', copySnapshots: true }],
  ['none', { kind: 'none' }],
] as const)('snapshots in %s', (_title, options) => {
  const dir = path.join(newFolder(), 'odd, name: é');
  const sandbox = useSandbox({ ...options, dir });

  async function frozen(script: string, key = newKey()) {
    const box = await sandbox.open(neverAborted);
    expect(await sh(box, script)).toMatchObject({ exitCode: 0 });
    await box.freeze(key);
    await expect(sh(box, 'true')).rejects.toThrow('closed');
    return key;
  }
  const entries = async () => (await Array.fromAsync(glob('{boxes,snapshots}/*/*', { cwd: dir }))).sort();
  const thaw = async (key: SnapshotKey) => (await sandbox.thaw(key, neverAborted)) as Box;

  test('keep the checkout and the home, with modes and links', async () => {
    const box = await thaw(await frozen('echo "cat ~/note" > run; chmod +x run; ln -s run link; echo hi > ~/note'));
    expect((await sh(box, './link; readlink link')).stdout).toBe('hi\nrun\n');
  });

  test('are not reached by what is done in a copy', async () => {
    const key = await frozen('mkdir sub; echo old > sub/a; echo old > b');
    const [first, second] = await Promise.all([thaw(key), thaw(key)]);
    await sh(first, 'echo new >> b; rm -r sub; touch c');
    expect((await sh(first, 'ls; cat b')).stdout).toBe('b\nc\nold\nnew\n');
    await first.close();
    for (const box of [second, await thaw(key)]) {
      expect((await sh(box, 'ls; cat b sub/a')).stdout).toBe('b\nsub\nold\nold\n');
    }
  });

  test('can be made of a thawed box', async () => {
    const [first, second] = [await frozen('touch a b'), newKey()];
    const box = await thaw(first);
    await sh(box, 'rm a; touch c');
    await box.freeze(second);
    await sandbox.forget(first.repositoryId);
    expect((await sh(await thaw(second), 'ls')).stdout).toBe('b\nc\n');
  });

  test('stay as they were when their key is used again', async () => {
    const key = await frozen('touch newer', await frozen('touch older'));
    expect((await sh(await thaw(key), 'ls')).stdout).toBe('older\n');
  });

  test('belong to one repository, and are forgotten with it', async () => {
    const [mine, theirs] = [await frozen('touch mine'), await frozen('touch theirs')];
    await sandbox.forget(mine.repositoryId);
    await sandbox.forget(mine.repositoryId);
    expect(await thaw(mine)).toBeNull();
    expect((await sh(await thaw(theirs), 'ls')).stdout).toBe('theirs\n');
  });

  test('refuse a name that is a path', async () => {
    await expect(thaw({ repositoryId: '1', name: '../other' })).rejects.toThrow('letters, digits and dashes');
  });

  test('are removed without following links, unreadable folders and all', async () => {
    const outside = newFolder();
    const canary = path.join(outside, 'canary');
    await writeFile(canary, 'alive', { mode: 0o400 });
    const before = await entries();

    const key = await frozen(`mkdir -p shut/in; ln -s ${outside} shut/link; chmod 0 shut; rmdir ~; ln -s ${outside} ~`);
    await (await thaw(key)).close();
    await sandbox.forget(key.repositoryId);

    expect((await stat(canary)).mode & 0o777).toBe(0o400);
    expect(await entries()).toEqual(before);
  });
});
