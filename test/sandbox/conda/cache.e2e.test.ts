import { readdir, readFile, utimes, writeFile } from 'node:fs/promises';
import type { ServerResponse } from 'node:http';
import path from 'node:path';
import { zstdCompressSync } from 'node:zlib';
import { execa } from 'execa';
import { trimCaches } from '../../../src/lib/cache.ts';
import { openConda } from '../../../src/sandbox/conda/open.ts';
import { startCompanyProxy } from '../../support/company-proxy.ts';
import { until, useFolders, useServers } from '../fixtures.ts';
import { condaPackage, PLACEHOLDER } from './packages.ts';

const newFolder = useFolders();
const serve = useServers();
const { signal } = new AbortController();

const script = {
  path: 'bin/tool',
  text: `#!/bin/sh\ncat ${PLACEHOLDER}/share/text`,
  mode: 0o700,
  relocate: 'text',
} as const;
const tool = (version: string) => condaPackage('tool', version, [script], { depends: ['words >=1', '__unix'] });
const PACKAGES = [
  ...['1.9', '1.10rc1', '1.10'].map(tool),
  condaPackage('words', '1', [{ path: 'share/text', text: 'hello' }]),
  condaPackage('words', '2', [], { depends: ['__glibc >=99'] }),
];
const LISTING = JSON.stringify({
  'packages.conda': Object.fromEntries(PACKAGES.map(({ archive: _, ...build }) => [build.file, build])),
});
const TOOL = 'tool-1.10-0.conda';

type Fault = (response: ServerResponse, body: Uint8Array) => void;
const cutOff: Fault = (response, body) =>
  response.writeHead(200, { 'content-length': body.length }).write(body.subarray(0, 9), () => response.destroy());

/** Only `noarch` has packages, and only it has a compressed listing. */
async function startChannel() {
  const files = new Map<string, Uint8Array>([
    ['repodata.json', Buffer.from('{}')],
    ['noarch/repodata.json.zst', zstdCompressSync(LISTING)],
    ...PACKAGES.map(({ file, archive }) => [file, archive] as const),
  ]);
  const faults = new Map<string, Fault>();
  const { authority, port, requests, server } = await serve(({ url = '', headers }, response) => {
    const [name = '', body] = [...files].find(([ending]) => url.endsWith(ending)) ?? [];
    if (headers.authorization !== `Basic ${btoa('me:canary@word')}`) response.writeHead(401).end();
    else if (!body) response.writeHead(404).end();
    else (faults.get(name) ?? (() => response.end(body)))(response, body);
  });
  const options = { dir: newFolder(), mirror: `http://me:canary%40word@${authority}/forge`, system: process.platform };
  const count = (ending: string) => requests.filter(({ url }) => url?.endsWith(ending)).length;
  const leftovers = async () => (await readdir(options.dir)).filter((name) => !/^(locks|index-\w+)$/.test(name));
  return { conda: openConda(options), options, faults, count, leftovers, port, server };
}

/** Another worker, which prints the folder that it was given. */
async function startWorker(options: object, env: NodeJS.ProcessEnv = { PATH: '' }) {
  const source = (file: string) => JSON.stringify(new URL(`../../../src/${file}`, import.meta.url));
  const cwd = newFolder();
  await writeFile(
    path.join(cwd, 'worker.mjs'),
    `(await import(${source('app/network.ts')})).applyNetworkSettings('server');
    const conda = (await import(${source('sandbox/conda/open.ts')})).openConda(${JSON.stringify(options)});
    console.log((await conda.provide(['tool'], new AbortController().signal)).folder);`,
  );
  return { process: execa(process.execPath, ['worker.mjs'], { cwd, env, extendEnv: false, reject: false }) };
}

test('a package is installed once, and is then found without the channel until it is evicted', async () => {
  const { conda, options, count, server, leftovers } = await startChannel();
  expect(await conda.versions('tool', signal)).toEqual(['1.10', '1.10rc1', '1.9']);
  expect(await conda.versions('unknown', signal)).toEqual([]);
  const prefix = await conda.provide(['tool==1.9'], signal);
  expect([count('tool-1.9-0.conda'), count(TOOL)]).toEqual([1, 0]);
  expect((await execa(path.join(prefix.folder, 'bin/tool'))).stdout).toBe('hello');
  {
    using alone = await conda.provide(['tool==1.9'], signal, { dependencies: false });
    expect(await readdir(alone.folder)).toEqual(['.redgreen.json', 'bin']);
  }
  await expect(conda.provide(['words==2'], signal)).rejects.toThrow(/^Could not install words==2 .*__glibc >=99/);
  await expect(conda.provide(['other::tool'], signal)).rejects.toThrow('is not a package and a version');

  const ageIndex = async () => {
    const index = (await readdir(options.dir)).find((name) => name.startsWith('index-'));
    await utimes(path.join(options.dir, `${index}`), 0, 0);
  };
  expect(count('noarch/repodata.json.zst')).toBe(1);
  await ageIndex();
  await conda.versions('tool', signal);
  expect(count('noarch/repodata.json.zst')).toBe(2);

  server.close().closeAllConnections();
  await ageIndex();
  expect(await conda.versions('words', signal)).toEqual(['2', '1']);
  await trimCaches([openConda(options)], 0);
  expect(await leftovers()).toEqual([path.basename(prefix.folder)]);
  (await conda.provide(['tool==1.9'], signal))[Symbol.dispose]();
  prefix[Symbol.dispose]();
  expect([await trimCaches([conda], 0), await leftovers()]).toEqual([0, []]);
});

test('a download that fails is tried three times, and leaves nothing', async () => {
  const { conda, faults, count, leftovers, options } = await startChannel();
  const stranger = openConda({ ...options, mirror: options.mirror.replace('word', 'wrong') });
  await expect(stranger.versions('tool', signal)).rejects.toThrow(/^(?!.*canary).*HTTP 401.*AGENT_RUNTIME_MIRROR/);
  faults.set('repodata.json', (response) => response.end('{"packages": {'));
  await expect(conda.versions('tool', signal)).rejects.toThrow('not a whole JSON document');
  faults.clear();

  faults.set(TOOL, (response, body) => response.end(body.toReversed()));
  await expect(conda.provide(['tool'], signal)).rejects.toThrow(`noarch/${TOOL} of conda-forge. Its SHA-256 is not`);
  expect([count(TOOL), await leftovers()]).toEqual([3, []]);

  faults.set(TOOL, (response, body) => faults.delete(TOOL) && cutOff(response, body));
  using prefix = await conda.provide(['tool'], signal);
  expect([count(TOOL), await leftovers()]).toEqual([5, [path.basename(prefix.folder)]]);
});

test('workers share one installation, and take over from one that is killed', async () => {
  const { conda, faults, count, leftovers, options, port } = await startChannel();
  await using proxy = await startCompanyProxy(newFolder(), { 'mirror.test': port });
  faults.set(TOOL, () => faults.delete(TOOL));
  const { process: killed } = await startWorker(
    { ...options, mirror: 'https://me:canary%40word@mirror.test/forge' },
    { HTTPS_PROXY: proxy.url, NODE_EXTRA_CA_CERTS: proxy.caFile },
  );
  await until(async () => count(TOOL) === 1);
  await conda.scan();
  expect(await leftovers()).toEqual([expect.stringMatching(/\.partial$/)]);
  killed.kill('SIGKILL');
  await killed;
  await conda.scan();
  expect(await leftovers()).toEqual([]);

  const workers = [await startWorker(options), await startWorker(options)];
  using prefix = await conda.provide(['tool'], signal);
  for (const worker of workers) expect((await worker.process).stdout).toBe(prefix.folder);
  expect([count(TOOL), await readFile(path.join(prefix.folder, 'share/text'), 'utf8')]).toEqual([2, 'hello']);
});
