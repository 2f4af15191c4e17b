import { calculator } from '../../support/fixtures/calculator.ts';
import { longTest } from '../../support/long.ts';
import { meanwhile, submit } from '../../support/model/steps.ts';
import { Repository } from '../../workspace/repository.ts';
import { useRunner } from './rig.ts';

const begin = useRunner();
const settings = { test: 'node --test', limits: { slow_suite_seconds: 0.1 } };
const waiting = (seconds) => `await new Promise((resolve) => setTimeout(resolve, ${seconds * 1000}));\n`;

async function beginWith(files, steps, more = {}) {
  const repository = new Repository();
  repository.commit(files);
  return begin({ repository, repositoryId: crypto.randomUUID(), settings: { ...settings, ...more }, steps });
}
const ENDLESS = { ...calculator.files, 'test/slow.test.js': waiting(600) };
const never = () => new Promise(() => {});

test('the model writes its test while a slow baseline runs, and a stop ends both', async () => {
  const stop = () => store.tasks.requestCancellation(id, { cause: 'stopped' }).then(never);
  const { id, store, run } = await beginWith(ENDLESS, [meanwhile(stop)]);

  expect(await run()).toMatchObject({ status: 'cancelled', isBaselineRunning: true });
});

longTest('a question does not wait for the baseline', async () => {
  const { run } = await beginWith(ENDLESS, [submit({ status: 'question', question: 'Which?', summary: 'Which?' })]);

  expect((await run()).stop).toMatchObject({ cause: 'question' });
});

longTest(
  'a baseline that shows a broken environment only at its end stops the model, also on another worker',
  async () => {
    const stopping = new AbortController();
    const files = { 'test/db.test.mjs': `${waiting(8)}throw new Error('connect ECONNREFUSED 127.0.0.1:5432');\n` };
    const steps = [meanwhile(() => Promise.resolve(stopping.abort()).then(never))];
    const { run, moveToAnotherMachine } = await beginWith(files, steps, { stages: { setup: false } });

    expect(await run(stopping.signal)).toMatchObject({ status: 'running', isBaselineRunning: true });
    moveToAnotherMachine();
    expect((await run()).stop).toMatchObject({ cause: 'environment' });
  },
);
