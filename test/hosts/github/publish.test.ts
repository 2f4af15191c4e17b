import { pino } from 'pino';
import { createClient } from '../../../src/hosts/github/api/client.ts';
import { toOutcome } from '../../../src/hosts/github/api/errors.ts';
import { Publisher } from '../../../src/hosts/github/publish/publisher.ts';
import { openPull } from '../../../src/hosts/github/publish/pull-request.ts';
import { refusedPush } from '../../../src/hosts/github/publish/push.ts';
import { useStore } from '../../store/database.ts';
import { listen, sendJson } from '../../support/http.ts';

const held = useStore();
const LAG_MS = 400;
const publisherFor = (repository) => new Publisher(repository, { store: held.store, secrets: [] }, LAG_MS);
const BLANK = { remoteId: null, contentHash: null, reservedUntil: null };
const httpError = (status) => Object.assign(new Error('Refused'), { status });

/** A resource that takes a moment to create and longer to be listed, and fails once for each of `errors`. */
function slowResource(errors = []) {
  const made = [];
  let listedFrom = 0;
  const repository = { key: crypto.randomUUID() };
  const resource = {
    key: 'comment',
    find: async () => (Date.now() >= listedFrom && made[0]) || null,
    async create() {
      const { error, takesEffect = !error } = errors.shift() ?? {};
      await new Promise((resolve) => setTimeout(resolve, 50));
      if (takesEffect) made.push(made.length + 1);
      listedFrom = Date.now() + LAG_MS - 50;
      if (error) throw error;
      return made.length;
    },
  };
  const ensure = () => publisherFor(repository).ensure(resource);
  const stored = () => held.store.publications.get(repository.key, resource.key);
  const reserve = (reservedUntil) =>
    held.store.publications.set(repository.key, resource.key, { ...BLANK, reservedUntil });
  return { made, ensure, stored, reserve };
}

test('workers that ensure one resource at once create it once', async () => {
  const { made, ensure } = slowResource();
  expect([await Promise.all([ensure(), ensure(), ensure()]), made]).toEqual([[1, 1, 1], [1]]);
});

test("only one worker takes over a crashed worker's reservation", async () => {
  const { made, ensure, reserve } = slowResource();
  await reserve(new Date(0));
  expect([await Promise.all([ensure(), ensure()]), made]).toEqual([[1, 1], [1]]);
});

test.each([true, false])(
  'a write that fails is looked for until the lists have caught up (took effect: %s)',
  async (takesEffect) => {
    const { made, ensure } = slowResource([{ error: httpError(502), takesEffect }]);
    expect([await ensure(), made]).toEqual([1, [1]]);
  },
);

test('a worker that gives up releases its reservation', async () => {
  const { ensure, stored } = slowResource([{ error: httpError(422) }]);
  await expect(ensure()).rejects.toMatchObject({ status: 422 });
  expect(await stored()).toEqual(BLANK);
});

test('a pull request that exists already is waited for and then used, and no other is opened', async () => {
  const methods = [];
  const errors = [{ resource: 'PullRequest', code: 'custom', message: 'A pull request already exists for o:fix.' }];
  const github = await listen(({ method }, response) => {
    methods.push(method);
    if (method === 'POST') sendJson(response, 422, { message: 'Validation Failed', errors });
    else sendJson(response, 200, [{ number: 7, state: 'open' }]);
  });
  await using _github = { [Symbol.asyncDispose]: github.close };
  const log = pino({ level: 'silent' });
  const api = createClient({ apiUrl: github.url, log, authorize: (send) => send('token'), limit: { until: null } });
  const publisher = publisherFor({ key: crypto.randomUUID(), api, ref: { owner: 'o', repo: 'r' } });
  const open = () => openPull(publisher, 'pull', { branch: 'fix', head: 'abc', base: 'main', title: 'Fix', body: '' });

  expect(await open().catch((error) => toOutcome(error, 0))).toMatchObject({ retry: { at: expect.any(String) } });
  expect([await open(), methods]).toEqual([7, ['POST', 'GET']]);
});

test('a publication is stored as last written, for one repository', async () => {
  const { publications } = held.store;
  const written = { ...BLANK, remoteId: '7', contentHash: 'abc' };
  await publications.set('1', 'status', BLANK);
  await publications.set('1', 'status', written);
  expect([await publications.get('1', 'status'), await publications.get('2', 'status')]).toEqual([written, null]);
});

test('after its final content, any other content gets a new version of a resource', async () => {
  const publisher = publisherFor({ key: crypto.randomUUID() });
  const keys = [];
  for (const final of [null, null, { a: 1 }, { a: 1 }, { a: 2 }, null, { a: 2 }])
    keys.push(await publisher.versionedKey('check', final));
  expect(keys).toEqual([1, 1, 1, 1, 2, 3, 3].map((version) => `check:${version}`));
});

const TIMEOUT = '[remote rejected] (Unable to determine if workflow can be created or updated due to timeout)';

test.each([
  [TIMEOUT, {}, { status: 'errored', retry: { at: expect.any(String) } }],
  ['[remote rejected] (failure)\nremote: fatal error in commit_refs', { pauses: 2 }, { status: 'errored' }],
  [TIMEOUT, { pauses: 3 }, { status: 'passed', output: null }],
  [TIMEOUT, { pauses: 3, lostRaces: 1 }, { status: 'failed', failure: { detail: TIMEOUT } }],
  ['remote: GH013: Not on Fridays', {}, { status: 'failed', failure: { summary: 'GitHub refused the push.' } }],
])('the rejection %j after %j', (reason, earlier, outcome) => {
  const state = { pauses: 0, lostRaces: 0, rebases: 0, ...earlier };
  expect(refusedPush(reason, { task: { state }, origin: { pull: null } })).toMatchObject(outcome);
});
