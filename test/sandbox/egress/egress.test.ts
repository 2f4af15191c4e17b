import { execFileSync } from 'node:child_process';
import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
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
