import fc from 'fast-check';
import { examineSearch } from '../../../src/features/web-search/doctor.ts';
import { findLeak } from '../../../src/features/web-search/leaks.ts';
import { searxng } from '../../../src/features/web-search/searxng.ts';
import { treeOf } from '../../languages/repository.ts';
import { sendJson } from '../../support/http.ts';
import { neverAborted } from '../../support/sandbox.ts';
import { type Searxng, startSearxng } from '../../support/searxng.ts';

const SECRET = 'correct-horse-battery';
const tree = treeOf({
  'package.json': '{}',
  test: '',
  'src/billing/Rebate.js':
    '// Partners get the secret winter\r\n// rebate twice.\r\nsum += rates[i];\nlet aVeryLongAndRatherTellingIdentifier;',
});
const leakIn = (query: string) => findLeak(query, { secrets: [SECRET, 'none'], trees: [tree] });

test.each([
  [`login fails ${SECRET}`, 'a secret'],
  ['CORRECT horse battery', 'a secret'],
  [`token ${btoa(SECRET)}`, 'a secret'],
  [`401 ghp_${'a1'.repeat(18)}`, 'a secret'],
  ['TypeError at /work/src/billing/Rebate.js:3:1', 'a path'],
  ['error in rebate.js.', 'a path'],
  ['cannot find module ./billing/rebate', 'a path'],
  ['src\\billing', 'a path'],
  ['why GET the secret winter rebate', 'text from'],
  ['get the se\u200bcret winter ｒebate', 'text from'],
  ['NaN sum+=rates[ i ]', 'text from'],
  ['aVeryLongAndRatherTellingIdentifier undefined', 'text from'],
])('%s is refused', async (query, reason) => {
  expect(await leakIn(query)).toContain(reason);
});

test.each([
  'TypeError: Cannot read properties of undefined (reading "length")',
  'Node.js package.json exports ERR_PACKAGE_PATH_NOT_EXPORTED',
  'billing test none rates sum',
])('%s may be asked', async (query) => {
  expect(await leakIn(query)).toBeNull();
});

test('a line of a file is refused whatever punctuation it contains', async () => {
  const line = fc.string({ minLength: 40, maxLength: 150 }).filter((text) => text.replaceAll(' ', '').length >= 32);
  const property = fc.asyncProperty(line, async (text) => {
    expect(await findLeak(text, { secrets: [], trees: [treeOf({ notes: text })] })).not.toBeNull();
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

let server: Searxng;
beforeEach(async () => {
  server = await startSearxng();
});
afterEach(() => server.close());

test('hits are few, short and on the web', async () => {
  const hit = { title: 'A\ntitle', url: 'https://example.com/', content: 'x'.repeat(5000) };
  server.results = [{ url: 'javascript:void 0' }, { ...hit, content: null }, ...Array(20).fill(hit)];
  const hits = await searxng(server.url)('loop', neverAborted);
  expect(hits[0]).toEqual({ title: 'A title', url: hit.url, excerpt: '' });
  expect(hits.map(({ excerpt }) => excerpt.length)).toEqual([0, 400, 400, 400, 400, 400]);
});

test("the query stays text, and the endpoint's path and credentials are used", async () => {
  await searxng(`${server.url.replace('//', '//me:p%40ss@')}/searx/`)('!!g a&format=html\x1c:de ?.', neverAborted);
  expect(server.queries).toEqual(['"!!g" a&format=html ":de" ?.']);
  expect(server.requests[0].url).toMatch(/^\/searx\/search\?/);
  expect(server.requests[0].headers.authorization).toBe(`Basic ${btoa('me:p@ss')}`);
});

test('a password may hold a bare percent sign', async () => {
  await searxng(server.url.replace('//', '//me:50%off@'))('loop', neverAborted);
  expect(server.requests[0].headers.authorization).toBe(`Basic ${btoa('me:50%off')}`);
});

test.each([
  ['search.formats', (response) => sendJson(response, 403, {})],
  ['pass_ip', (response) => sendJson(response, 429, {})],
  ['HTTP 302', (response) => sendJson(response, 302, {}, { location: '/elsewhere' })],
  ['could not be read', (response) => response.end('<html>')],
  ['more than', (response) => response.end(' '.repeat(3_000_000))],
  [
    'engines did not answer',
    (response) => sendJson(response, 200, { results: [], unresponsive_engines: [['a', 'b']] }),
  ],
  ['could not be reached', (response) => response.destroy()],
])('an invalid answer is an error that says "%s"', async (words, answer) => {
  server.answer = (_request, response) => answer(response);
  await expect(searxng(server.url)('loop', neverAborted)).rejects.toThrow(words);
  expect(server.requests).toHaveLength(1);
});

test('an endpoint that never answers times out', async () => {
  server.answer = () => {};
  await expect(searxng(server.url, 20)('loop', neverAborted)).rejects.toThrow('did not answer in');
});

test('doctor says whether a search works, and why not', async () => {
  const examine = () => examineSearch(searxng(server.url), neverAborted);
  expect(await examine()).toMatchObject({ status: 'warning', finding: 'SearXNG found nothing.' });
  server.results = [{ url: 'https://example.com/' }];
  expect(await examine()).toMatchObject({ status: 'ok' });
  server.answer = (_request, response) => sendJson(response, 403, {});
  expect(await examine()).toMatchObject({ status: 'warning', finding: expect.stringContaining('search.formats') });
});
