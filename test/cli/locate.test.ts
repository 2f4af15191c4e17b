import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { git, productEnv, run, writeFiles } from '../support/shell.ts';
import { scratchFolder } from '../workspace/repository.ts';

const ENTRY = fileURLToPath(new URL('../../bin/redgreen.js', import.meta.url));
const home = scratchFolder();
const cwd = join(home, 'shop');
const locate = (...args) => run([process.execPath, ENTRY, 'locate', ...args], { cwd, env: productEnv(home) });

beforeAll(() => {
  writeFiles(cwd, {
    'cart.js': 'export function total() {}\n',
    'größe\u001b.js': '// Shows the prices in a table, one to a row.\n',
  });
  for (const args of [['init'], ['add', '--all'], ['commit', '--message', 'Start']]) git(cwd, args);
  writeFiles(cwd, { 'uncommitted.js': 'total\n' });
});

test('it ranks the last commit, with no model set up, and gives a reason for each file', async () => {
  const { files } = JSON.parse((await locate('--json', '`total()` does not round prices')).stdout);

  expect(files).toMatchObject([
    { path: 'cart.js', symbols: ['total'], reason: expect.stringContaining('defines total') },
    { path: 'größe\u001b.js', symbols: [], reason: expect.stringContaining('"prices"') },
  ]);
  expect((await locate('prices')).stdout).toMatch(/^ *\d+% {2}größe\P{Cc}*\.js\n/u);
});

test('no match is an empty answer, and a bad limit is a usage error', async () => {
  expect(await locate('--json', 'xyzzy')).toMatchObject({ code: 0, stdout: '{"files":[]}\n' });
  expect(await locate('--limit', '0', 'total')).toMatchObject({ code: 2, stderr: expect.stringContaining('--limit') });
});
