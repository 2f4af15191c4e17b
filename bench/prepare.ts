// How much the caches save: getting a repository with real dependencies ready, cold and warm, in one run.
// Given the folder of another clone of Redgreen, it compares the warm times with that clone's.

import { subscribe } from 'node:diagnostics_channel';
import path from 'node:path';
import type { Baseline } from '../src/core/task/test-run.ts';
import { git, removeDir, tempDir, writeFiles } from '../test/support/shell.ts';
import { median } from './production/measure.ts';

const THIS_CLONE = path.join(import.meta.dirname, '..');
const ROUNDS = { same: 200, new: 40 };
const MAX_SLOWDOWN = 1.1;
const TARGET_RATIO = 5;

const FILES = {
  '.gitignore': 'node_modules/\n',
  'package.json': JSON.stringify({
    name: 'hello',
    scripts: { test: 'mocha' },
    dependencies: { express: '4.21.2' },
    devDependencies: { eslint: '8.57.1', mocha: '10.8.2', supertest: '6.3.4' },
  }),
  'app.js': "module.exports = require('express')().get('/', (request, response) => response.send('hello'));\n",
  'test/app.js': "it('greets', () => require('supertest')(require('../app')).get('/').expect('hello'));\n",
};

/** All that a task does before a model can run a test: fetch, install, the baseline, and a checkout to work in. */
type Prepare = () => Promise<Cost>;
type Cost = Readonly<Record<'seconds' | 'processes', number>>;

let processes = 0;
subscribe('child_process', () => processes++);

export async function run([otherClone]: string[]): Promise<boolean> {
  await using resources = new AsyncDisposableStack();
  const source = resources.adopt(tempDir('redgreen-bench-'), removeDir);
  commit(source, FILES);
  const prepare = await openClone(THIS_CLONE, source, resources);
  console.log('Preparing a repository that depends on express, eslint, mocha and supertest');
  if (otherClone === undefined) return await compareWithCold(prepare, source);
  return await compareWithOther(prepare, await openClone(otherClone, source, resources), source);
}

async function compareWithCold(prepare: Prepare, source: string): Promise<boolean> {
  const [cold, warm] = [await prepare(), await prepare()];
  commit(source, { 'README.md': 'Says hello.\n' });
  const newCommit = await prepare();
  const row = ({ seconds }: Cost): object => ({
    seconds: Number(seconds.toFixed(2)),
    [`times faster (at least ${TARGET_RATIO})`]: Number((cold.seconds / seconds).toFixed(1)),
  });
  console.table({ cold: row(cold), 'warm, same commit': row(warm), 'warm, new commit': row(newCommit) });
  return cold.seconds / Math.max(warm.seconds, newCommit.seconds) >= TARGET_RATIO;
}

/** The clones take turns at going first, and a ratio is taken in each round, so that the machine's load falls on both. */
async function compareWithOther(own: Prepare, other: Prepare, source: string): Promise<boolean> {
  for (const warmUp of [own, other]) await warmUp();
  const ratios = [];
  for (const [kind, count] of Object.entries(ROUNDS)) {
    const rounds: { own: Cost; other: Cost }[] = [];
    for (let round = 0; round < count; round++) {
      if (kind === 'new') commit(source, { 'README.md': `Round ${round}.\n` });
      rounds.push(round % 2 ? { own: await own(), other: await other() } : { other: await other(), own: await own() });
    }
    const describe = (side: 'own' | 'other'): string =>
      `${median(rounds.map((it) => it[side].seconds)).toFixed(3)} s and ${median(rounds.map((it) => it[side].processes))} processes`;
    const ratio = median(rounds.map((it) => it.own.seconds / it.other.seconds));
    console.log(`Warm, ${kind} commit: ${describe('own')}, against ${describe('other')}. Ratio: ${ratio.toFixed(2)}`);
    ratios.push(ratio);
  }
  return Math.max(...ratios) <= MAX_SLOWDOWN;
}

async function openClone(clone: string, source: string, resources: AsyncDisposableStack): Promise<Prepare> {
  const load = <Module>(file: string): Promise<Module> => import(path.resolve(clone, 'src', file));
  const { settingsSchema } = await load<typeof import('../src/core/task/settings.ts')>('core/task/settings.ts');
  const { loadHostToolchains } = await load<typeof import('../src/languages/index.ts')>('languages/index.ts');
  const { openSandboxProvider } = await load<typeof import('../src/sandbox/open.ts')>('sandbox/open.ts');
  const { openStore } = await load<typeof import('../src/store/open.ts')>('store/open.ts');
  const { Mirrors } = await load<typeof import('../src/workspace/mirror.ts')>('workspace/mirror.ts');
  const { CheckoutFactory } = await load<typeof import('../src/workspace/checkout-factory.ts')>(
    'workspace/checkout-factory.ts',
  );

  const dataDir = resources.adopt(tempDir('redgreen-bench-'), removeDir);
  const { store } = resources.use(await openStore({ dataDir, databaseUrl: null, onError: console.error }));
  const options = {
    dir: path.join(dataDir, 'sandbox'),
    secretPaths: [],
    egressAllow: [],
    hostEnv: process.env,
    warn: console.warn,
  };
  const sandboxes = resources.adopt(
    await openSandboxProvider({ kind: 'auto', toolchains: await loadHostToolchains(), ...options }),
    (opened) => opened.close(),
  );
  const mirror = new Mirrors(path.join(dataDir, 'mirrors')).of('bench');

  return async () => {
    const [start, earlier] = [performance.now(), processes];
    const [base = ''] = (await mirror.fetch({ url: source }, ['HEAD'])).values();
    const startTree = await mirror.trees.of(base);
    const state = { pins: { base, start: base, startTree, trusted: base } };
    const task = { repositoryId: 'bench', settings: settingsSchema.parse({}), state };
    const checkouts = new CheckoutFactory({
      task,
      mirror,
      sandboxes,
      baselines: store.baselines,
      signal: new AbortController().signal,
    });
    assertPassing(await checkouts.baseline(base));
    await using _checkout = await checkouts.installed(startTree);
    return { seconds: (performance.now() - start) / 1000, processes: processes - earlier };
  };
}

function commit(dir: string, files: Record<string, string>): void {
  writeFiles(dir, files);
  for (const args of [
    ['init', '--quiet'],
    ['add', '--all'],
    ['commit', '--quiet', '--message', 'Change'],
  ])
    git(dir, args);
}

function assertPassing({ tests, output }: Baseline): void {
  if (tests[0]?.status !== 'passed') throw new Error(`The sample's test did not pass:\n${output}`);
}
