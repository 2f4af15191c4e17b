import { AccessLost, rateLimitOf, toOutcome } from '../../../src/hosts/github/api/errors.ts';
import { GitError } from '../../../src/workspace/git.ts';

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
