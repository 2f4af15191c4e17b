import { parse } from 'yaml';
import { settingsSchema } from '../../src/core/task/settings.ts';
import { nodeTests } from '../support/fixtures/calculator.ts';
import { answerTo } from '../support/story/journeys.ts';
import { startWorld } from '../support/story/start-world.ts';

const MOON = { 'test/moon.test.js': nodeTests('', { 'the moon is cheese': "assert.equal('rock', 'cheese')" }) };

test('/agent doctor reports the tests and the model, offers settings, and starts no task', async () => {
  const { repo, model, app } = await startWorld({ files: MOON });

  const report = await answerTo(repo.openIssue(), '/agent doctor', app);

  expect(report).toMatch(/\*\*Ready\.\*\*/);
  expect(report).toMatch(/Toolchain:\*\* Node/);
  expect(report).toMatch(/`npm test` took \d+ s: 3 tests passed/);
  expect(report).toMatch(/Failing on base.*the moon is cheese/s);
  expect(report).toMatch(/Branch rules.*Model.*price is not known/s);
  expect(settingsSchema.parse(parse(/```yaml\n(.*)```/s.exec(report)[1])).proof).toBe('required');
  expect(model.stages).toEqual([]);
  expect(repo.botPushes).toEqual([]);
});

test('redgreen doctor prints each problem with its remedy, and exits with 1', async () => {
  const config = 'setup: echo "no such library" && exit 3\n';
  const { repo, app } = await startWorld({ config, serve: false, env: { AGENT_MODEL: '' } });

  const { code, stdout } = await app.command('doctor', '--repo', repo.clone(), '--json');

  const { ready, checks, agent_yml: suggested } = JSON.parse(stdout);
  expect([code, ready]).toEqual([1, false]);
  expect(checks.filter(({ status }) => status === 'problem')).toEqual([
    expect.objectContaining({ subject: 'Model', finding: expect.stringContaining('AGENT_MODEL is not set') }),
    expect.objectContaining({ subject: 'Install', detail: 'no such library', cure: expect.stringContaining('setup') }),
  ]);
  expect(suggested).toContain('# setup:');
});

test("redgreen doctor --server checks the App's key, and keeps its progress out of the JSON", async () => {
  const { app } = await startWorld({ serve: false });
  Object.assign(app.env, app.serverEnv);

  const accepted = await app.command('doctor', '--server', '--json');
  const { checks, spend } = JSON.parse(accepted.stdout);
  expect([accepted.code, checks[0].subject]).toEqual([0, 'GitHub App']);
  expect(accepted.stderr).toContain(': a tool call…');
  expect(spend.tokens).toBeGreaterThan(0);
  app.env.APP_ID = '999';
  const refused = await app.command('doctor', '--server');
  expect([refused.code, refused.stdout]).toEqual([1, expect.stringContaining('GitHub refused its key')]);
});
