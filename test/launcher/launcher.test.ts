import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { isSupported } from '../../bin/launcher/fetch-node.js';
import { removeDir, run, tempDir, writeFiles } from '../support/shell.ts';

const root = tempDir('launcher-');
afterAll(() => removeDir(root));

const POSE_AS_NODE_20 = `if (!process.env.FETCHED) Object.defineProperty(process.versions, 'node', { value: '20.20.2' });`;
const REPORT =
  'console.log(JSON.stringify({ args: process.argv.slice(2), path: process.env.PATH, fetched: process.env.FETCHED }));';

const PACKAGE = `node-${process.platform === 'darwin' && process.arch === 'arm64' ? 'bin-' : ''}${process.platform}-${process.arch}`;
const BIN = `node_modules/${PACKAGE}/bin`;
/** A fake npm that installs a wrapper around this Node. */
const NPM = `#!/bin/sh
PATH=/usr/bin:/bin
mkdir -p ${BIN}
printf '#!/bin/sh\\nFETCHED=npm exec "${process.execPath}" "$@"\\n' > ${BIN}/node
chmod +x ${BIN}/node
`;
const OFFLINE = '#!/bin/sh\necho "no network" >&2\nexit 1\n';

/** A copy of the launcher around the given program, on a machine that has only the given tools. */
function machine({ files = { 'src/cli/main.ts': REPORT }, tools = { npm: NPM }, old = true } = {}) {
  const dir = tempDir('machine-', root);
  fs.cpSync(new URL('../../bin', import.meta.url), path.join(dir, 'bin'), { recursive: true });
  writeFiles(dir, { 'package.json': '{ "type": "module" }', 'pose.cjs': old ? POSE_AS_NODE_20 : '', ...files });
  writeFiles(path.join(dir, 'tools'), tools);
  for (const name of Object.keys(tools)) fs.chmodSync(path.join(dir, 'tools', name), 0o755);
  const options = { cwd: dir, env: { XDG_CACHE_HOME: path.join(dir, 'cache'), PATH: path.join(dir, 'tools') } };
  const argv = ['--require', './pose.cjs', 'bin/redgreen.js'];
  return {
    cache: path.join(dir, 'cache', 'redgreen'),
    launch: (...args) => run([process.execPath, ...argv, ...args], options),
    start: () => spawn(process.execPath, argv, options),
  };
}

test.each([
  ['20.20.2', false],
  ['22.20.0', false],
  ['26.1.0', true],
  ['24.4.1', false],
  ['v24.5.0\n', true],
  ['', false],
])('support for Node %j is %s', (version, supported) => expect(isSupported(version)).toBe(supported));

test('a supported Node runs the source of a checkout, and the build of a package', async () => {
  const build = { 'dist/cli/main.js': "console.log('build');" };
  const source = { 'src/cli/main.ts': "console.log('source' as string);" };
  expect(await machine({ old: false, files: { ...build, ...source } }).launch()).toEqual({
    code: 0,
    stdout: 'source\n',
    stderr: '',
  });
  expect((await machine({ old: false, files: build }).launch()).stdout).toBe('build\n');
});

test('an old Node fetches a new one once, says so, and puts it first on PATH', async () => {
  const { launch, cache } = machine();
  const first = await launch('fix', 'two words');
  const seen = JSON.parse(first.stdout);

  expect(first.stderr).toContain('Fetching Node 24');
  expect(seen).toMatchObject({ args: ['fix', 'two words'], fetched: 'npm' });
  expect(seen.path.split(':')[0]).toBe(fs.realpathSync(path.join(cache, 'node-24')));
  expect(await launch()).toMatchObject({ code: 0, stderr: '' });
});

test('starts that fetch at the same time all succeed', async () => {
  const { launch } = machine();
  const results = await Promise.all([launch(), launch(), launch()]);
  expect(results.map(({ code }) => code)).toEqual([0, 0, 0]);
});

test('a failed fetch prints the cause and the remedy, and leaves nothing behind', async () => {
  const { launch, cache } = machine({ tools: { npm: OFFLINE } });
  expect(await launch()).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/npm: no network\n.*Install Node 24/),
  });
  expect(fs.readdirSync(cache)).toEqual([]);
});

test("the fetch uses the proxy in a server's .env, and not in that of a project being fixed", async () => {
  const files = { '.env': 'https_proxy=http://proxy.test\nNODE_EXTRA_CA_CERTS=ca.pem\nPRIVATE_KEY=canary\n' };
  const npm = '#!/bin/sh\necho "[$https_proxy $NODE_EXTRA_CA_CERTS$PRIVATE_KEY]" >&2\nexit 1\n';
  const { launch } = machine({ files, tools: { npm } });
  expect((await launch('serve')).stderr).toMatch(/\[http:\/\/proxy.test \/\S+\/ca.pem\]/);
  expect((await launch('fix')).stderr).toContain('[ ]');
});

describe('a relaunched program', () => {
  async function startServer() {
    const program = `process.on('SIGTERM', () => { console.log('stopping'); process.exit(7); });
      setTimeout(() => {}, 60_000);
      console.log('ready');`;
    const launcher = machine({ files: { 'src/cli/main.ts': program } }).start();
    await once(launcher.stdout, 'data');
    return launcher;
  }

  test('gets signals, and its exit code comes back', async () => {
    const launcher = await startServer();
    launcher.kill('SIGTERM');
    expect(await once(launcher, 'exit')).toEqual([7, null]);
  });

  test('that dies of a signal takes the launcher with it', async () => {
    const launcher = await startServer();
    launcher.kill('SIGHUP');
    expect(await once(launcher, 'exit')).toEqual([null, 'SIGHUP']);
  });

  test('stops when the launcher is killed', async () => {
    const launcher = await startServer();
    launcher.kill('SIGKILL');
    expect(String(await once(launcher.stdout, 'data'))).toBe('stopping\n');
  });
});
