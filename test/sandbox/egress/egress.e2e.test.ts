import { execFileSync } from 'node:child_process';
import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { explainNetworkRefusal } from '../../../src/lib/network-refusal.ts';
import { Git } from '../../../src/workspace/git.ts';
import { startCompanyProxy } from '../../support/company-proxy.ts';
import { neverAborted, sh, useSandbox } from '../../support/sandbox.ts';
import { useFolders, useServers } from '../fixtures.ts';

const newFolder = useFolders();
const serve = useServers();
const network = 'registries';
const pem = (kind: string, body: string) => `-----BEGIN ${kind}-----\r\n${body}\r\n-----END ${kind}-----\r\n`;

async function registryWith(name: string) {
  const folder = newFolder();
  await mkdir(path.join(folder, 'package'));
  await writeFile(path.join(folder, 'package/package.json'), JSON.stringify({ name, version: '1.0.0' }));
  const tarball = execFileSync('tar', ['-czC', folder, 'package']);
  return serve((request, response) => {
    const version = { name, version: '1.0.0', dist: { tarball: `http://${request.headers.host}/package.tgz` } };
    const packument = { name, 'dist-tags': { latest: '1.0.0' }, versions: { '1.0.0': version } };
    response.end(request.url === '/package.tgz' ? tarball : JSON.stringify(packument));
  });
}

/** The operator's settings, in a home folder of their own. */
async function operatorEnv(npmrc: string) {
  const HOME = newFolder();
  await writeFile(path.join(HOME, '.npmrc'), npmrc);
  return {
    PATH: process.env.PATH,
    HOME,
    PIP_INDEX_URL: 'http://127.0.0.1:9/',
    npm_config_globalconfig: path.join(HOME, 'absent'),
  };
}

describe.each(['bubblewrap', 'none'] as const)('installing in %s', (kind) => {
  let registry: Awaited<ReturnType<typeof serve>>;
  let hostEnv: NodeJS.ProcessEnv;
  beforeAll(async () => {
    registry = await registryWith('plain');
    const scoped = await registryWith('@team/scoped');
    const settings = [`registry=${registry.url}`, `@team:registry=${scoped.url}`];
    hostEnv = await operatorEnv([...settings, `//${registry.authority}/:_authToken=canary`].join('\n'));
  });
  // Longer than the path of a unix socket may be.
  const sandboxes = useSandbox(() => ({ kind, hostEnv, dir: path.join(newFolder(), 'long'.repeat(40)) }));

  test("reaches the operator's registries with a token that it never sees", async () => {
    const sandbox = await sandboxes.open(neverAborted);
    const install = 'echo {} > package.json; npm install --no-audit --fetch-retries=0 plain @team/scoped >&2';
    const result = await sh(sandbox, `${install} && ls -d node_modules/plain node_modules/@team/*`, { network });
    expect(result).toMatchObject({ stdout: 'node_modules/@team/scoped\nnode_modules/plain\n', refusedHosts: [] });

    expect((await sh(sandbox, 'env; cat "$npm_config_globalconfig"', { network })).stdout).not.toContain('canary');
    expect(registry.requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer canary', 'Bearer canary']);
  });

  test('reports a refused host to the command that asked for it', async () => {
    const other = await serve();
    const sandbox = await sandboxes.open(neverAborted);
    const result = await sh(sandbox, `npm view --fetch-retries=0 --registry ${other.url} plain`, { network });
    expect(result).toMatchObject({ exitCode: 1, refusedHosts: [other.authority] });
    expect(other.requests).toEqual([]);
    expect((await sh(sandbox, 'true', { network })).refusedHosts).toEqual([]);
  });
});

describe("the operator's certificates", () => {
  const warnings: string[] = [];
  let hostEnv: NodeJS.ProcessEnv;
  beforeAll(async () => {
    const cafile = path.join(newFolder(), 'ca.pem');
    await writeFile(cafile, pem('PRIVATE KEY', 'keyCanary') + pem('CERTIFICATE', 'caCanary'));
    const env = await operatorEnv(`registry=http://127.0.0.1:9/\ncafile=${cafile}`);
    hostEnv = { ...env, SSL_CERT_FILE: `${cafile}.absent` };
  });
  const sandboxes = useSandbox(() => ({ hostEnv, warn: (message) => warnings.push(message) }));

  test("join the system's, without a key kept beside them", async () => {
    const script = 'grep Canary "$NODE_EXTRA_CA_CERTS"; test "$(grep -c BEGIN "$SSL_CERT_FILE")" -gt 50';
    const result = await sh(await sandboxes.open(neverAborted), script, { network });
    expect(result).toMatchObject({ exitCode: 0, stdout: 'caCanary\n' });
    expect(warnings).toEqual([expect.stringContaining('ca.pem.absent')]);
  });
});

describe("a company's proxy", () => {
  const hostEnv: NodeJS.ProcessEnv = {};
  let proxy: Awaited<ReturnType<typeof startCompanyProxy>>;
  beforeAll(async () => {
    const { port } = await serve();
    proxy = await startCompanyProxy(newFolder(), { 'plain.test': port, 'open.test': port, 'private.test': port });
    const registries = { a: 'https://open.test', b: 'https://me:word@private.test', c: 'https://blocked.test' };
    const scopes = Object.entries(registries).map(([scope, url]) => `@${scope}:registry=${url}/`);
    Object.assign(hostEnv, await operatorEnv(['registry=http://plain.test/', ...scopes].join('\n')));
  });
  afterAll(() => proxy[Symbol.asyncDispose]());
  const sandboxes = useSandbox(() => ({ hostEnv }));
  const ask = async (origin: string, url = proxy.url) => {
    Object.assign(hostEnv, { HTTPS_PROXY: url, HTTP_PROXY: url });
    return sh(await sandboxes.open(neverAborted), `git ls-remote ${origin}/repo`, { network });
  };

  test('carries plain HTTP too', async () => {
    await ask('http://plain.test');
    expect(proxy.log).toContain('200 plain.test:80');
  });

  test('that refuses the password or the host ends the install with the remedy', async () => {
    await expect(ask('https://open.test', proxy.wrongUrl)).rejects.toThrow(/407.*HTTPS_PROXY/);
    await expect(ask('https://blocked.test')).rejects.toThrow(/403.*NO_PROXY/);
  });

  test("is recognised in the errors of the host's git", async () => {
    const explain = (host: string, https_proxy: string) =>
      new Git(newFolder())
        .bytes(['ls-remote', `https://${host}/repo`], { env: { https_proxy, no_proxy: '' } })
        .catch(explainNetworkRefusal);
    expect(await explain('open.test', proxy.wrongUrl)).toContain('(407)');
    expect(await explain('blocked.test', proxy.url)).toContain('(403)');
    expect(await explain('open.test', proxy.url)).toContain('not trusted');
  });

  test('with an unknown authority is named, whether the command or the sandbox checks the certificate', async () => {
    expect((await ask('https://open.test')).stderr).toContain('set NODE_EXTRA_CA_CERTS');
    await expect(ask('https://private.test')).rejects.toThrow('set NODE_EXTRA_CA_CERTS');
  });
});
