import { BUGGY_SUM, FIXED_SUM, SUM, solve } from '../support/fixtures/calculator.ts';
import { longTest } from '../support/long.ts';
import { submit, write } from '../support/model/steps.ts';
import { SonarServer, VAR_MESSAGE } from '../support/sonar.ts';
import { startWorld } from '../support/story/start-world.ts';

const QUALITY = 'stages: { quality: true }\n';
const LINT = `${QUALITY}lint: sh lint.sh\n`;
const OLD = 'export var old = 1;\n';
const files = {
  [SUM]: BUGGY_SUM + OLD,
  'lint.sh': `grep -q CRASH src/sum.js && echo 'Out of memory' && exit 2
! grep -n 'var ' src/*.js | sed -E 's/^([^:]+:[0-9]+):.*/\\1:1: error: Unexpected var. [no-var]/' | grep .`,
};
const attempt = (text) => [write(SUM, text), submit({})];
const withNewVar = attempt(`// Sums.\n${FIXED_SUM.replace('let acc', 'var acc')}${OLD}`);
const clean = attempt(`// Sums.\n${FIXED_SUM}${OLD}`);
const objections = (model) => /<last_attempt_failed>(.*)<\/last_attempt_failed>/s.exec(model.prompts('code')[1])[1];

test('a new lint error goes back to the coder with its line, and an old one that has moved does not', async () => {
  const { repo, model, app } = await startWorld({ files, config: LINT });
  solve(model, withNewVar, clean);

  const issue = repo.askForFix();
  await app.settled();

  expect(objections(model).match(/src\/sum.js:\d+ .*/g)).toEqual([`${SUM}:4 Unexpected var.`]);
  expect(model.timesAsked('reviewer')).toBe(1);
  expect(issue.pull.check('quality')).toMatchObject({
    conclusion: 'success',
    output: { summary: expect.stringContaining('0 new errors, and 1 that the base commit has too') },
  });
});

test('a linter that crashes on the change has not passed it', async () => {
  const { repo, model, app } = await startWorld({ files, config: LINT });
  solve(model, attempt(`// CRASH\n${FIXED_SUM}`), clean);

  repo.askForFix();
  await app.settled();

  expect(objections(model)).toContain('Out of memory');
});

longTest.each([
  ['no tool', QUALITY, 'No build, linter or type checker was found'],
  ['a tool that never works', `${QUALITY}lint: no-such-linter\n`, 'with or without the change'],
])('with %s the stage is skipped, and says why', async (_, config, reason) => {
  const { repo, model, app } = await startWorld({ config });
  solve(model);

  const issue = repo.askForFix();
  await app.settled();

  expect(issue.botText).toContain('quality was skipped');
  expect(issue.botText).toContain(reason);
  expect(issue.pull.check('quality')).toBeUndefined();
});

describe('with SonarQube', () => {
  let sonar: SonarServer;
  beforeEach(async () => {
    sonar = await SonarServer.start();
  });
  afterEach(() => sonar.close());

  longTest('a failed gate gives the coder file and line, and the token stays outside the sandbox', async () => {
    const config = `${QUALITY}lint: "! env | grep SONAR | sed 's/^/env.txt:1: /' | grep ."\n`;
    const { repo, model, app } = await startWorld({ files, config, env: sonar.env });
    solve(model, withNewVar, clean);

    const issue = repo.askForFix();
    await app.settled();

    expect(objections(model).match(/src\/sum.js:\d+ .*/g)).toEqual([`${SUM}:4 ${VAR_MESSAGE}`]);
    const { conclusion, output } = issue.pull.check('quality');
    expect(conclusion).toBe('success');
    expect(output.summary).toContain('1 new issue found, 1 resolved.');
    expect(output.summary).toContain(': no errors.');
    expect(model.saw(sonar.token)).toBe(false);
  });

  longTest('an analysis that fails is no pass: the task waits, and nothing is pushed', async () => {
    const { repo, model, app } = await startWorld({ config: QUALITY, env: sonar.env });
    sonar.ending = 'FAILED';
    solve(model);

    const issue = repo.askForFix();
    await app.settled();

    expect(issue.botText).toContain('analysis ended as FAILED');
    expect(repo.botPushes).toEqual([]);
  });
});
