import { pino } from 'pino';
import { handleDelivery } from '../../../src/hosts/github/webhooks/dispatch.ts';
import { createTask, useStore } from '../../store/database.ts';

const held = useStore();
const ENVELOPE = { installation: { id: 1 }, repository: { id: 7 } };

/** Returns whether the delivery is still stored after one try. */
async function isKept(event, payload) {
  const [id, { store, queue }] = [crypto.randomUUID(), held];
  await store.inbox.addDeliveries([{ id, event, payload: JSON.stringify(payload) }]);
  const failure = await handleDelivery(id, { store, queue, log: pino({ level: 'silent' }) }).catch((error) => error);
  const isStored = (await store.inbox.delivery(id)) !== null;
  // The queue tries a job again only if it throws.
  expect(failure !== undefined).toBe(isStored);
  return isStored;
}

test('a webhook that meets a task of a newer release is kept', async () => {
  const { id, state } = await createTask(held.store, { thread: '7#1' });
  const newer = JSON.stringify({ ...state, version: 2 });
  await held.store.db.updateTable('tasks').set({ state: newer }).where('id', '=', id).execute();
  expect(await isKept('issues', { ...ENVELOPE, action: 'deleted', issue: { number: 1 } })).toBe(true);
});

test('a webhook that only a newer release has a handler for is kept', async () => {
  expect(await isKept('issues', { ...ENVELOPE, action: 'pinned' })).toBe(true);
});

test.each([{ ...ENVELOPE, action: 'deleted', issue: { number: 'one' } }, { action: 'deleted' }, ENVELOPE])(
  'a malformed webhook is dropped: %j',
  async (payload) => {
    expect(await isKept('issues', payload)).toBe(false);
  },
);
