import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { TerminalHost } from '../../../src/hosts/terminal/host.ts';
import { LocalRepository } from '../../../src/hosts/terminal/local-repository.ts';
import { Mirror } from '../../../src/workspace/mirror.ts';
import { fetchedSubmodules } from '../../../src/workspace/submodules.ts';
import { git, writeFiles } from '../../support/shell.ts';
import { AUTHOR, link, Repository, scratchFolder } from '../../workspace/repository.ts';

test('a folder with no repository, or with no commit, is a usage error', async () => {
  const dir = scratchFolder();
  await expect(LocalRepository.open(join(dir, 'missing'))).rejects.toThrow('is not in a git repository');
  git(dir, ['init', '--quiet']);
  await expect(LocalRepository.open(dir)).rejects.toThrow('has no commits yet');
});

test("a linked work tree's own head is read, and a branch name that is taken is numbered", async () => {
  const [dir, linked] = [scratchFolder(), join(scratchFolder(), 'linked')];
  git(dir, ['init', '--quiet']);
  git(dir, ['commit', '--allow-empty', '-m', 'Begin']);
  git(dir, ['worktree', 'add', '--detach', linked]);
  git(dir, ['branch', 'agent/fix']);
  writeFiles(linked, { '.github/agent.yml': 'committed' });
  git(linked, ['add', '.']);
  git(linked, ['commit', '-m', 'Settings']);
  writeFiles(linked, { '.github/agent.yml': 'edited' });

  const repository = await LocalRepository.open(join(linked, '.github'));
  const mirror = new Mirror(join(scratchFolder(), 'mirror.git'));
  const { base } = (await new TerminalHost(repository, mirror, new Map(), () => {}).fetch()).output;
  const fields = { tree: await mirror.trees.of(base), parents: [base], message: 'Fix\n', author: AUTHOR, time: 1 };
  const commit = { ...fields, sha: await mirror.history.commit(fields) };

  expect(base).toBe(git(linked, ['rev-parse', 'HEAD']));
  expect(await repository.agentFiles()).toEqual([{ name: '.github/agent.yml', text: 'committed' }]);
  expect(await repository.addBranch('agent/fix', commit, mirror)).toBe('agent/fix-2');
  expect(await repository.addBranch('agent/fix', commit, mirror)).toBe('agent/fix-2');
  expect(git(dir, ['rev-parse', 'agent/fix-2'])).toBe(commit.sha);
  git(dir, ['branch', 'bots']);
  expect(await repository.addBranch('bots/sum', commit, mirror)).toBe('bots-sum');
  expect(await repository.addBranch('agent', commit, mirror)).toBe('agent-2');
});

test('settings are read through a link, and a link that leads to no file is refused', async () => {
  const repo = new Repository();
  repo.commit({ '.github/agent.yml': link('../config/agent.yml'), 'config/agent.yml': 'linked' });
  expect(await (await LocalRepository.open(repo.url)).agentFiles()).toEqual([
    { name: '.github/agent.yml', text: 'linked' },
  ]);
  repo.commit({ '.github/agent.yml': link('../../agent.yml') });
  await expect((await LocalRepository.open(repo.url)).agentFiles()).rejects.toThrow('a link to a file inside');
});

test("submodules come from the repository's own clones, or else from its origin's host with no credential", async () => {
  const [dir, library, published] = [scratchFolder(), scratchFolder(), scratchFolder()];
  for (const folder of [dir, library, published, join(dir, 'embedded')]) {
    git(dir, ['init', '--quiet', folder]);
    git(folder, ['commit', '--allow-empty', '-m', folder]);
  }
  git(published, ['update-server-info']);
  const requests = [];
  await using server = createServer(async ({ url, headers }, response) => {
    requests.push([url.split('/')[2], headers.authorization]);
    const file = await readFile(url.split('?')[0].replace('/acme/public', `${published}/`)).catch(() => null);
    response.writeHead(file ? 200 : 404).end(file);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  git(dir, ['-c', 'protocol.file.allow=always', 'submodule', 'add', '--name', 'a/b', library, 'cloned']);
  git(join(dir, 'cloned'), ['commit', '--allow-empty', '-m', 'Ahead of the pinned commit']);
  git(dir, ['remote', 'add', 'origin', `http://me:secret@127.0.0.1:${server.address().port}/acme/app.git`]);
  git(dir, ['submodule', 'add', '../embedded', 'embedded']);
  for (const [path, commit] of Object.entries({
    public: git(published, ['rev-parse', 'HEAD']),
    gone: '1'.repeat(40),
  })) {
    git(dir, ['update-index', '--add', '--cacheinfo', `160000,${commit},${path}`]);
    git(dir, ['config', '-f', '.gitmodules', `submodule.${path}.path`, path]);
    git(dir, ['config', '-f', '.gitmodules', `submodule.${path}.url`, `../${path}`]);
  }
  git(dir, ['add', '.gitmodules']);
  git(dir, ['commit', '-m', 'Add submodules']);

  const mirror = new Mirror(join(scratchFolder(), 'mirror.git'));
  const { base } = (await new TerminalHost(await LocalRepository.open(dir), mirror, new Map(), () => {}).fetch())
    .output;

  const fetched = await fetchedSubmodules(mirror.git, await mirror.trees.of(base));
  expect(fetched.map(({ path }) => path)).toEqual(['cloned', 'embedded', 'public']);
  expect(Object.fromEntries(requests)).toStrictEqual({ 'gone.git': undefined, 'public.git': undefined });
});
