import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdir, readdir, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { trimCaches } from '../../src/lib/cache.ts';
import { Mirrors } from '../../src/workspace/mirror.ts';
import { useFolders } from '../sandbox/fixtures.ts';

const { jest } = import.meta;
const newFolder = useFolders();
const remote = { url: newFolder() };
beforeAll(async () => {
  await writeFile(join(remote.url, 'file'), randomBytes(100_000));
  const script = 'git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm first';
  execFileSync('sh', ['-c', script], { cwd: remote.url, env: { PATH: process.env.PATH } });
});
afterEach(() => jest.restoreAllMocks());

test('a repository over the limit is refused with what to raise, and none of it stays', async () => {
  const mirror = new Mirrors(newFolder(), 50_000).of('1');
  await expect(mirror.fetch(remote, ['HEAD'])).rejects.toThrow('raise AGENT_MAX_REPOSITORY_GB');
  expect(await readdir(join(mirror.git.dir, 'objects/pack'))).toEqual([]);
});

test('only a mirror that is neither held nor lately used is evicted, and it can be fetched again', async () => {
  const folder = newFolder();
  const mirrors = new Mirrors(folder);
  for (const id of ['held', 'idle', 'recent']) await mirrors.of(id).fetch(remote, ['HEAD']);
  using _held = mirrors.hold('held');
  jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 2 * 3600_000);
  mirrors.of('recent');

  await trimCaches([mirrors], 0);
  expect((await readdir(folder)).sort()).toEqual(['held.git', 'recent.git']);
  expect((await mirrors.of('idle').fetch(remote, ['HEAD'])).size).toBe(1);
});

test("a crash's leftovers are swept, but not the files of a git that may still run", async () => {
  const folder = newFolder();
  for (const name of ['1.git/objects/pack', 'half.evicted']) await mkdir(join(folder, name), { recursive: true });
  for (const name of ['index-old', 'index-old.lock', 'objects/pack/tmp_pack_old', 'index-new']) {
    await writeFile(join(folder, '1.git', name), '');
    if (name.includes('old')) await utimes(join(folder, '1.git', name), 0, 0);
  }
  await new Mirrors(folder).survey();
  const left = await readdir(folder, { recursive: true });
  expect(left.sort()).toEqual(['1.git', '1.git/index-new', '1.git/objects', '1.git/objects/pack']);
});
