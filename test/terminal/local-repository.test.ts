import { join } from 'node:path';
import { TerminalHost } from '../../src/terminal/host.ts';
import { LocalRepository } from '../../src/terminal/local-repository.ts';
import { Mirror } from '../../src/workspace/mirror.ts';
import { git, writeFiles } from '../support/shell.ts';
import { AUTHOR, scratchFolder } from '../workspace/repository.ts';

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
  git(dir, ['branch', 'agent/mend']);
  writeFiles(linked, { '.github/agent.yml': 'committed' });
  git(linked, ['add', '.']);
  git(linked, ['commit', '-m', 'Settings']);
  writeFiles(linked, { '.github/agent.yml': 'edited' });

  const repository = await LocalRepository.open(join(linked, '.github'));
  const mirror = new Mirror(join(scratchFolder(), 'mirror.git'));
  const { base } = (await new TerminalHost(repository, mirror, () => {}).fetch()).output;
  const fields = { tree: await mirror.trees.of(base), parents: [base], message: 'Mend\n', author: AUTHOR, time: 1 };
  const commit = { ...fields, sha: await mirror.history.commit(fields) };

  expect(base).toBe(git(linked, ['rev-parse', 'HEAD']));
  expect(await repository.agentFiles()).toEqual([{ name: '.github/agent.yml', text: 'committed' }]);
  expect(await repository.addBranch('agent/mend', commit, mirror)).toBe('agent/mend-2');
  expect(await repository.addBranch('agent/mend', commit, mirror)).toBe('agent/mend-2');
  expect(git(dir, ['rev-parse', 'agent/mend-2'])).toBe(commit.sha);
});
