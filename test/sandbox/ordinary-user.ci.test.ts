import { execFile } from 'node:child_process';
import { chmod, chown, realpath } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import { findProgram, searchPathOf } from '../../src/sandbox/programs.ts';
import { useFolders } from './fixtures.ts';

/** Unassigned, and not the one that root's sandboxes run as. */
const USER = 65_529;
/** Root's checkout and programs may lie in its home, so they are shown elsewhere, in mounts that only this tree sees. */
const AS_USER = `set -e
  mkdir checkout node npm bin; touch socket
  cp "$CHECKOUT/package.json" "$CHECKOUT/jest.config.js" checkout
  for part in src test node_modules; do mkdir checkout/$part; mount --bind "$CHECKOUT/$part" checkout/$part; done
  mount --bind "$NODE" node; mount --bind "$NPM" npm; mount --bind "$SOCKET" socket
  ln -s ../npm/bin/npm-cli.js bin/npm
  exec setpriv --reuid=${USER} --regid=${USER} --clear-groups \\
    env -i --chdir=checkout HOME="$PWD" PATH="$PWD/bin:$PWD/node/bin:/usr/local/bin:/usr/bin:/bin" \\
    TEST_CONTAINER_SOCKET="$PWD/socket" OPENSSL_CONF=/dev/null \\
    node --experimental-vm-modules node_modules/jest/bin/jest.js --runInBand --json --cacheDirectory "$PWD/cache" "$@"`;

const SOCKET = process.env.TEST_CONTAINER_SOCKET;
if (!SOCKET) throw new Error('This test needs a Podman of its own: source .ci/podman.sh and call start_podman.');
const newFolder = useFolders();

test('both sandboxes keep their contracts for an ordinary user', async () => {
  const home = newFolder();
  for (const folder of [path.dirname(home), home]) await chown(folder, USER, USER);
  // As Docker's group would. The socket's own folder is still closed to everyone else.
  await chown(SOCKET, 0, USER);
  await chmod(SOCKET, 0o660);
  const npm = await realpath((await findProgram('npm', searchPathOf(process.env))) ?? 'npm');
  const env = {
    PATH: process.env.PATH,
    CHECKOUT: path.resolve(import.meta.dirname, '../..'),
    NODE: path.resolve(process.execPath, '../..'),
    NPM: path.resolve(npm, '../..'),
    SOCKET,
  };
  const files = ['contract', 'limits.e2e', 'container.ci'].map((name) => `test/sandbox/${name}.test.ts`);
  const jest = [...files, '--testNamePattern', 'of kind (bubblewrap|container)'];
  const { stdout } = await promisify(execFile)('unshare', ['--mount', 'sh', '-c', AS_USER, 'sh', ...jest], {
    cwd: home,
    env,
  });

  expect(JSON.parse(stdout)).toMatchObject({ success: true, numPassedTestSuites: files.length });
}, 600_000);
