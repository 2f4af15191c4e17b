import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { INVARIANTS } from '../../bench/drill/audit.ts';
import { FAULTS, FaultCounts } from '../../bench/drill/faults.ts';
import { checkoutsIn, processesIn } from '../../bench/drill/leftovers.ts';
import { readOptions } from '../../bench/drill/options.ts';
import { FlakyProxy } from '../../bench/drill/proxy.ts';
import { SeededRandom } from '../../bench/drill/random.ts';
import { listen } from '../support/http.ts';
import { removeDir, tempDir, writeFiles } from '../support/shell.ts';

const at = (second) => new Date(second * 1000);

/** One issue that went well, with an error and a repeated call to the model on the way. */
const validRecords = () => ({
  issues: [{ name: 'r#1', branches: ['b'], pulls: [{ number: 2, heads: ['abc'] }], comments: ['Opened #2.'] }],
  checks: ['tester', 'reviewer', 'security'].map((gate) => ({
    repository: 'r',
    sha: 'abc',
    name: `agent/${gate}`,
    conclusion: 'success',
  })),
  tasks: [{ id: 't', issue: 'r#1', kind: 'fix', status: 'succeeded', stop: null }],
  saves: [
    { task: 't', stage: 'code', status: 'errored', at: at(2) },
    { task: 't', stage: 'code', status: 'passed', at: at(4) },
  ],
  modelCalls: [1, 3].map((second) => ({ task: 't', stage: 'code', at: at(second) })),
  processes: [],
  checkouts: [],
});
const broken = (records) => Object.keys(INVARIANTS).filter((invariant) => INVARIANTS[invariant](records).length > 0);

test('valid records violate no invariant', () => {
  expect(broken(validRecords())).toEqual([]);
});

test.each([
  ['no task lost', 'no pull request', ({ issues }) => issues[0].pulls.pop()],
  ['no task lost', 'no word of it', ({ issues }) => issues[0].comments.pop()],
  ['no task lost', 'a task that waits', ({ tasks }) => Object.assign(tasks[0], { status: 'waiting' })],
  ['no task lost', 'a missing check', ({ checks }) => checks.pop()],
  ['no task lost', "a person's commit unchecked", ({ issues }) => issues[0].pulls[0].heads.push('def')],
  ['no duplicate pull request', 'two', ({ issues }) => issues[0].pulls.push({ number: 3, heads: [] })],
  ['no duplicate pull request', 'a second branch', ({ issues }) => issues[0].branches.push('b-2')],
  ['no duplicate comment', 'two', ({ issues }) => issues[0].comments.push('Working.')],
  ['no duplicate check', 'two', ({ checks }) => checks.push(checks[0])],
  ['no check left open', 'one', ({ checks }) => checks.push({ ...checks[0], sha: 'old', conclusion: null })],
  ['no finished stage run twice', 'two outcomes', ({ saves }) => saves.push({ ...saves[1], at: at(6) })],
  ['no finished stage run twice', 'a late call', ({ modelCalls }) => modelCalls.push({ ...modelCalls[0], at: at(5) })],
  ['no finished stage run twice', 'two tasks', ({ tasks }) => tasks.push({ ...tasks[0], id: 'u' })],
  ['no process left behind', 'one', ({ processes }) => processes.push('7: sh')],
  ['no checkout left behind', 'one', ({ checkouts }) => checkouts.push('files')],
])('"%s" is broken by: %s', (invariant, _, spoil) => {
  const records = validRecords();
  spoil(records);
  expect(broken(records)).toEqual([invariant]);
});

test('a leftover process, a sandbox and the folder of a dead worker are found', async () => {
  const dir = tempDir('drill-');
  const boxes = join(dir, 'sandbox/boxes');
  writeFiles(boxes, { 'new.lock': '', 'new/provisions/bin/node': '' });
  expect([processesIn(dir), checkoutsIn(dir)]).toEqual([[], []]);

  writeFiles(boxes, { 'old.lock': '', 'new/box/files/checkout/a': '' });
  const stray = spawn('cat', { cwd: boxes });
  // Its command line can still be empty at the `spawn` event.
  stray.stdin.write('running');
  await once(stray.stdout, 'data');
  const found = [processesIn(dir), checkoutsIn(dir).sort()];
  stray.stdin.end();
  await once(stray, 'exit');
  removeDir(dir);

  const paths = ['new', 'new/box/files', 'old'].map((name) => join(boxes, name));
  expect(found).toEqual([[{ pid: stray.pid, command: 'cat' }], paths]);
});

test('a call fails before or after its effect, with a status or a broken connection', async () => {
  const reached = [];
  const server = await listen((request, response) => response.end(String(reached.push(request.url))));
  const mishaps = { '/before': { takesEffect: false, status: 503 }, '/after': { takesEffect: true, status: null } };
  const proxy = Object.assign(await FlakyProxy.start(({ url }) => mishaps[url] ?? null), { target: server.port });
  const statuses = [];
  for (const path of ['/before', '/after', '/sound']) {
    statuses.push((await fetch(proxy.url + path, { method: 'POST' }).catch(() => null))?.status);
  }
  await Promise.all([proxy[Symbol.asyncDispose](), server.close()]);

  expect(statuses).toEqual([503, undefined, 200]);
  expect(reached).toEqual(['/after', '/sound']);
});

test('a seed fixes the order of the faults, and their share is exact', () => {
  const dealt = (seed) => {
    const random = new SeededRandom(seed);
    return Array.from({ length: 80 }, () => random.deal('calls', ['fails'], 20));
  };
  expect(dealt(1)).toEqual(dealt(1));
  expect(dealt(1)).not.toEqual(dealt(2));
  expect(dealt(1).filter(Boolean)).toHaveLength(4);
});

test('a fault that never happened is named', () => {
  const faults = new FaultCounts();
  for (const fault of FAULTS.slice(1)) faults.record(fault);
  expect(faults.missing).toEqual([FAULTS[0]]);
});

test('options have defaults, and bad ones are explained', () => {
  expect(readOptions(['--seed', ' 7 '])).toMatchObject({ issues: 200, repositories: 20, workers: 3, seed: 7 });
  expect(() => readOptions(['--workers', '0'])).toThrow('--workers takes a whole number from 1 to 10.');
  expect(() => readOptions(['--issues', 'many'])).toThrow('--issues takes a whole number');
  expect(() => readOptions(['--colour'])).toThrow('Usage: npm run drill');
});
