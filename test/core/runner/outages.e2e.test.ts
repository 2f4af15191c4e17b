import { DatabaseLost } from '../../../src/store/outage.ts';
import { submit } from '../../support/model/steps.ts';
import { useRunner } from './rig.ts';

const begin = useRunner();

async function question() {
  const task = await begin({ kind: 'question' });
  task.model.on('answer', submit({ answer: 'See check.sh:1.' }));
  return task;
}

/** The next call of the method that `applies` to meets a lost database, before or after it has taken effect. */
function loseOnce(object, method, { takesEffect = false, applies = () => true } = {}) {
  const real = object[method].bind(object);
  object[method] = async (...args) => {
    if (!applies()) return real(...args);
    delete object[method];
    if (takesEffect) await real(...args);
    throw new DatabaseLost();
  };
}

test('a lost database costs no answer of the model, saves nothing twice, and is no crash', async () => {
  const { id, model, store, run } = await question();
  const hasAnswered = () => model.requests.length > 0;
  loseOnce(store.tasks, 'claim', { takesEffect: true });
  loseOnce(store.ledger, 'chargeCall', { takesEffect: true });
  loseOnce(store, 'transaction', { takesEffect: true, applies: hasAnswered });
  loseOnce(store.tasks, 'release');

  expect((await run()).status).toBe('succeeded');

  const events = store.db.selectFrom('events').select('id').where('task_id', '=', id).where('stage', '=', 'answer');
  expect([model.requests.length, (await events.execute()).length, (await store.ledger.bill(id)).calls]).toEqual([
    1, 1, 1,
  ]);
  expect((await store.tasks.claim(id)).crashes).toBe(0);
});

test("a database that is lost inside a stage is not that stage's error, however often", async () => {
  const { host, run } = await question();
  const { preflight } = host;
  let losses = 2;
  host.preflight = () => (losses-- > 0 ? Promise.reject(new DatabaseLost()) : preflight());

  expect((await run()).status).toBe('succeeded');
});

test('a worker that is stopping does not wait for the database', async () => {
  const { store, run } = await question();
  loseOnce(store.tasks, 'claim');

  await expect(run(AbortSignal.abort())).rejects.toBeInstanceOf(DatabaseLost);
});

test('a full disk makes the task wait for a time, and not for a person', async () => {
  const { host, run } = await question();
  host.fetch = () => Promise.reject(new Error('ENOSPC: no space left on device, write'));

  expect((await run()).stop).toMatchObject({ cause: 'time', reason: "The worker's disk is full." });
});
