import { shell } from '../support/fixtures/ecosystems.ts';
import { account } from '../support/github/basics.ts';
import { longTest } from '../support/long.ts';
import { bash, meanwhile, submit } from '../support/model/steps.ts';
import { answerTo } from '../support/story/journeys.ts';
import { MAINTAINER } from '../support/story/people.ts';
import { ALL_GREEN } from '../support/story/pull.ts';
import { solve, startQuickWorld } from '../support/story/quick.ts';

const WORKFLOW = '.github/workflows/ci.yml';

longTest('signing is required and the change has an executable and a symlink: modes kept, and signed', async () => {
  const { repo, model, app } = await startQuickWorld({ files: { 'src/old.sh': '# Unused.\n' } });
  repo.record.rules = [{ type: 'required_signatures', branch: 'main' }];
  const tidy = bash('echo true > src/run.sh && chmod +x src/run.sh && ln -s total.sh src/sum.sh && rm src/old.sh');
  model
    .on('reproduce', shell.reproduce)
    .on('code', tidy, shell.fix[0], submit({ files: ['src/run.sh', 'src/sum.sh'] }));

  const issue = repo.askForFix();
  await app.settled();
  const { pull } = issue;
  const modes = Object.fromEntries(repo.git.entries(`${pull.head}:src`).map(({ path, mode }) => [path, mode]));
  expect(modes).toEqual({ 'run.sh': '100755', 'sum.sh': '120000', 'total.sh': '100644' });
  expect(pull.conclusions).toEqual(ALL_GREEN);

  repo.push('main', { 'NEWS.md': 'News.\n', [WORKFLOW]: 'on: push\n' }, 'Add news');
  await answerTo(pull, '/agent update', app);
  expect(pull.commits.map((sha) => repo.record.signed.has(sha))).toEqual([true, true]);
  expect([pull.read('NEWS.md'), pull.conclusions]).toEqual(['News.\n', ALL_GREEN]);
});

test('the change edits a workflow file: stopped before the push, with the reason and the patch', async () => {
  const { repo, model, app } = await startQuickWorld({
    config: 'limits: { attempts: 1 }\n',
    files: { [WORKFLOW]: 'on: push\n' },
  });
  solve(model, bash(`echo '# sneaked in' >> ${WORKFLOW}`));

  const issue = repo.askForFix();
  await app.settled();

  expect(issue.botComments.at(-1)).toMatch(/paths are protected.*\+# sneaked in/s);
  expect(repo.botPushes).toEqual([]);
});

test('the base gains a workflow edit mid-run, and GitHub refuses the push: rebuilt on the new base', async () => {
  const { repo, model, app } = await startQuickWorld();
  repo.record.refusePushes(
    'refusing to allow a GitHub App to create or update workflow without `workflows` permission',
    'git diff --quiet main "$new" -- .github/workflows',
  );
  solve(
    model,
    meanwhile(() => repo.push('main', { [WORKFLOW]: 'on: push\n' }, 'Add CI')),
  );

  const issue = repo.askForFix();
  await app.settled();

  expect(repo.git.commit(issue.pull.head).parents).toEqual([repo.record.tip('main')]);
  expect([issue.pull.conclusions, model.timesAsked('code')]).toEqual([ALL_GREEN, 1]);
});

test('the remote refuses the push; the repository has a submodule: failed with the cause, and the patch is kept', async () => {
  const { repo, model, app } = await startQuickWorld();
  const [parent, pointer] = [repo.record.tip('main'), 'a1'.repeat(20)];
  const tree = repo.git.writeTree(parent, [{ path: 'vendor/lib', mode: '160000', sha: pointer }]);
  const sha = repo.git.writeCommit({ tree, parents: [parent], message: 'Add lib', author: { name: MAINTAINER } });
  repo.record.setRef(account(MAINTAINER), 'refs/heads/main', sha);
  repo.record.refusePushes('GH013: Not on Fridays');
  solve(model);

  const issue = repo.askForFix();
  await app.settled();
  expect(issue.botComments.at(-1)).toMatch(/Nothing was pushed.*GH013: Not on Fridays.*- {2}shift/s);

  repo.record.refusePushes('', 'true');
  await answerTo(issue, '/agent publish', app);
  expect(repo.git.entries(`${issue.pull.head}:vendor`)).toMatchObject([{ mode: '160000', sha: pointer }]);
  expect(model.timesAsked('code')).toBe(1);
});
