import { searxng } from '../../../src/features/web-search/searxng.ts';
import { sendJson } from '../../support/http.ts';
import { neverAborted } from '../../support/sandbox.ts';
import { type Searxng, startSearxng } from '../../support/searxng.ts';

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
  await searxng(`${server.url.replace('//', '//me:p%40ss@')}/searx/`)('!!g a&format=html :de', neverAborted);
  expect(server.queries).toEqual(['g a&format=html de']);
  expect(server.requests[0].url).toMatch(/^\/searx\/search\?/);
  expect(server.requests[0].headers.authorization).toBe(`Basic ${btoa('me:p@ss')}`);
});

test('a password may hold a bare percent sign', async () => {
  await searxng(server.url.replace('//', '//me:50%off@'))('loop', neverAborted);
  expect(server.requests[0].headers.authorization).toBe(`Basic ${btoa('me:50%off')}`);
});

test.each([
  ['search.formats', (response) => sendJson(response, 403, {})],
  ['HTTP 302', (response) => sendJson(response, 302, {}, { location: '/elsewhere' })],
  ['could not be read', (response) => response.end('<html>')],
  ['more than', (response) => response.end(' '.repeat(3_000_000))],
  [
    'engines did not answer',
    (response) => sendJson(response, 200, { results: [], unresponsive_engines: [['a', 'b']] }),
  ],
  ['could not be reached', (response) => response.destroy()],
])('a faulty answer is an error that says "%s"', async (words, answer) => {
  server.answer = (_request, response) => answer(response);
  await expect(searxng(server.url)('loop', neverAborted)).rejects.toThrow(words);
  expect(server.requests).toHaveLength(1);
});

test('an endpoint that never answers is given up', async () => {
  server.answer = () => {};
  await expect(searxng(server.url, 20)('loop', neverAborted)).rejects.toThrow('did not answer in');
});
