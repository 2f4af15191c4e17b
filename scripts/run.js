// What the npm scripts do. Each works on a fresh clone under Node 20, so nothing here imports a package.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { downloadEnvironment } from '../bin/launcher/network.js';
import { endLike, runProgram } from '../bin/launcher/programs.js';
import { moveToSupportedNode } from '../bin/launcher/relaunch.js';
import { ensureBubblewrap } from './bubblewrap.js';
import { copyAssets, removeBuild } from './build.js';
import { dependenciesAreStale, INSTALL, installForPacking, markInstalled } from './dependencies.js';
import { undoLinkToClone } from './global-install.js';

const SETTINGS_FILE = path.join(import.meta.dirname, '../.env');

await moveToSupportedNode(SETTINGS_FILE);
process.chdir(path.join(import.meta.dirname, '..'));

const [name = '', ...args] = process.argv.slice(2);

/** @type {Record<string, () => Promise<void>>} */
const SCRIPTS = {
  build,
  async prepare() {
    undoLinkToClone('.', process.env);
    if (!existsSync(tool('tsc'))) await installForPacking('.', (folder) => install('--prefix', folder));
    await build('--noCheck');
  },
  async start() {
    await ensureBubblewrap();
    await must(process.execPath, 'bin/redgreen.js', 'serve', ...args);
  },
  test: () => jest('quick'),
  'test:e2e': () => jest('e2e'),
  'test:all': () => jest('all'),
  docs: () => must(process.execPath, 'scripts/settings-reference.ts', ...args),
  async demo() {
    await ensureBubblewrap();
    await must(process.execPath, 'scripts/demo.ts', ...args);
  },
  async bench() {
    await ensureBubblewrap();
    await must(process.execPath, 'bench/run.ts', ...args);
  },
  async drill() {
    await ensureBubblewrap();
    await must(process.execPath, 'bench/drill/run.ts', ...args);
  },
  async lint() {
    await must(tool('biome'), 'check', '--error-on-warnings', ...args);
    await must(tool('depcruise'), 'src');
  },
  async typecheck() {
    await must(tool('tsc'), '--noEmit');
    await must(tool('tsc'), '--project', 'scripts');
  },
};

const script = Object.hasOwn(SCRIPTS, name) ? SCRIPTS[name] : undefined;
if (!script) {
  console.error(`Usage: node scripts/run.js <${Object.keys(SCRIPTS).join('|')}> [arguments]`);
  process.exit(2);
}

// npm runs `prepare` in the middle of its own installs, which must not start another in the same folder.
if (name !== 'prepare' && dependenciesAreStale('.')) {
  console.error('Installing dependencies…');
  await install();
  markInstalled('.');
}
await script();

/**
 * @param {string[]} flags for npm
 * @returns {Promise<void>}
 */
async function install(...flags) {
  const ending = await runProgram([...INSTALL, ...flags], { env: downloadEnvironment(SETTINGS_FILE) });
  if (ending.code !== 0) endLike(ending);
}

/**
 * @param {string[]} flags for the compiler
 * @returns {Promise<void>}
 */
async function build(...flags) {
  removeBuild('.');
  await must(tool('tsc'), ...flags);
  copyAssets('.');
}

/**
 * @param {'quick' | 'e2e' | 'all'} suite which jest.config.js reads from the environment
 * @returns {Promise<void>}
 */
async function jest(suite) {
  await ensureBubblewrap();
  process.env.TEST_SUITE = suite;
  // jest restarts its workers often, and each would compile jest again.
  process.env.NODE_COMPILE_CACHE ??= path.resolve('node_modules/.cache/compiled');
  // Optimising the embedded database's WebAssembly takes longer than any test would gain from it.
  const flags = ['--liftoff-only', '--experimental-vm-modules', '--disable-warning=ExperimentalWarning'];
  await must(process.execPath, ...flags, tool('jest'), ...args);
}

/**
 * @param {string} program
 * @returns {string}
 */
function tool(program) {
  return path.join('node_modules', '.bin', program);
}

/**
 * Runs a command, and ends this process with it unless it succeeds.
 * @param {string[]} command
 * @returns {Promise<void>}
 */
async function must(...command) {
  const ending = await runProgram(command);
  if (ending.code !== 0) endLike(ending);
}
