import { parse } from 'yaml';
import { calculator, nodeTests, solve } from '../support/fixtures/calculator.ts';
import { longTest } from '../support/long.ts';
import { bash, submit } from '../support/model/steps.ts';
import { startWorld } from '../support/story/start-world.ts';

/** The tests start only with a variable that nothing but a script names. */
const needing = (variable) => ({
  'package.json': calculator.files['package.json'].replace('node --test', 'node --import ./guard.js --test'),
  'guard.js': `if (!process.env.${variable}) throw new Error('${variable} is not set');\n`,
});
const recipeFor = (variable) => `env:\n  ${variable}: "1"`;
const REPORT = '<testsuite><testcase name="sum adds numbers" file="test/sum.test.js"/></testsuite>';

test('a recipe is accepted when it is real, kept for later tasks, and redone when it stops working', async () => {
  const { repo, model, app } = await startWorld({ files: needing('MODE') });
  const look = bash('cat guard.js');
  const forged = submit({ recipe: `test: echo '${REPORT}' >report.xml\ntest_report: report.xml` });
  const editing = submit({ recipe: 'setup: echo >guard.js' });
  const copied = submit({
    recipe: `setup: mkdir ~/copy && cp -r src package.json ~/copy
test: cp -r test ~/copy && (cd ~/copy && node --test --test-reporter=junit) >report.xml
test_report: report.xml`,
  });
  const loosening = submit({ recipe: 'proof: preferred\nsetup: npm ci' });
  const elsewhere = submit({ recipe: 'setup: npm ci --registry https://registry.invalid' });
  const real = submit({ recipe: `# @everyone\n${recipeFor('MODE')}` });
  solve(model).on('setup', look, forged, editing, copied, loosening, elsewhere, real);
  model.on('setup', submit({ recipe: recipeFor('STAGE') }));

  const first = repo.askForFix();
  await app.settled();

  expect(model.prompts('setup')).toEqual([expect.stringContaining('MODE is not set')]);
  expect(model.saw(calculator.issue.title, 'setup')).toBe(false);
  expect(model.resultOf(look)).toContain('process.env.MODE');
  expect(model.resultOf(forged)).toContain('their results did not show it');
  expect(model.resultOf(editing)).toContain('The install changed tracked files: guard.js');
  expect(model.resultOf(copied)).toContain('they run a copy of the code');
  expect(model.resultOf(loosening)).toContain('proof: unknown key');
  expect(model.resultOf(elsewhere)).toContain('names the host registry.invalid');
  expect(first.pull.body).toMatch(/Reproduced and passing.*A model wrote the commands/s);
  expect(first.botComments[0]).toContain(`\`\`\`yaml\n${recipeFor('MODE')}\n\`\`\``);

  const second = repo.askForFix();
  await app.settled();

  expect(model.timesAsked('setup')).toBe(1);
  expect(second.pull.body).toMatch(/Reproduced and passing.*A model wrote the commands/s);
  expect(second.botComments[0]).not.toContain('```yaml');

  repo.push('main', needing('STAGE'));
  const third = repo.askForFix();
  await app.settled();

  expect(model.prompts('setup')[1]).toMatch(/recipe_that_stopped_working>\nenv:\n {2}MODE.*STAGE is not set/s);
  expect(third.pull.body).toContain('Reproduced and passing');
  expect(third.botComments[0]).toContain(recipeFor('STAGE'));
}, 240_000);

test('a set-up that fails leaves the original cause, and is not paid for twice', async () => {
  const dependency = '"dependencies": { "licensed-library": "file:missing.tgz" }, "scripts"';
  const files = { 'package.json': calculator.files['package.json'].replace('"scripts"', dependency) };
  const { repo, model, app } = await startWorld({ files });
  model.on('setup', submit({ summary: 'It needs a licensed library.' }));

  for (const _ of ['first', 'second']) {
    const issue = repo.askForFix();
    await app.settled();

    const said = issue.botComments.join('\n');
    expect(said).toMatch(/setup was skipped:.*It needs a licensed library/);
    expect(said).toMatch(/dependencies do not install.*missing\.tgz/s);
    expect(model.stages.filter((stage) => stage !== 'triage')).toEqual(['setup']);
  }
});

longTest('redgreen doctor --setup prints the recipe and what it cost, and keeps it', async () => {
  const { repo, model, app } = await startWorld({ files: needing('MODE'), serve: false });
  const recipe = `runtimes:\n  node: ">=8"\n${recipeFor('MODE')}`;
  model.on('setup', submit({ recipe }));
  const clone = repo.clone();
  const doctor = async (...flags) =>
    JSON.parse((await app.command('doctor', '--repo', clone, '--json', ...flags)).stdout);
  const about = (wanted, { checks }) => checks.find(({ subject }) => subject === wanted);

  expect(about('Set-up', await doctor()).cure).toContain('`redgreen doctor --setup`');
  expect(model.timesAsked('setup')).toBe(0);

  const found = await doctor('--setup');
  expect(found.repository.tests).toEqual({ passed: 3, failed: 0, skipped: 0 });
  expect(parse(found.agent_yml)).toEqual({ ...parse(recipe), proof: 'required' });
  expect(found.setup).toMatchObject({ status: 'found', recipe, kept: true, spend: { calls: 1 } });
  expect(about('Set-up', found).finding).toContain('1 model call');
  expect(about('Runtime', found).finding).toContain("`the model's recipe` asks for `>=8`");

  expect((await doctor('--setup')).setup).toMatchObject({ status: 'reused', recipe, spend: { calls: 0 } });
});

longTest('a recipe is looked for when most tests crash, and must make more of them pass', async () => {
  const cases = Object.fromEntries([...'abcdefghij'].map((name) => [name, 'process.env.MODE.trim()']));
  const { repo, model, app } = await startWorld({ files: { 'test/mode.test.js': nodeTests('', cases) } });
  const useless = submit({ recipe: recipeFor('OTHER') });
  solve(model).on('setup', useless, submit({ recipe: recipeFor('MODE') }));

  const issue = repo.askForFix();
  await app.settled();

  expect(model.resultOf(useless)).toContain('No more tests pass than without a recipe');
  expect(issue.botComments[0]).toContain(recipeFor('MODE'));
});

test('pins that disagree are left to a person', async () => {
  const { repo, model, app } = await startWorld({ files: { '.nvmrc': '18\n', '.node-version': '20\n' } });

  const issue = repo.askForFix();
  await app.settled();

  expect(issue.botComments.join('\n')).toMatch(/\.nvmrc.*Make them agree/s);
  expect(model.timesAsked('setup')).toBe(0);
});
