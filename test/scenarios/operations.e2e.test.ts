import { bash } from '../support/model/steps.ts';
import { inDatabase, pause, solve, startQuickWorld } from '../support/story/quick.ts';

const ask = (app, path, token, method = 'GET') =>
  fetch(app.url + path, { method, headers: token ? { authorization: `Bearer ${token}` } : {} });
const printedToken = (app) => /shown only once:\s+(\S+)/.exec(app.log)?.[1];

test('work waits through a full disk and a pause, and then leaves its metrics and its transcript', async () => {
  const { repo, model, app } = await startQuickWorld({ env: { AGENT_MIN_FREE_GB: '1_000_000' } });
  const token = printedToken(app);
  const full = await ask(app, '/readyz');
  expect([full.status, Object.keys((await full.json()).faults)]).toEqual([503, ['disk']]);

  const held = pause(app);
  solve(model, held, bash('echo looking around'));
  const issue = repo.askForFix();
  await app.until('the delivery to be stored', async () => (await (await ask(app, '/healthz')).json()).pending > 0);
  await app.stop();
  expect(issue.botComments).toEqual([]);

  delete app.env.AGENT_MIN_FREE_GB;
  delete app.serverEnv.AGENT_MIN_FREE_GB;
  app.log = '';
  await app.start();
  expect(printedToken(app)).toBeUndefined();
  await held.reached();
  for (const wrong of [undefined, `${token}x`]) {
    expect((await ask(app, '/api/pause', wrong, 'POST')).status).toBe(401);
    expect((await ask(app, '/metrics', wrong)).status).toBe(401);
  }
  expect(await (await ask(app, '/api/pause', token, 'POST')).json()).toEqual({ paused: true });
  const metrics = async () => (await ask(app, '/metrics', token)).text();
  await app.until('the task to be put back', async () =>
    /jobs\{queue="threads",state="running"\} 0/.test(await metrics()),
  );
  expect(await (await ask(app, '/readyz')).json()).toEqual({ ready: true, paused: true, faults: {} });
  expect(issue.pull).toBeUndefined();

  await ask(app, '/api/resume', token, 'POST');
  await app.settled();
  expect(issue.pull).toBeDefined();
  expect(model.timesAsked('reproduce')).toBe(1);
  expect((await metrics()).split('\n')).toEqual(
    expect.arrayContaining([
      'redgreen_tasks{status="succeeded"} 1',
      'redgreen_paused 0',
      'redgreen_stage_seconds_count{stage="verify",status="passed"} 1',
      expect.stringMatching(/^redgreen_model_tokens_total\{model=".*",type="input"\} [1-9]/),
      expect.stringMatching(/^redgreen_webhook_seconds_count\{receipt="accepted"\} [1-9]/),
    ]),
  );

  const { id, entries } = await inDatabase(app, async (store) => {
    const { id } = await store.db.selectFrom('tasks').select('id').executeTakeFirstOrThrow();
    return { id, entries: await store.transcripts.of(id) };
  });
  const of = (stage, type) =>
    entries.filter((it) => it.stage === stage && it.entry.type === type).map((it) => it.entry);
  expect(of('code', 'began')).toHaveLength(2);
  expect(of('code', 'prompt')[2].messages).toEqual([
    expect.objectContaining({ role: 'tool', text: expect.stringContaining('looking around') }),
  ]);
  expect(of('code', 'diff').at(-1).patch).toContain('-  shift');
  expect(of('verify', 'command')).toContainEqual(expect.objectContaining({ line: 'sh check.sh', exitCode: 0 }));
  expect(app.log).toContain(`"task":"${id}","stage":"verify"`);
});
