import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { mkdir, readdir, utimes, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { trimCaches } from '../../src/lib/cache.ts';
import { Mirrors } from '../../src/workspace/mirror.ts';
import { useFolders } from '../sandbox/fixtures.ts';
import { AUTHOR, MAIN, Repository, scratchFolder } from './repository.ts';

async function withCommit(repo = new Repository(), remote = repo) {
  repo.commit({ a: 'base' });
  const base = (await repo.mirror.fetch(remote, [MAIN])).get(MAIN);
  const tree = await repo.mirror.trees.of(base);
  const sha = await repo.mirror.history.commit({ tree, parents: [base], message: 'Ours\n', author: AUTHOR, time: 1 });
  return { repo, mirror: repo.mirror, base, sha };
}

describe('fetch', () => {
  test('returns the tip of each ref that is there, and follows a forced push', async () => {
    const repo = new Repository();
    const first = repo.commit({ a: '1' });
    repo.commit({ a: 'decoy' }, { branch: 'x/refs/heads/main' });
    expect([...(await repo.mirror.fetch(repo, [MAIN, 'refs/heads/none']))]).toEqual([[MAIN, first]]);

    const rewritten = repo.commit({ a: '2' }, { parent: '' });
    expect((await repo.mirror.fetch(repo, [MAIN])).get(MAIN)).toBe(rewritten);
    expect(await repo.read(first, 'a')).toBe('1');
  });

  test("two at once each get their own ref's tip", async () => {
    const repo = new Repository();
    const branches = ['a', 'b', 'c'];
    const tips = branches.map((branch) => repo.commit({ [branch]: '' }, { branch }));
    const fetched = await Promise.all(branches.map((branch) => repo.mirror.fetch(repo, [`refs/heads/${branch}`])));
    expect(fetched.flatMap((refs) => [...refs.values()])).toEqual(tips);
  });

  test('follows a branch or a tag `a` that is replaced by `a/b`, and a tag that moves', async () => {
    const repo = new Repository();
    const first = repo.commit({ a: '1' }, { branch: 'a' });
    for (const name of ['v', 'moves']) repo.git(['tag', name, first]);
    await repo.mirror.fetch(repo, ['refs/heads/a']);
    for (const ref of ['refs/heads/a', 'refs/tags/v']) repo.git(['update-ref', '-d', ref]);
    const second = repo.commit({ a: '2' }, { branch: 'a/b' });
    for (const name of ['v/1', 'moves']) repo.git(['tag', '--force', name, second]);

    expect([...(await repo.mirror.fetch(repo, ['refs/heads/a', 'refs/heads/a/b'])).values()]).toEqual([second]);
    expect((await repo.mirror.tags.list()).map(({ ref, commit }) => [ref, commit])).toEqual([
      ['refs/tags/moves', second],
      ['refs/tags/v/1', second],
    ]);
  });

  test('one that fails does not hold up the next', async () => {
    const repo = new Repository();
    repo.commit({ a: '1' });
    await expect(repo.mirror.fetch({ url: join(repo.folder, 'none') }, [MAIN])).rejects.toThrow('git ls-remote failed');
    expect((await repo.mirror.fetch(repo, [MAIN])).size).toBe(1);
  });

  test('starts over when the folder was removed, and trusts nothing that it knew of it', async () => {
    const { repo, mirror, base, sha } = await withCommit();
    expect(await mirror.history.has(sha)).toBe(true);
    rmSync(mirror.git.dir, { recursive: true });
    expect(await mirror.history.has(sha)).toBe(false);

    await mirror.fetch(repo, [MAIN]);
    expect([await mirror.history.has(base), await mirror.history.has(sha)]).toEqual([true, false]);
  });

  test('is not stopped by the locks of a git that was killed', async () => {
    const repo = new Repository();
    const sha = repo.commit({ a: '1' });
    for (const name of ['config', 'HEAD', 'shallow', 'packed-refs', `refs/fetched/${sha}`]) {
      const lock = join(repo.mirror.git.dir, `${name}.lock`);
      mkdirSync(dirname(lock), { recursive: true });
      writeFileSync(lock, '');
    }
    expect((await repo.mirror.fetch(repo, [MAIN])).get(MAIN)).toBe(sha);
  });

  test('a shallow repository can be fetched from and pushed to', async () => {
    const repo = new Repository();
    const [, tip] = [repo.commit({ a: '1' }), repo.commit({ a: '2' })];
    const shallow = { url: join(repo.folder, 'shallow') };
    execFileSync('git', ['clone', '--quiet', '--depth=1', `file://${repo.url}`, shallow.url]);
    const { mirror, base, sha } = await withCommit(repo, shallow);
    expect(base).toBe(tip);
    expect(await mirror.history.contains(sha, base)).toBe(true);
    expect(await mirror.push(shallow, sha, 'agent/x', null)).toEqual({ status: 'pushed' });
  });
});

describe('push', () => {
  test('makes or moves a branch from the expected head, and may be repeated', async () => {
    const { repo, mirror, base, sha } = await withCommit();
    for (const [branch, expected] of [
      ['new', null],
      ['new', null],
      ['main', base],
      ['main', base],
    ]) {
      expect(await mirror.push(repo, sha, branch, expected)).toEqual({ status: 'pushed' });
      expect(repo.tip(branch)).toBe(sha);
    }
  });

  test("never overwrites a person's commit, nor brings back a deleted branch", async () => {
    const { repo, mirror, base, sha } = await withCommit();
    const theirs = repo.commit({ a: 'theirs' });
    expect(await mirror.push(repo, sha, 'main', base)).toEqual({ status: 'moved' });
    expect(await mirror.push(repo, sha, 'main', null)).toEqual({ status: 'moved' });
    expect(await mirror.push(repo, sha, 'deleted', base)).toEqual({ status: 'moved' });
    expect(repo.tip()).toBe(theirs);
  });

  test('notices a branch that moves during the push', async () => {
    const { repo, mirror, base, sha } = await withCommit();
    const theirs = repo.commit({ a: 'theirs' }, { branch: 'other', parent: base });
    repo.hook('update', `git update-ref ${MAIN} ${theirs}`);
    expect(await mirror.push(repo, sha, 'main', base)).toEqual({ status: 'moved' });
  });

  test("returns a hook's reason for refusing", async () => {
    const { repo, mirror, sha } = await withCommit();
    repo.hook('pre-receive', 'echo "Commits must be signed." >&2; exit 1');
    expect(await mirror.push(repo, sha, 'new', null)).toEqual({
      status: 'refused',
      reason: expect.stringContaining('Commits must be signed.'),
    });
  });

  test('a name that another branch stands in the way of is refused, not moved', async () => {
    const { repo, mirror, sha } = await withCommit();
    expect(await mirror.push(repo, sha, 'main/issue-1', null)).toEqual({
      status: 'refused',
      reason: expect.stringContaining("'refs/heads/main' exists"),
    });
  });
});

test('a credential reaches the server, and no argument, file or error', async () => {
  const { repo, mirror, sha } = await withCommit();
  const headers = new Set();
  const server = createServer((request, response) => {
    headers.add(request.headers.authorization);
    response.writeHead(403).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const remote = { url: `http://127.0.0.1:${server.address().port}/r.git`, authorize: (run) => run('Basic canary') };

  const { PATH } = process.env;
  const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  writeFileSync(join(repo.folder, 'git'), `#!/bin/sh\necho "$@" >>"$0.log"\nexec '${git}' "$@"\n`, { mode: 0o755 });
  process.env.PATH = `${repo.folder}:${PATH}`;
  try {
    expect(await mirror.fetch(remote, [MAIN]).catch(String)).toMatch(/^GitError(?!.*canary).*403/s);
    expect(await mirror.push(remote, sha, 'new', null)).toEqual({ status: 'refused', reason: 'HTTP 403' });
  } finally {
    process.env.PATH = PATH;
    server.close();
  }

  expect([...headers]).toEqual(['Basic canary']);
  expect(readFileSync(join(repo.folder, 'git.log'), 'utf8')).toContain(remote.url);
  const files = readdirSync(repo.folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(files.filter(({ parentPath, name }) => readFileSync(join(parentPath, name)).includes('canary'))).toEqual([]);
});

test('each repository has one mirror, inside the folder, until it is forgotten', async () => {
  const folder = scratchFolder();
  const mirrors = new Mirrors(folder);
  const mirror = mirrors.of('../a/b');
  await mirror.fetch(new Repository(), [MAIN]);
  expect(mirrors.of('../a/b')).toBe(mirror);
  expect(dirname(mirror.git.dir)).toBe(folder);
  await mirrors.forget('../a/b');
  expect(existsSync(mirror.git.dir)).toBe(false);
});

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
  await new Mirrors(folder).scan();
  const left = await readdir(folder, { recursive: true });
  expect(left.sort()).toEqual(['1.git', '1.git/index-new', '1.git/objects', '1.git/objects/pack']);
});
