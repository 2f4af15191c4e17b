import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import https from 'node:https';
import type { AddressInfo } from 'node:net';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { createAuthority } from '../../../src/sandbox/egress/authority.ts';
import { PathTokens } from '../../../src/sandbox/egress/path-tokens.ts';
import { neverAborted, sh, useSandbox } from '../../support/sandbox.ts';
import { useFolders } from '../fixtures.ts';

const authority = await createAuthority();
const identity = await authority.issue('localhost');

const TOKEN = 'Q7canaryX2mV9RtZ';
const REGISTRY = new URL(`https://r.test/${TOKEN}/npm/`);

test.each([
  ['/x7Kq2mVb/team/npm/', '/token1xx/team/npm/'],
  ['/priv/hunter22/simple', '/priv/token1xx/simple'],
  ['/my-secret/a%2Bb9Kq2m/', '/token1xxx/token2xxxx/'],
  ['/0b9e6c1a-52d8-4e46-a0b7-c91d3e5f2841/', `/${'token1'.padEnd(36, 'x')}/`],
  ['/artifactory/api/npm/libs-release-local2/', null],
  ['/repository/PlatformTeam/12345678/', null],
])('a command sees the path %s as %s, and reads from the real one', (path, expected) => {
  const url = new URL(path, 'https://r.test');
  const tokens = new PathTokens([url]);
  const seen = new URL(tokens.hide(url.href));
  expect([seen.pathname, tokens.reveal('GET', seen).href]).toEqual([expected ?? path, url.href]);
});

test('a segment that may be a name is hidden in the address, and not in the names of packages', () => {
  const tokens = new PathTokens([new URL('https://r.test/acmetechnologies')]);
  const names = '@acmetechnologies/a https://r.test/files/com/acmetechnologies/a';
  expect(tokens.hide(`${names} "https:\\/\\/r.test\\/acmetechnologies" GET /acmetechnologies/a`)).toBe(
    `${names} "https:\\/\\/r.test\\/token1xxxxxxxxxx" GET /token1xxxxxxxxxx/a`,
  );
});

test.each([
  ['PUT', 'https://r.test/token1xxxxxxxxxx/npm/a'],
  ['GET', 'https://other.test/token1xxxxxxxxxx/npm/a'],
  ['GET', 'http://r.test/token1xxxxxxxxxx/npm/a'],
  ['GET', 'https://r.test/other/token1xxxxxxxxxx/'],
  ['GET', 'https://r.test/token1xxxxxxxxxx/..%2fother'],
  ['GET', 'https://r.test/token1xxxxxxxxxx/npm/-/npm/v1/tokens'],
])('%s %s gets no token', (method, address) => {
  expect(new PathTokens([REGISTRY]).reveal(method, new URL(address)).href).toBe(address);
});

test('any token leaves an answer wherever its chunks end, and the address that held it can be read', async () => {
  const cuts = fc.array(fc.nat(3100), { maxLength: 8 });
  const property = fc.asyncProperty(fc.stringMatching(/^[A-Za-z\d]{16,40}$/), cuts, async (token, ends) => {
    const url = new URL(`https://r.test/${token}/`);
    const tokens = new PathTokens([url]);
    const page = (address) => `${'é'.repeat(750)} "${address}a.tgz" ${'-'.repeat(1500)}`;
    const [bytes, seen] = [Buffer.from(page(url.href)), new URL(tokens.hide(url.href))];
    const bounds = [0, ...[...ends, 1525].sort((a, b) => a - b)];
    const chunks = bounds.map((start, index) => bytes.subarray(start, bounds[index + 1]));
    expect(seen.href).not.toContain(token);
    expect(await text(Readable.from(chunks).pipe(tokens.filterFor(seen, url)(200).body()))).toBe(page(seen.href));
    expect(tokens.reveal('GET', seen)).toEqual(url);
  });
  await fc.assert(property, { seed: 11 });
});

describe('a registry with a token in its path', () => {
  const HOME = useFolders()();
  const [registry, files] = [0, 1].map(() => https.createServer(identity));
  const originOf = (server) => `https://localhost:${(server.address() as AddressInfo).port}`;
  const search = `grep -rli 'canar[y]' . ~ /tmp /run/redgreen /proc/[0-9]*/environ --exclude-dir=bin; true`;

  beforeAll(async () => {
    await mkdir(`${HOME}/package`);
    await writeFile(`${HOME}/package/package.json`, '{ "version": "1.0.0" }');
    await writeFile(`${HOME}/ca.pem`, authority.certificate);
    const tarball = execFileSync('tar', ['-czC', HOME, 'package']);
    files.on('request', ({ url }, response) => response.writeHead(url === `/a?key=${TOKEN}` ? 200 : 403).end(tarball));
    registry.on('request', ({ url }, response) => {
      const name = new RegExp(`^/${TOKEN}/npm/(ms|plain)$`).exec(url)?.[1];
      const dist = { tarball: `${originOf(registry)}/files/${TOKEN}/a.tgz` };
      const packument = { name, 'dist-tags': { latest: '1.0.0' }, versions: { '1.0.0': { version: '1.0.0', dist } } };
      if (name === 'ms') response.end(JSON.stringify(packument));
      else if (name) response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(JSON.stringify(packument)));
      else if (url === `/files/${TOKEN}/a.tgz`)
        response.writeHead(302, { location: `${originOf(files)}/a?key=${TOKEN}` }).end();
      else {
        const error = `No ${url.toLowerCase()}`;
        response.writeHead(404, { 'npm-notice': url }).end(JSON.stringify({ error }));
      }
    });
    await Promise.all([registry, files].map((server) => once(server.listen(0, '127.0.0.1'), 'listening')));
  });
  afterAll(() => {
    for (const server of [registry, files]) server.close().closeAllConnections();
  });
  const sandboxes = useSandbox(() => ({
    hostEnv: {
      ...{ PATH: process.env.PATH, HOME, NODE_EXTRA_CA_CERTS: `${HOME}/ca.pem`, GOSUMDB: 'off' },
      npm_config_globalconfig: `${HOME}/absent`,
      npm_config_registry: `${originOf(registry)}/${TOKEN}/npm/`,
      PIP_INDEX_URL: `${originOf(registry)}/${TOKEN}/simple/`,
      GOPROXY: `${originOf(registry)}/${TOKEN}/go`,
    },
  }));

  test('serves installs, and the token is in no setting, lockfile, cache or error', async () => {
    const script = `
      echo {} > package.json; npm install --no-audit --fetch-retries=0 plain >&2; ls node_modules
      rm -r node_modules; npm ci --no-audit --fetch-retries=0 --cache fresh >&2; ls node_modules
      npm view --fetch-retries=0 absent; env >&2; ${search}`;
    const result = await sh(await sandboxes.open(neverAborted), script, { network: 'registries' });
    expect(result).toMatchObject({ stdout: 'plain\nplain\n', refusedHosts: [] });
    expect(result.stderr).toContain('No /token1xxxxxxxxxx/npm/absent');
    expect(result.stderr).not.toMatch(/canary/i);
  });
});
