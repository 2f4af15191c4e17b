import { submit } from '../support/model/steps.ts';
import { fixedIssue } from '../support/story/journeys.ts';
import { ALL_GREEN } from '../support/story/pull.ts';
import { addNote, startQuickWorld } from '../support/story/quick.ts';
import { marker } from '../support/story/text.ts';

test('CI fails the same way after each push: two tries from its log, then hand over', async () => {
  const { github, repo, model, app } = await startQuickWorld();
  const pull = await fixedIssue(github, model, app);
  model.on('code', addNote('one')).on('code', addNote('two'));
  const rule = marker('rule');
  const log = `##[group]Run lint\n${'😀😀😀😀😀\n'.repeat(15_000)}${rule} is broken\n##[error]Exit code 1.\nCleaning up`;

  for (let failures = 0; failures < 4; failures++) {
    repo.finishCi({ sha: pull.head, conclusion: 'failure', name: 'lint', log });
    await app.settled();
  }

  expect(pull.commits).toHaveLength(3);
  expect(model.prompts('code').slice(1)).toEqual(Array(2).fill(expect.stringContaining(`${rule} is broken`)));
  expect(model.saw('Cleaning up')).toBe(false);
  expect(pull.botComments.filter((text) => text.includes('still fails after 2 repairs, in `lint`'))).toHaveLength(1);
  expect(pull.conclusions).toEqual(ALL_GREEN);
});

test('a check failed earlier and has since passed; another is red on base too: neither starts a repair', async () => {
  const { github, repo, model, app } = await startQuickWorld();
  const pull = await fixedIssue(github, model, app);
  const ours = pull.head;
  const fail = (sha, name) => repo.finishCi({ sha, name, conclusion: 'failure' });

  fail(ours, 'flaky');
  repo.finishCi({ sha: ours, name: 'flaky', conclusion: 'success' });
  for (const sha of [repo.record.tip('main'), ours]) fail(sha, 'audit');
  await app.settled();
  expect(model.tasks).toHaveLength(1);

  // Nor does a failure replace a task that waits for a person.
  model.on('code', submit({ status: 'blocked' }));
  pull.comment('/agent retry Use Python.');
  await app.settled();
  fail(ours, 'lint');
  await app.settled();
  expect(model.tasks).toHaveLength(2);

  // Nor one on a commit that is no longer the head, or that is a person's.
  const theirs = pull.push({ 'NOTES.md': 'By hand.\n' }, 'Add notes');
  await app.settled();
  for (const sha of [ours, theirs]) fail(sha, 'build');
  await app.settled();
  expect(model.timesAsked('code')).toBe(2);
});
