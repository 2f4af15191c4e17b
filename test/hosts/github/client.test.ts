import nock from 'nock';
import { pino } from 'pino';
import { createClient, withRetry } from '../../../src/hosts/github/api/client.ts';
import { RateLimited } from '../../../src/hosts/github/api/errors.ts';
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
