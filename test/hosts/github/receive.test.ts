import { createHmac } from 'node:crypto';
import { pino } from 'pino';
import { createReceiver } from '../../../src/hosts/github/webhooks/receive.ts';
import { Queue } from '../../../src/store/queue.ts';
import { useStore } from '../../store/database.ts';

const SECRET = 'a-webhook-secret';
const LABELLED = { action: 'labeled', installation: { id: 1 }, repository: { id: 2 }, issue: { number: 3 } };

const held = useStore();
let queue: Queue;
let receive: Awaited<ReturnType<typeof createReceiver>>;

beforeAll(async () => {
  queue = await Queue.start(held.connection, held.place.options.onError);
  receive = await createReceiver({
    secret: SECRET,
    allowedOwners: [],
    store: held.store,
    queue,
    log: pino({ enabled: false }),
  });
});
afterAll(() => queue.stop());

function deliver(id, event, payload, secret = SECRET) {
  const body = Buffer.from(JSON.stringify(payload));
  return receive({ id, event, body, signature: `sha256=${createHmac('sha256', secret).update(body).digest('hex')}` });
}

test('of a burst, each delivery that is for us is stored with one job, however often it comes', async () => {
  const receipts = await Promise.all([
    ...['a', 'b', 'a'].map((id) => deliver(id, 'issues', LABELLED)),
    deliver('forged', 'issues', LABELLED, 'another secret'),
    deliver('odd', 'issues', []),
    deliver('chat', 'issue_comment', { ...LABELLED, action: 'created', comment: { body: 'Me too' } }),
    deliver('unwanted', 'issues', { ...LABELLED, action: 'pinned' }),
  ]);
  expect(receipts).toEqual(['accepted', 'accepted', 'accepted', 'bad-signature', 'malformed', 'accepted', 'accepted']);
  expect(await deliver('b', 'issues', LABELLED)).toBe('accepted');
  await held.store.db
    .updateTable('deliveries')
    .set({ received_at: new Date(0) })
    .where('id', '=', 'a')
    .execute();
  expect([(await held.store.inbox.unhandledDeliveries()).sort(), await queue.pending()]).toEqual([['a', 'b'], 2]);
});
