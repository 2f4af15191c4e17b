import { randomUUID } from 'node:crypto';
import { glob, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Sandbox, SnapshotKey } from '../../src/sandbox/types.ts';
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
  const sandboxes = useSandbox({ ...options, dir });

  async function snapshotOf(script: string, key = newKey()) {
    const sandbox = await sandboxes.open(neverAborted);
    expect(await sh(sandbox, script)).toMatchObject({ exitCode: 0 });
    await sandbox.snapshot(key);
    await expect(sh(sandbox, 'true')).rejects.toThrow('closed');
    return key;
  }
  const entries = async () => (await Array.fromAsync(glob('{boxes,snapshots}/*/*', { cwd: dir }))).sort();
  const restore = async (key: SnapshotKey) => (await sandboxes.restore(key, neverAborted)) as Sandbox;

  test('keep the checkout and the home, with modes and links', async () => {
    const sandbox = await restore(
      await snapshotOf('echo "cat ~/note" > run; chmod +x run; ln -s run link; echo hi > ~/note'),
    );
    expect((await sh(sandbox, './link; readlink link')).stdout).toBe('hi\nrun\n');
  });

  test('are not reached by what is done in a copy', async () => {
    const key = await snapshotOf('mkdir sub; echo old > sub/a; echo old > b');
    const [first, second] = await Promise.all([restore(key), restore(key)]);
    await sh(first, 'echo new >> b; rm -r sub; touch c');
    expect((await sh(first, 'ls; cat b')).stdout).toBe('b\nc\nold\nnew\n');
    await first.close();
    for (const sandbox of [second, await restore(key)]) {
      expect((await sh(sandbox, 'ls; cat b sub/a')).stdout).toBe('b\nsub\nold\nold\n');
    }
  });

  test('can be made of a restored sandbox', async () => {
    const [first, second] = [await snapshotOf('touch a b'), newKey()];
    const sandbox = await restore(first);
    await sh(sandbox, 'rm a; touch c');
    await sandbox.snapshot(second);
    await sandboxes.forget(first.repositoryId);
    expect((await sh(await restore(second), 'ls')).stdout).toBe('b\nc\n');
  });

  test('stay as they were when their key is used again', async () => {
    const key = await snapshotOf('touch newer', await snapshotOf('touch older'));
    expect((await sh(await restore(key), 'ls')).stdout).toBe('older\n');
  });

  test('belong to one repository, and are forgotten with it', async () => {
    const [mine, theirs] = [await snapshotOf('touch mine'), await snapshotOf('touch theirs')];
    await sandboxes.forget(mine.repositoryId);
    await sandboxes.forget(mine.repositoryId);
    expect(await restore(mine)).toBeNull();
    expect((await sh(await restore(theirs), 'ls')).stdout).toBe('theirs\n');
  });

  test('refuse a name that is a path', async () => {
    await expect(restore({ repositoryId: '1', name: '../other' })).rejects.toThrow('letters, digits and dashes');
  });

  test('are removed without following links, unreadable folders and all', async () => {
    const outside = newFolder();
    const canary = path.join(outside, 'canary');
    await writeFile(canary, 'alive', { mode: 0o400 });
    const before = await entries();

    const key = await snapshotOf(
      `mkdir -p shut/in; ln -s ${outside} shut/link; chmod 0 shut; rmdir ~; ln -s ${outside} ~`,
    );
    await (await restore(key)).close();
    await sandboxes.forget(key.repositoryId);

    expect((await stat(canary)).mode & 0o777).toBe(0o400);
    expect(await entries()).toEqual(before);
  });
});
