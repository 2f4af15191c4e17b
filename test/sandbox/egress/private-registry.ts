import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import https from 'node:https';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { createAuthority } from '../../../src/sandbox/egress/authority.ts';
import type { SandboxOptions } from '../../../src/sandbox/open.ts';
import { neverAborted, sh, useSandbox } from '../../support/sandbox.ts';
import { useFolders, useServers } from '../fixtures.ts';

const authority = await createAuthority();
const identity = await authority.issue('localhost');

const network = 'registries';
const BEARER = 'Bearer canary-token';
const BASIC = `Basic ${Buffer.from('me:canary:word').toString('base64')}`;

/** An npm registry over TLS that wants a token, and a password for one scope, and keeps its files on another host. */
export function privateRegistryContract(options: Partial<SandboxOptions>) {
  const [newFolder, serve] = [useFolders(), useServers()];
  const registry = https.createServer(identity);
  const requests: IncomingMessage[] = [];
  let files: Awaited<ReturnType<typeof serve>>;
  let hostEnv: NodeJS.ProcessEnv;

  beforeAll(async () => {
    const HOME = newFolder();
    await mkdir(path.join(HOME, 'package'));
    await writeFile(path.join(HOME, 'package/package.json'), '{ "version": "1.0.0" }');
    const tarball = execFileSync('tar', ['-czC', HOME, 'package']);
    files = await serve((_request, response) => response.end(tarball));
    registry.on('request', (request, response) => {
      requests.push(request);
      const [, folder, name = ''] = request.url?.split('/') ?? [];
      if (request.headers.authorization !== (folder === 'team' ? BASIC : BEARER)) return response.writeHead(401).end();
      const versions = { '1.0.0': { version: '1.0.0', dist: { tarball: `${files.url}${name}.tgz` } } };
      const packument = { name: decodeURIComponent(name), 'dist-tags': { latest: '1.0.0' }, versions };
      return response.writeHead(200, { 'set-cookie': 'session=canary' }).end(JSON.stringify(packument));
    });
    await once(registry.listen(0, '127.0.0.1'), 'listening');
    const host = `localhost:${(registry.address() as AddressInfo).port}`;
    const npmrc = [
      `\uFEFFregistry = https://${host}/main/`,
      `@team:registry=https://me:canary%3Aword@${host}/team/`,
      `//${host}/main/:_authToken=\${NPM_TOKEN}`,
      `cafile=${HOME}/ca.pem`,
    ];
    await writeFile(path.join(HOME, 'ca.pem'), authority.certificate);
    await writeFile(path.join(HOME, '.npmrc'), npmrc.join('\r\n'));
    hostEnv = {
      PATH: process.env.PATH,
      HOME,
      NPM_TOKEN: 'canary-token',
      PIP_INDEX_URL: 'http://127.0.0.1:9/',
      npm_config_globalconfig: `${HOME}/absent`,
    };
  });
  afterAll(() => registry.close().closeAllConnections());
  const sandboxes = useSandbox(() => ({ ...options, hostEnv }));

  test('installs from it, and no credential is anywhere in the sandbox or sent to the download host', async () => {
    const sandbox = await sandboxes.open(neverAborted);
    const script = `
      echo {} > package.json; npm install --no-audit --fetch-retries=0 plain @team/scoped >&2
      ls -d node_modules/plain node_modules/@team/*
      grep -rlE 'canar[y]|bWU6Y2FuYXJ[5]' . ~ /tmp /run/redgreen/npmrc /run/redgreen/*.pem /proc/[0-9]*/environ
      env | grep 'canar[y]'`;
    expect(await sh(sandbox, script, { network })).toEqual(
      expect.objectContaining({ stdout: 'node_modules/@team/scoped\nnode_modules/plain\n', refusedHosts: [] }),
    );
    expect(new Set(files.requests.map(({ headers }) => headers.authorization))).toEqual(new Set([undefined]));
  });

  test('adds no credential to a write, and refuses other hosts', async () => {
    const [sandbox, other] = [await sandboxes.open(neverAborted), await serve()];
    const script = `npm ping --fetch-retries=0 --registry ${other.url}; npm logout --fetch-retries=0 "--\${npm_config_registry#https:}:_authToken=own"`;
    expect((await sh(sandbox, script, { network })).refusedHosts).toEqual([other.authority]);
    const writes = requests.filter(({ method }) => method === 'DELETE');
    expect(writes.map(({ headers }) => headers.authorization)).toEqual(['Bearer own']);
  });
}
