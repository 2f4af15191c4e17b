import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { Checkout } from '../../src/workspace/checkout.ts';
import { neverAborted, sh, useSandbox } from '../support/sandbox.ts';
import { MAIN, Repository } from './repository.ts';

const sandboxes = useSandbox();
const EVERYTHING = 'git for-each-ref; git cat-file --batch-all-objects --batch';

async function checkOut({ mirror }, base, { start = base, tree = base, sandbox } = {}) {
  const checkout = new Checkout(sandbox ?? (await sandboxes.open(neverAborted)), mirror, { base, start });
  await checkout.switchTo(await mirror.trees.of(tree));
  return checkout;
}

async function answer({ sandbox }, script) {
  const result = await sh(sandbox, `set -e\n${script}`);
  expect(result).toMatchObject({ exitCode: 0, stderr: expect.not.stringMatching(/error|fatal/) });
  return result.stdout.trim();
}

test('git answers as in a clone, and knows nothing of other branches or of later commits and tags', async () => {
  const repo = new Repository();
  repo.git(['tag', '-m', 'Release', 'v1.0.0', repo.commit({ a: '1\n', old: 'old\n' })]);
  repo.git(['tag', 'light', repo.commit({ a: '1\n2\n' })]);
  const base = repo.commit({ a: '1\n2\n3\n' });
  repo.git(['tag', '-m', 'canary', 'canary-side', repo.commit({ a: 'canary' }, { branch: 'side', parent: base })]);
  repo.git(['tag', '-m', 'canary', 'canary-later', repo.commit({ a: 'canary 2' }, { message: 'canary' })]);
  const unfetched = repo.commit({ a: 'canary 3' }, { branch: 'unfetched' });
  repo.git(['tag', 'canary-unfetched', unfetched]);
  await repo.mirror.fetch(repo, [MAIN, 'refs/heads/side']);

  const checkout = await checkOut(repo, base);

  for (const command of ['rev-parse', 'describe', 'describe --tags', 'rev-list --count', 'log -p', 'blame a'])
    expect(await answer(checkout, `git ${command} HEAD`)).toBe(repo.git([...command.split(' '), base]));
  expect(
    await answer(checkout, 'git fsck --no-dangling; git status --short; git rev-parse --is-shallow-repository'),
  ).toBe('false');
  expect(await answer(checkout, EVERYTHING)).not.toContain('canary');
  expect(await repo.mirror.history.has(unfetched)).toBe(false);
});

test("a change is one commit on top of the task's start, and a restored sandbox keeps no earlier history", async () => {
  const repo = new Repository();
  const base = repo.commit({ a: '1', b: 'base' });
  const side = repo.commit({ a: '1' }, { branch: 'side', parent: base, message: 'canary' });
  const start = repo.commit({ a: '2', b: 'start' });
  repo.git(['tag', 'v1', base]);
  repo.git(['tag', 'canary', side]);
  await repo.mirror.fetch(repo, [MAIN, 'refs/heads/side']);
  const key = { repositoryId: '1', name: 'history' };
  await (await checkOut(repo, side)).sandbox.snapshot(key);
  const tree = await repo.mirror.trees.overwrite(start, 'b', Buffer.from('changed'));

  const checkout = await checkOut(repo, base, { start, tree, sandbox: await sandboxes.restore(key, neverAborted) });

  expect(await answer(checkout, 'git fsck --no-dangling; git status --short; git rev-parse HEAD~')).toBe(start);
  expect(await answer(checkout, 'git describe --tags --dirty')).toMatch(/^v1-2-g\w+$/);
  expect(await answer(checkout, 'git log -1 --format=%ct')).toBe(repo.git(['log', '-1', '--format=%ct', start]));
  expect(await answer(checkout, EVERYTHING)).not.toContain('canary');
  expect(await checkout.capture()).toBe(tree);
});

test('a large history is cut as in a shallow clone, and still has its nearest tag', async () => {
  const repo = new Repository();
  repo.git(['config', 'core.compression', '0']);
  repo.git(['tag', '-m', 'Release', 'v1.0.0', repo.commit({ large: randomBytes(17 << 20) })]);
  const base = Array.from({ length: 12 }, (_, i) => repo.commit({ a: `${i}` })).at(-1);
  await repo.mirror.fetch(repo, [MAIN]);

  const checkout = await checkOut(repo, base);

  expect(await answer(checkout, 'git fsck --no-dangling; git log -p >/dev/null; git describe')).toMatch(
    /^v1\.0\.0-10-g/,
  );
  expect(Number.parseInt(await answer(checkout, 'du -sk .git'), 10)).toBeLessThan(1024);
});

test('a mirror of a shallow clone gives a shallow checkout', async () => {
  const repo = new Repository();
  const [, tip] = [repo.commit({ a: '1' }), repo.commit({ a: '2' })];
  const url = join(repo.folder, 'shallow');
  execFileSync('git', ['clone', '--quiet', '--depth=1', `file://${repo.url}`, url]);
  await repo.mirror.fetch({ url }, ['HEAD']);

  expect(await answer(await checkOut(repo, tip), 'git fsck --no-dangling; git rev-list HEAD')).toBe(tip);
});
