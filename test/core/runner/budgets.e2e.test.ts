import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { statusComment } from '../../../src/messages/status.ts';
import { MODEL } from '../../support/model/server.ts';
import { bash, costing, read, submit } from '../../support/model/steps.ts';
import { scratchFolder } from '../../workspace/repository.ts';
import { useRunner } from './rig.ts';

const begin = useRunner();
const AGENT_MODELS_FILE = join(scratchFolder(), 'models.yml');
writeFileSync(AGENT_MODELS_FILE, `models: { ${MODEL}: { price: { input: 10, output: 10 } } }`);

/** A question whose first turn costs 100,000 tokens, which is a dollar, and whose second would answer it. */
async function costlyQuestion(options) {
  const task = await begin({ kind: 'question', variables: { AGENT_MODELS_FILE }, ...options });
  task.model.on('answer', costing(100_000, read('check.sh')), submit({ answer: 'See check.sh:1.' }));
  return task;
}
const fresh = () => ({ repositoryId: crypto.randomUUID(), accountId: crypto.randomUUID() });

test.each([
  ['usd', 1],
  ['tokens', 100_000],
])("the task's budget in %s stops the next call, and a retry brings a fresh one", async (unit, limit) => {
  const { model, run, resume } = await costlyQuestion({ settings: { limits: { [unit]: limit } } });
  model.on('answer', submit({ answer: 'See check.sh:1.' }));

  expect((await run()).stop).toMatchObject({ cause: 'budget', overrun: { scope: 'task', unit, limit } });
  expect(model.requests).toHaveLength(1);
  expect((await resume('retry')).status).toBe('succeeded');
});

test.each([
  ['repository', 'usd', { settings: { limits: { monthly_usd: 1 } } }, 'repositoryId'],
  ['repository', 'tokens', { settings: { limits: { monthly_tokens: 100_000 } } }, 'repositoryId'],
  ['installation', 'usd', { daily: { usd: 1 } }, 'accountId'],
  ['installation', 'tokens', { daily: { tokens: 100_000 } }, 'accountId'],
])("the %s's budget in %s holds across its tasks and their retries", async (scope, unit, limits, key) => {
  const ids = fresh();
  const stop = { cause: 'budget', overrun: { scope, unit } };
  expect((await (await costlyQuestion({ ...limits, ...ids })).run()).stop).toMatchObject(stop);

  const { model, run, resume } = await costlyQuestion({ ...limits, ...fresh(), [key]: ids[key] });

  expect([await run(), await resume('retry')]).toMatchObject([{ stop }, { stop }]);
  expect(model.requests).toEqual([]);
});

test.each([
  ['repository', { settings: { limits: { monthly_minutes: 1 } } }],
  ['installation', { daily: { minutes: 1 } }],
])("the %s's minutes count too", async (scope, limits) => {
  const { id, store, run } = await costlyQuestion({ ...limits, ...fresh() });
  await store.ledger.chargeTime(await store.tasks.get(id), 60_000);

  expect((await run()).stop.overrun).toMatchObject({ scope, unit: 'minutes' });
});

test("the task's minutes end a running command", async () => {
  const { id, model, store, run } = await begin({ kind: 'docs', settings: { limits: { minutes: 10 } } });
  model.on('code', async () => {
    await store.ledger.chargeTime(await store.tasks.get(id), 600_000);
    return bash('sleep 500');
  });

  expect((await run()).stop.overrun).toMatchObject({ scope: 'task', unit: 'minutes' });
});

test('at 80% the host is warned, and the task goes on', async () => {
  const { host, run } = await costlyQuestion({ settings: { limits: { usd: 1.2 } } });

  expect((await run()).status).toBe('succeeded');
  expect(host.reports[0].warnings).toEqual([]);
  expect(host.reports.at(-1)).toMatchObject({
    warnings: [{ scope: 'task', unit: 'usd', limit: 1.2 }],
    bill: { lines: [{ stage: 'answer', model: MODEL, calls: 2, usd: expect.closeTo(1, 1) }] },
  });
});

test('an unknown price is not zero, and the token limit still holds', async () => {
  const { host, run } = await costlyQuestion({ variables: {}, settings: { limits: { usd: 0.01, tokens: 100_000 } } });

  expect((await run()).stop.overrun.unit).toBe('tokens');
  expect(host.reports.at(-1).bill.usd).toBeNull();
  expect(statusComment(host.reports.at(-1))).toContain(`\`${MODEL}\` is not known, so only the token limit applies`);
});
