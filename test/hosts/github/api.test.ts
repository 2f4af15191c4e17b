import nock from 'nock';
import { pino } from 'pino';
import { createClient, withRetry } from '../../../src/hosts/github/api/client.ts';
import { AccessLost, RateLimited, rateLimitOf, toOutcome } from '../../../src/hosts/github/api/errors.ts';
import { GitError } from '../../../src/workspace/git.ts';
import { listen } from '../../support/http.ts';

/** Gets whatever gets past nock. */
const backstop = await listen((_, response) => response.writeHead(418).end());
const API = backstop.url;
const ISSUE = { owner: 'o', repo: 'r', issue_number: 1 };
const COMMENTS = '/repos/o/r/issues/1/comments';

function client(limit = { until: null }) {
  let tokens = 0;
  const authorize = async (isStale) => `token ${isStale ? ++tokens : tokens}`;
  return createClient({ apiUrl: API, log: pino({ level: 'silent' }), authorize, limit });
}
const comment = (api) => api.issues.createComment({ ...ISSUE, body: 'Hello' });

beforeAll(() => nock.disableNetConnect());
afterEach(() => nock.cleanAll());
afterAll(() => {
  nock.restore();
  return backstop.close();
});

test('a refused token is renewed once, even for a POST', async () => {
  const post = (token) => nock(API).matchHeader('authorization', `token ${token}`).post(COMMENTS);
  post(0).reply(401, {});
  post(1).reply(201, { id: 7 });
  post(1).reply(401, {});
  post(2).reply(401, {});
  const api = client();

  expect((await comment(api)).data.id).toBe(7);
  await expect(comment(api)).rejects.toMatchObject({ status: 401 });
  expect(nock.pendingMocks()).toEqual([]);
});

test('a GET is sent again after a lost connection or a 5xx, three times in all', async () => {
  nock(API).get(COMMENTS).replyWithError(new Error('reset')).get(COMMENTS).twice().reply(503, {});
  const spare = nock(API).get(COMMENTS).reply(200, []);

  await expect(client().issues.listComments(ISSUE)).rejects.toMatchObject({ status: 503 });
  expect(spare.isDone()).toBe(false);
});

test.each([
  ['POST', COMMENTS, comment],
  ['PATCH', '/repos/o/r/check-runs/1', (api) => api.checks.update({ owner: 'o', repo: 'r', check_run_id: 1 })],
])('%s %s is never sent again after a 5xx, unless its caller insists', async (method, path, send) => {
  nock(API).intercept(path, method).twice().reply(502, {}).intercept(path, method).reply(200, { id: 7 });

  await expect(send(client())).rejects.toMatchObject({ status: 502 });
  expect((await withRetry(() => send(client()))).data.id).toBe(7);
});

test.each([
  [
    'primary',
    403,
    () => ({ 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': String(Math.ceil(Date.now() / 1000) + 900) }),
  ],
  ['secondary', 429, () => ({ 'retry-after': '900' })],
])('a %s rate limit is not slept through, and quiets every client that shares it', async (_, status, headers) => {
  nock(API).get(COMMENTS).reply(status, {}, headers());
  const later = nock(API).post(COMMENTS).reply(201, {});
  const limit = { until: null };

  await expect(client(limit).issues.listComments(ISSUE)).rejects.toBeInstanceOf(RateLimited);
  await expect(comment(client(limit))).rejects.toMatchObject({ until: limit.until });
  expect([limit.until > Date.now() + 600_000, later.isDone()]).toEqual([true, false]);

  limit.until = new Date(0);
  expect((await comment(client(limit))).status).toBe(201);
});

test('a list is paged to its end, despite a server error on the way', async () => {
  nock(API)
    .get(COMMENTS)
    .reply(200, [{ id: 1 }], { link: `<${API}${COMMENTS}?page=2>; rel="next"` });
  nock(API)
    .get(`${COMMENTS}?page=2`)
    .reply(502, {})
    .get(`${COMMENTS}?page=2`)
    .reply(200, [{ id: 2 }]);
  const api = client();

  expect(await api.paginate(api.issues.listComments, ISSUE)).toEqual([{ id: 1 }, { id: 2 }]);
});

const NOW = 1_800_000_000_000;
const http = (status, headers = {}, message = 'No.') => ({ status, message, response: { headers } });
const graph = (type, headers) => ({ errors: [{ type, message: 'No.' }], headers });
const spent = (seconds) => ({ 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': String(NOW / 1000 + seconds) });

test.each([
  ['Retry-After before the reset', http(403, { ...spent(900), 'retry-after': '7' }), 7],
  ['the reset of a spent limit', http(403, spent(900)), 900],
  ['a reset that has passed', http(429, spent(-5)), 1],
  ['no header', http(403, {}, 'You have exceeded a secondary rate limit'), 60],
  ['a header that is no number', http(429, { 'retry-after': 'soon' }), 60],
  ['an absurd header', http(429, { 'retry-after': '1e400' }), 3600],
  ['GraphQL, which answers 200', graph('RATE_LIMITED', spent(30)), 30],
])('the wait for a rate limit: %s', (_, error, seconds) => {
  expect(rateLimitOf(error, NOW).until.getTime()).toBe(NOW + seconds * 1000);
});

test('other refusals are no rate limit', () => {
  const errors = [http(403), http(404, spent(900)), graph('FORBIDDEN'), new Error('rate limit')];
  expect(errors.map((error) => rateLimitOf(error))).toEqual([null, null, null, null]);
});

test.each([
  [http(404), { status: 'cancelled' }],
  [http(410), { status: 'cancelled' }],
  [graph('NOT_FOUND'), { status: 'cancelled' }],
  [new AccessLost('Suspended.'), { status: 'cancelled', cancellation: { reason: 'Suspended.' } }],
  [http(401), { status: 'errored' }],
  [http(429), { status: 'errored', retry: { at: expect.any(String) } }],
  [http(422), { status: 'failed', failure: { detail: 'No.' } }],
  [
    http(403, { 'x-accepted-github-permissions': 'checks=write' }),
    { status: 'failed', failure: { summary: expect.stringContaining('checks=write') } },
  ],
])('what fault %# means for a task', (error, outcome) => {
  expect(toOutcome(error, 0)).toMatchObject(outcome);
});

test('a bug does not count as a GitHub error', () => {
  expect(() => toOutcome(new TypeError('Oops'), 0)).toThrow('Oops');
});

test.each([
  [http(502), 0, 5],
  [new GitError("fatal: unable to access 'https://x/': The requested URL returned error: 503"), 1, 10],
  [new GitError('error: RPC failed; curl 52 Empty reply from server'), 19, 900],
])('outage %# is waited out, ever more patiently', (error, pauses, seconds) => {
  const before = Date.now();
  const began = Date.parse(toOutcome(error, pauses).retry.at) - seconds * 1000;
  expect([began >= before, began <= Date.now()]).toEqual([true, true]);
});

test.each([
  'error: RPC failed; HTTP 413 curl 22',
  "fatal: unable to access 'https://x/': The requested URL returned error: 403",
  "fatal: unable to access 'https://x/': server certificate verification failed",
  'fatal: bad object',
])('what git says is no outage: %s', (message) => {
  expect(() => toOutcome(new GitError(message), 0)).toThrow(message);
});
