import { gzipSync } from 'node:zlib';
import { MAX_IMAGE_BYTES } from '../../../../src/core/task/attachment.ts';
import { download } from '../../../../src/hosts/github/api/attachments.ts';
import { png, uploadAt } from '../../../support/fixtures/images.ts';
import { listen } from '../../../support/http.ts';

let [answer, strays] = [null, 0];
const github = await listen((request, response) => answer(response, request));
const other = await listen((_, response) => response.end(String(++strays)));
afterAll(() => Promise.all([github.close(), other.close()]));

const get = (signal = new AbortController().signal, from = github) =>
  download(new URL(uploadAt(from.url, 1)), github.url, signal);
const redirect = (location) => (response) => response.writeHead(302, { location }).end();

test('a redirect to another attachment address is followed', async () => {
  answer = (response, { url }) => (url.endsWith('1') ? redirect(uploadAt('', 2))(response) : response.end(png()));
  expect(await get()).toEqual({ bytes: png() });
});

test('another host is not asked, at first or after a redirect', async () => {
  answer = redirect(uploadAt(other.url, 1));
  expect([await get(undefined, other), await get()]).toEqual(Array(2).fill({ unread: { cause: 'elsewhere' } }));
  expect(strays).toBe(0);
});

test.each([
  ['a 404', 'missing', (response) => response.writeHead(404).end()],
  ['a redirect to the sign-in page', 'missing', redirect('/login?return_to=x')],
  ['a redirect to any other page', 'elsewhere', redirect('/api/v3/meta')],
  ['a circle of redirects', 'unreachable', redirect(uploadAt('', 1))],
  ['a 502', 'unreachable', (response) => response.writeHead(502).end()],
  ['a lost connection', 'unreachable', (response) => response.destroy()],
  [
    'a body that unpacks past the limit',
    'too-large',
    (response) =>
      response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(Buffer.alloc(MAX_IMAGE_BYTES + 1))),
  ],
])('%s is: %s', async (_, cause, given) => {
  answer = given;
  expect(await get()).toEqual({ unread: { cause } });
});

test('an interruption does not count as a failed download', async () => {
  const controller = new AbortController();
  answer = () => controller.abort(new Error('Stopped'));
  await expect(get(controller.signal)).rejects.toThrow('Stopped');
});
