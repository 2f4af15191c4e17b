import { jest } from '@jest/globals';
import nock from 'nock';
import { pino } from 'pino';
import { createClient, withRetry } from '../../../src/hosts/github/api/client.ts';
import { AccessLost, RateLimited, rateLimitOf, retryTime, toOutcome } from '../../../src/hosts/github/api/errors.ts';
import { LONG_LAG_MS, MAY_BE_ABSENT, SHORT_LAG_MS } from '../../../src/hosts/github/api/lag.ts';
import { Tokens } from '../../../src/hosts/github/api/tokens.ts';
import { GitError } from '../../../src/workspace/git.ts';
import { listen } from '../../support/http.ts';

/** Gets whatever gets past nock. */
const backstop = await listen((_, response) => response.writeHead(418).end());
const API = backstop.url;
const ISSUE = { owner: 'o', repo: 'r', issue_number: 1 };
const COMMENTS = '/repos/o/r/issues/1/comments';

function client(limit = { until: null }, apiUrl = API) {
  let minted = 0;
  const tokens = new Tokens('0', async () => String(++minted));
  return createClient({ apiUrl, log: pino({ level: 'silent' }), authorize: (send) => tokens.use(send), limit });
}

function passTime(ms) {
  const now = Date.now() + ms;
  jest.spyOn(Date, 'now').mockReturnValue(now);
}

/** An answer that takes so long to come that no test has to sleep through a pause. */
const after = (ms, status, body) => () => {
  passTime(ms);
  return [status, body];
};

const comment = (api) => api.issues.createComment({ ...ISSUE, body: 'Hello' });

beforeAll(() => nock.disableNetConnect());
afterEach(() => {
  nock.cleanAll();
  jest.restoreAllMocks();
});
afterAll(() => {
  nock.restore();
  return backstop.close();
});

const NOT_FOUND = { message: 'Not Found' };
const NO_ACCESS = { message: 'Resource not accessible by integration' };

test('a settled token that is refused is replaced once, even for a POST', async () => {
  const post = (token) => nock(API).matchHeader('authorization', `token ${token}`).post(COMMENTS);
  post(0).reply(401, {});
  post(1).reply(201, { id: 7 });
  post(1).reply(401, {});
  post(2)
    .twice()
    .reply(after(LONG_LAG_MS, 401, {}));
  const api = client();

  passTime(LONG_LAG_MS);
  expect((await comment(api)).data.id).toBe(7);
  passTime(LONG_LAG_MS);
  await expect(comment(api)).rejects.toMatchObject({ status: 401 });
  expect(nock.pendingMocks()).toEqual([]);
});

test.each([
  ['a new token', 401, { message: 'Bad credentials' }, 0, LONG_LAG_MS],
  ['a new token', 403, NO_ACCESS, 0, LONG_LAG_MS],
  ['a new token', 404, NOT_FOUND, 0, LONG_LAG_MS],
  ['a new record', 404, NOT_FOUND, LONG_LAG_MS, SHORT_LAG_MS],
  ['a new commit', 422, { message: 'No commit found for SHA: abc' }, LONG_LAG_MS, LONG_LAG_MS],
])('%s that gets %i is waited for, and the token is kept', async (_, status, body, tokenAge, bound) => {
  const api = client();
  passTime(tokenAge);
  const post = () => nock(API).matchHeader('authorization', 'token 0').post(COMMENTS);
  post().reply(after(bound - 1, status, body));
  post().reply(201, { id: 7 });

  expect((await comment(api)).data.id).toBe(7);
});

test.each([
  [403, NO_ACCESS, LONG_LAG_MS, {}],
  [404, NOT_FOUND, LONG_LAG_MS, MAY_BE_ABSENT],
  [404, { message: 'Branch not found' }, 0, {}],
  [403, { message: 'Repository was archived so is read-only.' }, 0, {}],
])('%i %j is believed at once when lag cannot explain it', async (status, body, tokenAge, options) => {
  const api = client();
  passTime(tokenAge);
  nock(API).get(COMMENTS).reply(status, body);

  await expect(api.issues.listComments({ ...ISSUE, ...options })).rejects.toMatchObject({ status });
});

test("GraphQL's refusal of a new token is waited for too, at GHE.com's address for it", async () => {
  const graph = () => nock('https://api.octocorp.ghe.com').post('/graphql');
  graph().reply(after(LONG_LAG_MS, 200, { errors: [{ type: 'FORBIDDEN', ...NO_ACCESS }] }));
  graph().reply(200, { data: { id: 7 } });

  expect(await client(undefined, 'https://api.octocorp.ghe.com').graphql('query { id }')).toEqual({ id: 7 });
});

test('a token stays in use until its successor has settled', async () => {
  const tokens = new Tokens('first', () => {});
  const inUse = () => tokens.use(async (token) => token);
  passTime(LONG_LAG_MS);
  tokens.add('second');
  expect(await inUse()).toBe('first');
  passTime(LONG_LAG_MS);
  tokens.add('third');
  expect(await inUse()).toBe('second');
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
  [http(401), { status: 'errored', retry: 'never', reason: expect.stringContaining('APP_ID') }],
  [http(500, {}, 'Proxy response (407)'), { retry: 'never', reason: expect.stringContaining('HTTPS_PROXY') }],
  [http(429), { status: 'errored', retry: { at: expect.any(String) } }],
  [http(422), { status: 'failed', failure: { detail: 'No.' } }],
  [
    http(403, { 'x-accepted-github-permissions': 'checks=write' }, NO_ACCESS.message),
    { status: 'failed', failure: { summary: expect.stringContaining('checks=write') } },
  ],
])('what fault %# means for a task', (error, outcome) => {
  expect(toOutcome(error, 0)).toMatchObject(outcome);
});

test('a task takes "Not Found" for gone only once it has waited out the lag', () => {
  const statuses = [0, 2, 3].map((pauses) => toOutcome(http(404, {}, 'Not Found'), pauses).status);
  expect(statuses).toEqual(['errored', 'errored', 'cancelled']);
});

test.each([
  ['an unknown issue', http(404, {}, 'Not Found'), 2, LONG_LAG_MS],
  ['an unknown repository', new AccessLost('Gone.'), 2, LONG_LAG_MS],
  ['an IP allow list', http(403, {}, 'The `o` organization has an IP allow list enabled.'), 300, 3 * 86_400_000 + 1],
  ['a wrong key', http(401), 300, 3 * 86_400_000 + 1],
  ['a missing permission', http(403, {}, NO_ACCESS.message), 300, 3 * 86_400_000 + 1],
])('a webhook that meets %s is kept, within a bound', (_, error, seconds, bound) => {
  passTime(0);
  const timeAt = (age) => retryTime(error, new Date(Date.now() - age), pino({ level: 'silent' }));
  expect([timeAt(0), timeAt(bound)]).toEqual([new Date(Date.now() + seconds * 1000), null]);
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
  ["fatal: unable to access 'https://x/': The requested URL returned error: 403", "App's permissions"],
  ["fatal: unable to access 'https://x/': server certificate verification failed", 'NODE_EXTRA_CA_CERTS'],
])('what git says has a remedy: %s', (message, remedy) => {
  expect(JSON.stringify(toOutcome(new GitError(message), 0))).toContain(remedy);
});

test.each(['error: RPC failed; HTTP 413 curl 22', 'fatal: bad object'])('what git says is no outage: %s', (message) => {
  expect(() => toOutcome(new GitError(message), 0)).toThrow(message);
});
