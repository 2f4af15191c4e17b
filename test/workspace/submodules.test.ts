import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { Checkout } from '../../src/workspace/checkout.ts';
import { fetchableSubmodules, submoduleUrl, webOrigin } from '../../src/workspace/submodules.ts';
import { neverAborted, sh, useSandbox } from '../support/sandbox.ts';
import { Repository, submodule } from './repository.ts';

const ORIGIN = 'https://hub.test/acme/app.git';
const sandboxes = useSandbox();

test.each([
  'https://hub.test/acme/lib.git',
  ' http://user:secret@HUB.test:81/acme/lib/ ',
  'git@hub.test:acme/lib.git',
  'ssh://git@hub.test/acme/lib',
  '../lib.git',
  '../../acme/lib',
])('%s is fetched from the origin', (url) => expect(submoduleUrl(url, ORIGIN)).toBe('https://hub.test/acme/lib.git'));

test.each([
  ...['', '/acme/lib', './lib', 'file:///acme/lib', 'ext::sh', '--upload-pack=x', 'git@other.test:acme/lib'],
  ...['https://other.test/acme/lib', 'https://hub.test@other.test/acme/lib', 'https://hub.test/api/v3/user'],
])('%j is not fetched', (url) => expect(submoduleUrl(url, ORIGIN)).toBeNull());

test.each([
  ['git@hub.test:acme/app.git', ORIGIN],
  ['ssh://git@hub.test:22/acme/app.git', ORIGIN],
  ['https://me:secret@hub.test/acme/app.git/', ORIGIN],
  ['/srv/app.git', null],
  ['file:///srv/app.git', null],
  ['', null],
])('a clone of %j has the web origin %j', (remote, origin) => expect(webOrigin(remote)).toBe(origin));

test('a checkout has the files of a fetched submodule, and edits to them change nothing', async () => {
  const [app, library] = [new Repository(), new Repository()];
  const { mirror } = app;
  const commit = library.commit({ 'data.txt': 'pinned' });
  const tree = await app.tree({
    '.gitmodules': '[submodule "a.b"]\npath = vendor/lib\nurl = ../lib\n[submodule "c"]\npath = other\nurl = /srv/c\n',
    'vendor/lib': { mode: '160000', id: commit },
    other: submodule('1'),
  });
  expect(await fetchableSubmodules(mirror.git, tree, ORIGIN)).toEqual([
    { path: 'vendor/lib', commit, url: 'https://hub.test/acme/lib.git' },
  ]);

  library.git(['update-server-info']);
  const credentials = new Set();
  await using server = createServer(async ({ url, headers }, response) => {
    credentials.add(headers.authorization);
    const file = await readFile(url.split('?')[0].replace('/acme/lib.git', library.url)).catch(() => null);
    response.writeHead(file ? 200 : 404).end(file);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  await mirror.fetchSubmodules(`http://127.0.0.1:${server.address().port}/acme/app.git`, [tree]);
  expect([...credentials]).toEqual([undefined]);

  await using checkout = new Checkout(await sandboxes.open(neverAborted), mirror);
  await checkout.switchTo(tree);
  await checkout.switchTo(tree);
  expect((await sh(checkout.sandbox, 'cat vendor/lib/data.txt && echo edited >vendor/lib/data.txt')).stdout).toBe(
    'pinned',
  );
  expect(await checkout.capture()).toBe(tree);
});
