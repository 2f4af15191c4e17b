import { calculator, NEW_TEST, NEW_TEST_NAME, NEW_TEST_TEXT, SUM } from '../support/fixtures/calculator.ts';
import { longTest } from '../support/long.ts';
import { bash, edit, submit, write } from '../support/model/steps.ts';
import { ALL_GREEN } from '../support/story/pull.ts';
import { startWorld } from '../support/story/start-world.ts';

const LIMIT = 'src/limit.js';
const LINT = { command: 'npm run lint' };
const manifest = JSON.parse(calculator.files['package.json']);
const files = {
  'package.json': JSON.stringify({ ...manifest, scripts: { ...manifest.scripts, lint: 'sh tools/lint.sh' } }),
  'tools/lint.sh': `! grep -nwf .lintrc src/*.js | grep -v eslint-disable | sed -E 's/^([^:]+:[0-9]+):.*/\\1:1: error: Banned/' | grep .`,
  '.lintrc': 'var\n',
  [LIMIT]: 'export var LIMIT = 10;\n',
};
const correct = [edit(LIMIT, 'var', 'const'), submit({})];

test('a red linter that triage took for a bug is corrected, proven, and judged again after a person silences it', async () => {
  const { repo, model, app } = await startWorld({ files });
  const [madeUp, silenced] = [submit({ command: `grep -q const ${LIMIT}` }), submit({})];
  model
    .on('reproduce', submit({ status: 'other_kind', kind: 'check', summary: 'Only the linter fails.' }))
    .on('reproduce', madeUp, submit(LINT))
    .on(
      'code',
      edit(LIMIT, ';', '; // eslint-disable-line'),
      bash('echo none >.lintrc; echo true >tools/lint.sh'),
      silenced,
      bash('git checkout .'),
      correct,
    );

  const issue = repo.askForFix({ title: 'Lint is red' });
  await app.settled();

  const { pull } = issue;
  expect(model.prompts('reproduce')[1]).toContain('It is not `fix`. Only the linter fails.');
  expect(model.resultOf(madeUp)).toContain("not one of the repository's own commands");
  expect(model.prompts('code')[0]).toMatch(/<measurement>.*src\/limit.js:1:1: error: Banned/s);
  expect(model.resultOf(silenced)).toMatch(
    /changed in .lintrc, tools\/lint.sh.*Suppressions were added: src\/limit.js/s,
  );
  expect(pull).toMatchObject({ paths: [LIMIT], isDraft: false, conclusions: ALL_GREEN });
  expect(pull.body).toMatch(/`npm run lint` exits with 1.*It exits with 0.*Run it yourself: `npm run lint`/s);
  expect(pull.check('tester').output.title).toBe('The failing check now passes');

  pull.push({ '.lintrc': 'nothing\n' }, 'Loosen the linter');
  pull.comment('/agent review');
  await app.settled();

  expect(pull.conclusions.tester).toBe('action_required');
  expect(pull.checkText('tester')).toMatch(/Unproven.*or its settings, changed in .lintrc/);
});

longTest('a stricter setting is frozen, and joins the change only if the issue asks for it', async () => {
  const { repo, model, app } = await startWorld({ files: { ...files, [LIMIT]: '' } });
  const stricter = (quote) => submit({ ...LINT, files: ['.lintrc'], quote });
  const [unasked, loosened] = [stricter('Ban whatever you like'), submit({})];
  model
    .on('triage', submit({ kind: 'check' }))
    .on('reproduce', write('.lintrc', 'var\nacc\n'), unasked, stricter('ban the name acc'))
    .on(
      'code',
      write('.lintrc', 'var\n'),
      loosened,
      write('.lintrc', 'var\nacc\n'),
      bash(`sed -i s/acc/total/ ${SUM}`),
      submit({}),
    );

  const issue = repo.askForFix({ title: 'Ban the name `acc`, and fix what that finds' });
  await app.settled();

  expect(model.resultOf(unasked)).toContain('`quote` is not from the request');
  expect(model.resultOf(loosened)).toContain('A frozen file was altered: .lintrc');
  expect(issue.pull).toMatchObject({ paths: ['.lintrc', SUM], conclusions: ALL_GREEN });
  expect(issue.pull.body).toContain('With the new `.lintrc`');
});

longTest('a check that passes changes nothing, and the issue is told so', async () => {
  const { repo, model, app } = await startWorld({ files: { ...files, [LIMIT]: '' } });
  model.on('triage', submit({ kind: 'check' })).on('reproduce', submit(LINT), submit(LINT));

  const issue = repo.askForFix({ title: 'Lint is red' });
  await app.settled();

  expect(issue.botText).toMatch(/could not reproduce.*`npm run lint` passes/s);
  expect([model.timesAsked('code'), repo.botPushes]).toEqual([0, []]);
});

longTest('a build that keeps every test from running is fixed without a search for a set-up', async () => {
  const scripts = { build: `node --check ${LIMIT}`, test: 'npm run build && node --test' };
  const { repo, model, app } = await startWorld({
    files: { 'package.json': JSON.stringify({ ...manifest, scripts }), [LIMIT]: 'export const LIMIT = = 10;\n' },
  });
  model
    .on('triage', submit({ kind: 'check' }))
    .on('reproduce', submit({ command: 'npm run build' }))
    .on('code', edit(LIMIT, '= =', '='), submit({}));

  const issue = repo.askForFix({ title: 'The build fails on main' });
  await app.settled();

  expect(model.timesAsked('setup')).toBe(0);
  expect(issue.pull).toMatchObject({ isDraft: false, conclusions: ALL_GREEN });
  expect(issue.pull.body).toMatch(/`npm run build` exits with 1.*3 passing/s);
});

longTest.each([
  ['corrects the code', edit(SUM, 'i = 1', 'i = 0'), 'success'],
  ['edits the test', edit(NEW_TEST, '), 6)', '), 5)'), 'action_required'],
])('a test that always fails is a check, and a change that %s ends as it should', async (_, change, conclusion) => {
  const { repo, model, app } = await startWorld({ files: { [NEW_TEST]: NEW_TEST_TEXT } });
  model
    .on('triage', submit({ kind: 'check' }))
    .on('reproduce', submit({ command: 'npm test' }))
    .on('code', change, submit({ changed_tests: [{ id: `${NEW_TEST} > ${NEW_TEST_NAME}`, reason: 'It is wrong.' }] }));

  const issue = repo.askForFix({ title: 'A test fails on main' });
  await app.settled();

  expect(issue.pull.conclusions.tester).toBe(conclusion);
});
