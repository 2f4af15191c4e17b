import { createHmac } from 'node:crypto';
import { pino } from 'pino';
import { failingPart } from '../../../src/hosts/github/ci/actions.ts';
import { needsPerson, saysEnough } from '../../../src/hosts/github/ci/wording.ts';
import { nextSchedule } from '../../../src/hosts/github/reconcile.ts';
import { handleDelivery } from '../../../src/hosts/github/webhooks/dispatch.ts';
import { createReceiver } from '../../../src/hosts/github/webhooks/receive.ts';
import { Queue } from '../../../src/store/queue.ts';
import { createTask, useStore } from '../../store/database.ts';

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
    app: { login: async () => 'fixer[bot]' },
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

test('in a burst, each relevant delivery is stored with one job, however often it arrives', async () => {
  const receipts = await Promise.all([
    ...['a', 'b', 'a'].map((id) => deliver(id, 'issues', LABELLED)),
    deliver('forged', 'issues', LABELLED, 'another secret'),
    deliver('odd', 'issues', []),
    deliver('chat', 'issue_comment', { ...LABELLED, action: 'created', comment: { body: 'Me too' } }),
    deliver('other', 'issue_comment', { ...LABELLED, action: 'created', comment: { body: '@redgreen, see this' } }),
    deliver('unwanted', 'issues', { ...LABELLED, action: 'pinned' }),
  ]);
  expect(receipts).toEqual([
    'accepted',
    'accepted',
    'accepted',
    'bad-signature',
    'malformed',
    ...Array(3).fill('accepted'),
  ]);
  expect(await deliver('b', 'issues', LABELLED)).toBe('accepted');
  await held.store.db
    .updateTable('deliveries')
    .set({ received_at: new Date(0) })
    .where('id', '=', 'a')
    .execute();
  expect([(await held.store.inbox.unhandledDeliveries()).sort(), await queue.pending()]).toEqual([['a', 'b'], 2]);
});

test('of the results of CI, only failures are stored, and those of Actions only once', async () => {
  const check = (conclusion, slug) => ['check_run', { action: 'completed', check_run: { conclusion, app: { slug } } }];
  const results = {
    pending: ['status', { state: 'pending' }],
    success: ['status', { state: 'success' }],
    error: ['status', { state: 'error' }],
    cancelled: check('cancelled', 'other-ci'),
    job: check('failure', 'github-actions'),
    failure: check('failure', 'other-ci'),
  };
  const stored = [];
  for (const [id, [event, payload]] of Object.entries(results)) {
    await deliver(id, event, { ...ENVELOPE, ...payload });
    if (await held.store.inbox.hasDelivery(id)) stored.push(id);
  }
  expect(stored).toEqual(['error', 'failure']);
});

test('a check that waits for a person is known by its name', () => {
  const forPeople = ['license/cla', 'EasyCLA', 'DCO', 'policy-bot: main', 'Semantic Pull Request', 'WIP'];
  const forCode = ['clang-tidy', 'approval-tests', 'reviewdog', 'license-headers', 'ci/circleci: build'];
  expect([...forPeople, ...forCode].filter(needsPerson)).toEqual(forPeople);
});

test.each([
  ['ci/circleci: build', 'Your tests failed on CircleCI', false],
  ['buildkite/app', 'Build #123 failed (3 minutes, 2 seconds)', false],
  ['continuous-integration/jenkins/pr-head', 'This commit cannot be built', false],
  ['main', '**[View the CircleCI workflow](https://ci.example/a/b)**\n* <b>Failed</b> https://ci.example/c', false],
  ['lint', 'Lint failed: acc is restricted', true],
  ['codecov/patch', '78.00% of diff hit (target 80.00%)', true],
])('whether %s says enough with "%s"', (name, text, expected) => {
  expect(saysEnough(name, text)).toBe(expected);
});

const ENVELOPE = { installation: { id: 1 }, repository: { id: 7 } };

/** Returns whether the delivery is still stored after one try. */
async function isKept(event, payload) {
  const [id, { store, queue }] = [crypto.randomUUID(), held];
  await store.inbox.insertDeliveries([{ id, event, payload: JSON.stringify(payload) }]).execute();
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

const stamped = (...lines) => lines.map((line) => `2026-01-02T03:04:05.6789012Z ${line}\r\n`).join('');

test('only the failing step is kept, without time stamps or colours', () => {
  const log = stamped(
    '##[group]Run npm ci',
    'added 9',
    '##[group]Run npm test',
    '\x1b[31m1 failing\x1b[0m',
    '##[error]Exit 1',
    'Cleaning up',
  );
  expect(failingPart(log, [])).toBe('##[group]Run npm test\n1 failing\n##[error]Exit 1\n');
});

test('a log with no error line is kept to its end', () => {
  expect(failingPart(stamped('Killed'), [])).toBe('Killed\n');
});

test('a 300 KB log full of emoji: cut on a character boundary, and the verdict is kept', () => {
  const part = failingPart(`${'😀'.repeat(75_000)}\n##[error]Exit 1`, []);
  expect(Buffer.byteLength(part)).toBeLessThanOrEqual(7000);
  expect(part.replace(/^\ufffd/, '')).toMatch(/^[😀…\n]+##\[error\]Exit 1$/u);
});

test('no cut leaves half a secret', () => {
  expect(failingPart('correct-horse-battery '.repeat(1000), ['correct-horse-battery'])).not.toMatch(/corr|tery/);
});

test('a new problem brings the next round forward, and a lasting one does not', () => {
  let schedule = { delayMs: 300_000, problems: new Set() };
  const seconds = ['', 'a', 'b', 'bc', 'bc', 'b', '', '', 'd'].map((problems) => {
    schedule = nextSchedule(schedule, new Set(problems));
    return schedule.delayMs / 1000;
  });
  expect(seconds).toEqual([300, 15, 15, 30, 60, 120, 240, 300, 15]);
});
