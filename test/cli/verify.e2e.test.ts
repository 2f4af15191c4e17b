import { shell } from '../support/fixtures/ecosystems.ts';
import { git, writeFiles } from '../support/shell.ts';
import { startWorld } from '../support/story/start-world.ts';

const FIX = { [shell.source]: shell.files[shell.source].replace('  shift\n', '') };
const TEST = { [shell.testFile]: shell.reproduce[0].args.content };

async function onBranch(config = 'test: sh check.sh\nmodels: { code: careful }') {
  const { repo, app, model } = await startWorld({ repo: 'shell', serve: false, config });
  const dir = repo.clone();
  git(dir, ['checkout', '--quiet', '-b', 'topic']);
  const commit = (files) => {
    writeFiles(dir, files);
    git(dir, ['add', '.']);
    git(dir, ['commit', '--quiet', '-m', 'A change']);
  };
  return { dir, model, commit, verify: (...args) => app.command('verify', '--repo', dir, ...args) };
}

test('a change is unproven without a test, proven with one, and broken if it fails', async () => {
  const { commit, verify, model } = await onBranch();

  commit(FIX);
  expect(await verify()).toMatchObject({ code: 1, stdout: expect.stringMatching(/has no test.*Result: unproven/s) });

  commit(TEST);
  const proven = await verify('--base', 'main', '--json');
  expect([proven.code, JSON.parse(proven.stdout)]).toMatchObject([0, { proof: 'proven', command: 'sh check.sh' }]);

  // The branch's own settings would call this green.
  commit({ [shell.source]: 'total() { echo 0; }\n', '.github/agent.yml': 'test: "true"\n' });
  const broken = await verify('--json');
  expect([broken.code, JSON.parse(broken.stdout).proof]).toEqual([1, 'broken']);
  expect(model.requests).toEqual([]);
});

test('no commit, a missing base and a dirty work tree each exit with 2 and a remedy', async () => {
  const { dir, commit, verify } = await onBranch();
  const refusal = (words) => ({ code: 2, stdout: '', stderr: expect.stringContaining(words) });

  expect(await verify()).toMatchObject(refusal('HEAD has no commit that origin/HEAD lacks'));
  commit(FIX);
  expect(await verify('--base', 'trunk')).toMatchObject(refusal('There is no branch, tag or commit "trunk". Fetch it'));
  writeFiles(dir, { ...TEST, 'notes.txt': '' });
  expect(await verify()).toMatchObject(refusal(`would not be verified: ${shell.testFile}. Commit or stash`));
});
