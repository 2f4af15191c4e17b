import { account, PERMISSIONS } from '../support/github/basics.ts';
import { createCheck, createStatus } from '../support/github/checks.ts';
import { longTest } from '../support/long.ts';
import { fixedIssue } from '../support/story/journeys.ts';
import { addNote, inDatabase, solve, startPreparedWorld, TOTAL } from '../support/story/quick.ts';

const OTHER_CI = { id: 18001, slug: 'other-ci', bot: account('other-ci[bot]') };
const LINT = { title: 'Lint failed', summary: 'The name acc is restricted.' };

const check = (repo, sha, name, fields = {}) =>
  createCheck(repo.record, OTHER_CI, { name, head_sha: sha, conclusion: 'failure', output: LINT, ...fields });
const status = (repo, sha, context, description, state = 'failure') =>
  createStatus(repo.record, OTHER_CI.bot, { sha, context, description, state });

async function ignoredOn(app) {
  const events = await inDatabase(app, ({ ignored }) => ignored.find({ repositoryIds: null }, { offset: 0, limit: 9 }));
  return events.map(({ number, reason }) => [number, reason]);
}

test('another CI gets a repair only for a new failure that says what is wrong, and one for several', async () => {
  const { github, repo, model, app } = await startPreparedWorld();
  const pull = await fixedIssue(github, model, app);
  model.on('code', addNote('one'));
  // The stand-in answers no request while `act` runs, so the product finds all its results at once.
  const together = (act) => {
    act();
    return app.settled();
  };

  await together(() => {
    for (const sha of [repo.record.tip('main'), pull.head]) {
      check(repo, sha, 'audit');
      status(repo, sha, 'size', 'The bundle is over its limit');
    }
    for (const conclusion of ['cancelled', 'action_required', 'failure', 'success'])
      check(repo, pull.head, 'flaky', { conclusion });
    status(repo, pull.head, 'license/cla', 'Contributor License Agreement is not signed yet.');
  });
  expect([model.tasks.length, pull.botComments]).toEqual([1, []]);

  await together(() => status(repo, pull.head, 'ci/circleci: build', 'Your tests failed on CircleCI'));
  await together(() => check(repo, pull.head, 'e2e', { output: undefined }));
  expect(pull.botComments).toEqual([expect.stringMatching(/`e2e`, `ci\/circleci: build`, but reports too little/)]);

  const annotations = [{ path: TOTAL, start_line: 2, end_line: 2, annotation_level: 'failure', message: 'Rename it' }];
  await together(() => {
    check(repo, pull.head, 'lint', { output: { ...LINT, text: `Used ghp_${'a1'.repeat(18)}`, annotations } });
    status(repo, pull.head, 'coverage', '78% of the diff is hit', 'error');
  });
  const [, first] = model.prompts('code');
  expect(pull.commits).toHaveLength(2);
  for (const text of [`${TOTAL}:2: failure: Rename it`, LINT.summary, 'Used [redacted]', '78% of the diff'])
    expect(first).toContain(text);
  expect(first).not.toMatch(/audit|bundle|Agreement/);
  expect(await ignoredOn(app)).toContainEqual([pull.number, 'red-on-base']);
});

longTest('Actions, check runs and statuses share the limit of two repairs', async () => {
  const { github, repo, model, app } = await startPreparedWorld();
  const pull = await fixedIssue(github, model, app);
  model.on('code', addNote('one')).on('code', addNote('two'));

  repo.finishCi({ sha: pull.head, conclusion: 'failure' });
  await app.settled();
  status(repo, pull.head, 'coverage', '79% of the diff is hit');
  await app.settled();
  check(repo, pull.head, 'lint');
  await app.settled();

  expect(pull.commits).toHaveLength(3);
  expect(pull.botComments.at(-1)).toContain('still fails after 2 repairs, in `lint`');
});

longTest('an App that may not read statuses still repairs a failed check run', async () => {
  const { github, repo, model, app } = await startPreparedWorld();
  const { statuses: _, ...permissions } = PERMISSIONS;
  repo.record.installation.permissions = permissions;
  const pull = await fixedIssue(github, model, app);
  model.on('code', addNote('one'));

  check(repo, pull.head, 'lint');
  await app.settled();

  expect(pull.commits).toHaveLength(2);
});

longTest("with repair_updates, a failed status on a bot's update starts a repair, however little it says", async () => {
  const { repo, model, app } = await startPreparedWorld({ config: 'repair_updates: true\n' });
  const files = { 'deps/Cargo.lock': 'pad 2.0.0\n' };
  const update = repo.openPull({ by: 'dependabot[bot]', branch: 'dependabot/cargo/pad-2.0.0', files, title: 'Bump' });
  solve(model);

  status(repo, update.head, 'ci/circleci: build', 'Your tests failed on CircleCI');
  await app.settled();

  expect(update.botText).toContain('Opened #2 to replace this pull request.');

  const rebased = repo.record.commit(
    account('dependabot[bot]'),
    update.branch,
    { 'deps/Cargo.lock': 'pad 2.0.1\n' },
    'Bump',
  );
  status(repo, rebased, 'ci/circleci: build', 'Your tests failed on CircleCI');
  await app.settled();
  expect(await ignoredOn(app)).toContainEqual([update.number, 'repaired']);
});
