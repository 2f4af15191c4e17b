import { linesOf } from '../../src/workspace/trees.ts';
import { AUTHOR, executable, link, Repository, submodule } from './repository.ts';

const repo = new Repository();
const { trees, history } = repo.mirror;
const lines = (letters) => `${[...letters].join('\n')}\n`;

describe('trees', () => {
  const before = {
    'größe 表\t"\n.ts': 'a\n',
    bin: Buffer.from([0, 1]),
    gone: 'x\n',
    run: '',
    sub: submodule('1'),
    was: 'f\n',
  };
  const after = {
    'größe 表\t"\n.ts': 'b\r\nc',
    bin: Buffer.from([0, 255]),
    'gone/now': 'y\n',
    run: executable(''),
    sub: submodule('2'),
    was: link('bin'),
  };

  test('every kind of change is listed', async () => {
    const changes = await trees.changes(await repo.tree(before), await repo.tree(after));
    expect(changes.map((c) => [c.path, c.before?.mode, c.after?.mode, c.added, c.removed])).toEqual([
      ['bin', '100644', '100644', 0, 0],
      ['gone', '100644', undefined, 0, 1],
      ['gone/now', undefined, '100644', 1, 0],
      ['größe 表\t"\n.ts', '100644', '100644', 2, 1],
      ['run', '100644', '100755', 0, 0],
      ['sub', '160000', '160000', 1, 1],
      ['was', '100644', '120000', 1, 1],
    ]);
  });

  test('a patch and a graft each rebuild the very tree, both ways', async () => {
    const [a, b] = [await repo.tree(before), await repo.tree(after)];
    for (const [from, to] of [
      [a, b],
      [b, a],
      [a, a],
    ]) {
      expect(await trees.apply(from, await trees.patch(from, to))).toBe(to);
      expect(await trees.graft(from, await trees.changes(from, to))).toBe(to);
    }
  });

  test.each(['../out', '.git/config', 'a/.GIT/hooks/x'])('a patch cannot write %s', async (path) => {
    const patch = `diff --git a/${path} b/${path}\nnew file mode 100644\n--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+x\n`;
    await expect(trees.apply(await repo.tree({}), Buffer.from(patch))).rejects.toThrow('invalid path');
  });

  test('files and links to files are read, one by one or many at once', async () => {
    const files = await trees.files(await repo.tree({ ...after, large: Buffer.alloc(9 << 20, '\n') }));
    const sizes = [];
    for await (const { file, bytes } of files.readMany(files.entries)) {
      expect(bytes.equals(await files.read(file.path))).toBe(true);
      sizes.push(bytes.length);
    }
    expect(sizes).toEqual([2, 2, 4, 9 << 20, 0, 2]);
    expect(await files.read('missing')).toBeNull();
  });

  test('hunks say which lines to swap, whatever the lines hold', async () => {
    const [old, now] = [lines('abcdef'), `new\r@@ -9 +9 @@\n${lines('abXYdf')}`];
    expect(
      await trees.hunks(await repo.tree({ '*': old, b: '1' }), await repo.tree({ '*': now, b: '2' }), '*'),
    ).toEqual([
      { before: { start: 0, count: 0 }, after: { start: 0, count: 1 } },
      { before: { start: 2, count: 1 }, after: { start: 3, count: 2 } },
      { before: { start: 4, count: 1 }, after: { start: 6, count: 0 } },
    ]);
    expect(linesOf(Buffer.from('a\r\n\nb')).map(String)).toEqual(['a\r\n', '\n', 'b']);
  });

  test("a repository's attributes cannot hide a change from a diff", async () => {
    const hiding = { '.gitattributes': '* -diff\n' };
    const diff = await trees.diff(await repo.tree(hiding), await repo.tree({ ...hiding, 'ö.js': 'evil()\n' }));
    expect(diff).toContain('+++ b/ö.js\n@@ -0,0 +1 @@\n+evil()');
  });

  test('LFS files are known by the attributes of their own folder and those above', async () => {
    const tree = await repo.tree({ '.gitattributes': '*.psd filter=lfs\r\n', 'raw/.gitattributes': '*.psd -filter\n' });
    expect(await trees.lfsPaths(tree, ['a.js', 'art/ö 1.psd', 'raw/b.psd'])).toEqual(['art/ö 1.psd']);
    expect(await trees.lfsPaths(tree, [])).toEqual([]);
  });
});

describe('history', () => {
  test('the same fields give the same commit', async () => {
    const fields = { tree: await repo.tree({}), parents: [repo.tip()], message: 'Größe\n', author: AUTHOR, time: 1e9 };
    const sha = await history.commit(fields);
    expect(await history.commit(fields)).toBe(sha);
    expect(await history.contains(sha, repo.tip())).toBe(true);
    expect(await history.contains(repo.tip(), sha)).toBe(false);
    expect(await history.contains(sha, 'f'.repeat(40))).toBe(false);
    expect(await history.mergeBase(sha, await history.scratch(fields.tree))).toBeNull();
  });

  test("a replay keeps both sides' edits, and the other side's submodule pointer", async () => {
    const from = await repo.tree({ a: lines('abcde'), sub: submodule('1') });
    const to = await repo.tree({ a: lines('Xbcde'), sub: submodule('1') });
    const onto = await repo.tree({ a: lines('abcdY'), sub: submodule('2') });
    const tree = await repo.tree({ a: lines('XbcdY'), sub: submodule('2') });
    expect(await history.replay(from, to, onto)).toEqual({ tree, conflicts: [] });
  });

  test('a merge names its conflicts and marks them in the text', async () => {
    const base = await history.scratch(await repo.tree({ 'ö a': 'base\n', b: 'base\n' }));
    const ours = await history.scratch(await repo.tree({ 'ö a': 'ours\n', b: 'ours\n' }), [base]);
    const theirs = await history.scratch(await repo.tree({ 'ö a': 'theirs\n' }), [base]);
    const { tree, conflicts } = await history.merge(ours, theirs);
    expect(conflicts).toEqual(['b', 'ö a']);
    expect(await repo.read(tree, 'ö a')).toMatch(/^<{7} .*\nours\n={7}\ntheirs\n>{7} /);
  });

  test('a search takes its text literally', async () => {
    repo.commit({ 'sum.js': '' }, { message: 'Fix --all [a-z]' });
    await repo.tree({});
    expect(await history.search(repo.tip(), '--ALL [a-z]\0')).toMatch(/^\w+ \S+ Fix --all \[a-z\]\n.*sum\.js/s);
    expect(await history.search(repo.tip(), 'F.x')).toBe('');
  });
});

async function linked(files) {
  const tree = await repo.mirror.trees.files(await repo.tree(files));
  const paths = tree.entries.filter(({ isLinked }) => isLinked).map(({ path }) => path);
  return Object.fromEntries(await Promise.all(paths.map(async (path) => [path, String(await tree.read(path))])));
}

test('links to files, to other links and through folders are followed', async () => {
  const files = {
    'docs/rules.md': 'Rules',
    'config/hub/agent.yml': 'Settings',
    'config/hub/agent': link('../../docs/'),
    '.github': link('config/hub'),
    'AGENTS.md': link('./docs/rules.md'),
    'CLAUDE.md': link('AGENTS.md'),
    // As in a file system, `..` leaves the folder that the link led to.
    up: link('.github/../hub/agent.yml'),
  };
  expect(await linked(files)).toEqual({
    '.github/agent.yml': 'Settings',
    '.github/agent/rules.md': 'Rules',
    'config/hub/agent/rules.md': 'Rules',
    'AGENTS.md': 'Rules',
    'CLAUDE.md': 'Rules',
    up: 'Settings',
  });
});

test('loops, broken links and links that leave the repository lead to nothing', async () => {
  const files = {
    'a/file': '',
    ...{ self: link('self'), ping: link('pong'), pong: link('ping'), broken: link('none') },
    ...{ 'a/root': link('..'), 'a/here': link('.'), absolute: link('/a/file'), outside: link('../a/file') },
  };
  expect(await linked(files)).toEqual({});
  expect(await linked({ 'a/file': '', 'a/b': link('../b'), 'b/a': link('../a') })).toEqual({ 'b/a/file': '' });
});

test('links that multiply paths meet a limit, and a rule file is still found', async () => {
  const levels = Array.from({ length: 30 }, (_, i) =>
    ['x', 'y'].map((name) => [`d${i}/${name}`, link(`../d${i + 1}`)]),
  );
  const tree = await repo.tree({ ...Object.fromEntries(levels.flat()), 'd30/file': 'Rules', z: link('d30/file') });
  const files = await repo.mirror.trees.files(tree);
  expect(files.entries.length).toBeLessThan(5000);
  expect(String(await files.read('z'))).toBe('Rules');
});
