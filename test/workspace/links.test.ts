import { link, Repository } from './repository.ts';

const repo = new Repository();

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
