import fs from 'node:fs';
import path from 'node:path';
import { copyAssets } from '../../scripts/build.js';
import { configuredModel } from '../../scripts/configured-model.ts';
import { dependenciesAreStale, markInstalled } from '../../scripts/dependencies.js';
import { removeDir, run, tempDir, writeFiles } from '../support/shell.ts';

const root = tempDir('scripts-');
afterAll(() => removeDir(root));

function folderWith(files) {
  const dir = tempDir('folder-', root);
  writeFiles(dir, files);
  return dir;
}

test('dependencies are stale when missing or older than the lockfile', () => {
  const dir = folderWith({ 'package-lock.json': '{}' });
  fs.utimesSync(path.join(dir, 'package-lock.json'), 2000, 2000);
  expect(dependenciesAreStale(dir)).toBe(true);
  writeFiles(dir, { 'node_modules/.package-lock.json': '{}' });
  fs.utimesSync(path.join(dir, 'node_modules/.package-lock.json'), 1000, 1000);
  expect(dependenciesAreStale(dir)).toBe(true);
  markInstalled(dir);
  expect(dependenciesAreStale(dir)).toBe(false);
});

test('the build takes prompts along, and no source', () => {
  const dir = folderWith({ 'src/stages/code/prompt.md': '', 'src/stages/code/stage.ts': '' });
  copyAssets(dir);
  expect(fs.readdirSync(path.join(dir, 'dist/stages/code'))).toEqual(['prompt.md']);
});

test("the demo takes the operator's model settings and nothing else", () => {
  const dir = folderWith({
    '.env': '\uFEFFAGENT_MODEL=small\r\nAGENT_MODELS_FILE=models.yml\r\nAPP_ID=1\r\nOTHER_KEY=k\r\n',
    'models.yml': 'key: OTHER_KEY\n',
  });
  expect(configuredModel({ AGENT_MODEL: 'large', DATABASE_URL: 'real' }, dir)).toEqual({
    AGENT_MODEL: 'large',
    AGENT_MODELS_FILE: path.join(dir, 'models.yml'),
    OTHER_KEY: 'k',
  });
  expect(configuredModel({ OPENAI_API_KEY: 'k' }, folderWith({}))).toBeUndefined();
});

(process.platform === 'linux' ? describe : describe.skip)('missing bubblewrap', () => {
  /** Runs the check where the only programs are a fake apt-get and sudo. */
  function ensure({ uid, sudo = 'exit 1', env, files }) {
    const dir = folderWith({ 'apt-get': '#!/bin/sh\necho "$@"\n', sudo: `#!/bin/sh\n${sudo}\n`, ...files });
    for (const name of ['apt-get', 'sudo']) fs.chmodSync(path.join(dir, name), 0o755);
    const module = new URL('../../scripts/bubblewrap.js', import.meta.url);
    const program = `process.getuid = () => ${uid}; await (await import('${module}')).ensureBubblewrap();`;
    return run([process.execPath, '--input-type=module', '--eval', program], { cwd: dir, env: { PATH: dir, ...env } });
  }

  test.each([{ uid: 0 }, { uid: 1000, sudo: '[ "$1" = -n ] || "$@"' }])(
    'is installed when that needs no password: %j',
    async (who) => {
      expect((await ensure(who)).stdout).toMatch(/install .*bubblewrap/);
    },
  );

  test('otherwise gets the command that installs it', async () => {
    expect(await ensure({ uid: 1000 })).toEqual({
      code: 0,
      stdout: '',
      stderr: expect.stringMatching(/^.*sudo apt-get install .*bubblewrap\n$/),
    });
  });

  test.each([{ env: { AGENT_SANDBOX: ' None ' } }, { files: { '.env': 'AGENT_SANDBOX=container\n' } }])(
    'is left alone with %j',
    async (choice) => {
      expect(await ensure({ uid: 0, ...choice })).toEqual({ code: 0, stdout: '', stderr: '' });
    },
  );
});
