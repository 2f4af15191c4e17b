import { BUGGY_SUM, IMPORT_SUM, NEW_TEST, nodeTests, SUM } from '../support/fixtures/calculator.ts';
import { submit, write } from '../support/model/steps.ts';
import { answerTo } from '../support/story/journeys.ts';
import { ALL_GREEN } from '../support/story/pull.ts';
import { startWorld } from '../support/story/start-world.ts';

test.each([
  ['refactor', SUM, BUGGY_SUM.replaceAll('acc', 'total'), '3 passing, none broken'],
  ['tests', NEW_TEST, nodeTests(IMPORT_SUM, { zero: 'assert.equal(sum([0]), 0)' }), 'New tests:\n- `zero`'],
  ['docs', 'README.md', '# Calculator\n\nCall `sum`.\n', '3 passing, none broken'],
])('the %s route needs no failing test, and has its own rules and evidence', async (kind, path, text, evidence) => {
  const rules = ['fix', 'refactor', 'tests', 'docs'].map((each) => `## ${each}\nRule: ${each}\n`).join('');
  const { repo, model, app } = await startWorld({ files: { '.github/agent/rules.md': rules } });
  model.on('triage', submit({ kind })).on('code', write(path, text), submit({ files: [path] }));

  const issue = repo.askForFix();
  await app.settled();

  expect(model.timesAsked('reproduce')).toBe(0);
  expect(model.prompts('code')[0].match(/Rule: \w+/g)).toEqual([`Rule: ${kind}`]);
  expect(issue.pull).toMatchObject({ paths: [path], isDraft: false, conclusions: ALL_GREEN });
  expect(issue.pull.body).toContain(evidence);
});

test('a question is answered from the code, by label or by command, and nothing is pushed', async () => {
  const { repo, model, app } = await startWorld();
  model.on('triage', submit({ kind: 'question' })).on('answer', submit({ answer: `The loop is at ${SUM}:4.` }));

  const issue = repo.askForFix();
  await app.settled();

  expect(issue.botComments.at(-1)).toContain(`${SUM}:4`);
  expect(await answerTo(issue, '/agent ask Where is the loop?', app)).toContain(`${SUM}:4`);
  expect(model.stages).toEqual(['triage', 'answer', 'answer']);
  expect(model.prompts('answer')[1]).toContain('Where is the loop?');
  expect(repo.botPushes).toEqual([]);
});
