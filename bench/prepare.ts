// How much the caches save: getting a repository with real dependencies ready, cold and warm, in one run.

import path from 'node:path';
import { settingsSchema } from '../src/core/task/settings.ts';
import type { Baseline } from '../src/core/task/test-run.ts';
import { loadHostToolchains } from '../src/languages/index.ts';
import { openSandboxProvider } from '../src/sandbox/open.ts';
import { openStore } from '../src/store/open.ts';
import { CheckoutFactory } from '../src/workspace/checkout-factory.ts';
import { Mirrors } from '../src/workspace/mirror.ts';
import { git, removeDir, tempDir, writeFiles } from '../test/support/shell.ts';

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

export async function run(): Promise<boolean> {
  await using resources = new AsyncDisposableStack();
  const dir = resources.adopt(tempDir('redgreen-bench-'), removeDir);
  const [source, dataDir] = [path.join(dir, 'source'), path.join(dir, 'data')];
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

  /** All that a task does before a model can run a test: fetch, install, the baseline, and a checkout to work in. */
  const prepare = async (): Promise<number> => {
    const start = performance.now();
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
    return (performance.now() - start) / 1000;
  };

  commit(source, FILES);
  const [cold, warm] = [await prepare(), await prepare()];
  commit(source, { 'README.md': 'Says hello.\n' });
  const newCommit = await prepare();

  console.log(
    `Preparing a repository that depends on express, eslint, mocha and supertest (warm: at least ${TARGET_RATIO} times faster)`,
  );
  const row = (seconds: number): object => ({
    seconds: Number(seconds.toFixed(2)),
    'times faster': Number((cold / seconds).toFixed(1)),
  });
  console.table({ cold: row(cold), 'warm, same commit': row(warm), 'warm, new commit': row(newCommit) });
  return cold / Math.max(warm, newCommit) >= TARGET_RATIO;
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
