import { gzipSync } from 'node:zlib';
import { MAX_IMAGE_BYTES } from '../../../src/core/task/attachment.ts';
import { classify, download, signedLink } from '../../../src/hosts/github/api/attachments.ts';
import { png, uploadAt, uploadId } from '../../support/fixtures/images.ts';
import { listen } from '../../support/http.ts';

const [DOTCOM, SERVER, ID] = ['https://github.com', 'https://git.example', uploadId(1)];
const signed = (id) => `https://private-user-images.githubusercontent.com/1/2-${id}.png?jwt=abc`;

test.each([
  [DOTCOM, uploadAt(DOTCOM, 1), 'image'],
  [DOTCOM, uploadAt('HTTPS://GitHub.com:443', 1), 'image'],
  [DOTCOM, `${DOTCOM}/owner/repo/assets/5/${ID}`, 'image'],
  [DOTCOM, 'https://user-images.githubusercontent.com/1/2.png', 'image'],
  [DOTCOM, signed(ID), 'image'],
  [DOTCOM, `https://github-production-user-asset-6210df.s3.amazonaws.com/1/2-${ID}.png?X-Amz-Expires=300`, 'image'],
  [DOTCOM, `${DOTCOM}/user-attachments/files/7/run.log`, 'file'],
  [DOTCOM, `${DOTCOM}/owner/repo/files/7/run.log`, 'file'],
  [
    DOTCOM,
    'https://objects.githubusercontent.com/github-production-repository-file-5c1aeb/1/7?X-Amz-Expires=3',
    'file',
  ],
  [DOTCOM, 'https://objects.githubusercontent.com/github-production-release-asset-2e65be/1/7', 'elsewhere'],
  [DOTCOM, uploadAt('http://github.com', 1), 'elsewhere'],
  [DOTCOM, uploadAt('https://github.com:8443', 1), 'elsewhere'],
  [DOTCOM, uploadAt('https://github.com.pictures.example', 1), 'elsewhere'],
  [DOTCOM, uploadAt('https://github.com@pictures.example', 1), 'elsewhere'],
  [DOTCOM, uploadAt('https://someone@github.com', 1), 'elsewhere'],
  [DOTCOM, uploadAt('https://media.github.com', 1), 'elsewhere'],
  [DOTCOM, `${uploadAt(DOTCOM, 1)}/../../../settings`, 'elsewhere'],
  [DOTCOM, `${DOTCOM}/owner/repo/raw/main/a.png`, 'elsewhere'],
  [DOTCOM, 'https://camo.githubusercontent.com/abc/def', 'elsewhere'],
  [DOTCOM, 'https://github-production-user-asset-000000.s3.amazonaws.com/1/2.png', 'elsewhere'],
  [DOTCOM, 'file:///shot.png', 'elsewhere'],
  [SERVER, uploadAt(SERVER, 1), 'image'],
  [SERVER, `${SERVER}/storage/user/3/files/${ID}`, 'image'],
  [SERVER, `https://media.git.example/user/3/files/${ID}?token=abc`, 'image'],
  [SERVER, `${SERVER}/api/v3/user`, 'elsewhere'],
  [SERVER, uploadAt(DOTCOM, 1), 'elsewhere'],
  [SERVER, signed(ID), 'elsewhere'],
])('to %s, %s is: %s', (webUrl, address, kind) => {
  expect(classify(new URL(address), webUrl)).toBe(kind);
});

test('a signed link counts only if it is to the same upload, on an attachment host', () => {
  const find = (...links) =>
    signedLink(links.map((link) => `<img src="${link}">`).join(''), new URL(uploadAt(DOTCOM, 1)), DOTCOM)?.href;
  const others = [
    signed(uploadId(2)),
    `${signed(uploadId(2))}&amp;x=${ID}`,
    `https://pictures.example/${ID}.png?jwt=a`,
    'a.png',
  ];

  expect(find(...others, uploadAt(DOTCOM, 1))).toBeUndefined();
  expect(find(...others, `${signed(ID)}&amp;v=1`)).toBe(`${signed(ID)}&v=1`);
});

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
