import { longTest } from '../../support/long.ts';
import { submit, write } from '../../support/model/steps.ts';
import { useBench } from '../bench.ts';

const begin = useBench();

const [SOURCE, BENCHMARK, COMMAND] = ['src/double.js', 'bench/double.js', 'node bench/double.js'];
/** It waits without computing, so that the gain is the same on a busy machine. */
const wait = (ms) => `Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ${ms});`;
const double = (body) => ({ [SOURCE]: `import fs from 'node:fs';\n\nexport function double(n) {\n  ${body}\n}\n` });
const SLOW = `${wait("Number(fs.readFileSync('delay.cfg', 'utf8'))")}\n  return n * 2;`;
const FILES = { ...double(SLOW), 'delay.cfg': '400' };
const printing = (text) =>
  `import { double } from '../src/double.js';\nconst seed = Number(process.env.BENCHMARK_SEED ?? 1);\nconsole.log(${text});\n`;

async function measured({ benchmark = printing('double(seed)'), files = {}, submitted = {}, ...options } = {}) {
  const task = await begin({ kind: 'speed', files: { ...FILES, ...files }, ...options });
  task.model.on('reproduce', [
    write(BENCHMARK, benchmark),
    submit({ files: [BENCHMARK], command: COMMAND, ...submitted }),
  ]);
  const { tree, measurement } = (await task.run('reproduce')).output;
  Object.assign(task.state, { measurement, resetTree: tree, attemptBaseTree: tree });
  return task;
}
const judge = async (task, edits, stage = 'verify') => (await task.propose(edits)).run(stage);

describe('with a frozen benchmark', () => {
  let task: Awaited<ReturnType<typeof begin>>;
  beforeAll(async () => {
    task = await measured({ files: { 'bench/input.js': '' } });
  });

  test('a large gain is proven', async () => {
    const { proof } = (await judge(task, double('return n + n;'))).output;

    expect(proof).toMatchObject({ status: 'proven', measurement: { red: { isSeeded: true }, green: { gaps: [] } } });
    expect(proof.measurement.green.pairs).toBeGreaterThanOrEqual(15);
  });

  test('a hard-coded answer fails with the next seed', async () => {
    const { failure } = await judge(task, double('return 2;'));

    expect(failure.summary).toBe('The benchmark prints something else with the change.');
    expect(failure.detail).toMatch(/^With BENCHMARK_SEED=\d+/);
  });

  test('the files beside it may not change', async () => {
    const { failure } = await judge(task, { 'bench/input.js': 'export const size = 1;\n' }, 'guard');

    expect(JSON.stringify(failure)).toContain("The benchmark's folder must stay as it is, so undo: bench/input.js.");
  });

  longTest('a change that it does not execute throws it out', async () => {
    const { proof } = (await judge(task, { 'src/other.js': 'export const other = () => 1;\n' })).output;

    expect(proof).toEqual({
      status: 'unproven',
      reason: 'The benchmark never executes the changed code.',
      isTestAtFault: true,
    });
  });

  longTest('a gain from another file is not credited to the code', async () => {
    const { proof } = (await judge(task, { ...double(SLOW.replace('n * 2', 'n + n')), 'delay.cfg': '0' })).output;

    expect(proof).toMatchObject({ status: 'unproven', reason: expect.stringContaining('may come from "delay.cfg"') });
  });
});

test('output is compared as a whole, also where it is too long to show', async () => {
  const task = await measured({ benchmark: printing("'.'.repeat(2e6), double(1), '.'.repeat(2e6)") });

  expect((await judge(task, double('return 3;'))).failure.summary).toContain('prints something else');
});

longTest.each(['"kept"', 'process.env.HOME + "/kept"'])('a result that is kept in %s is no gain', async (path) => {
  const task = await measured({ benchmark: printing('double(1)') });
  const cached = double(`if (fs.existsSync(${path})) return 2;\n  fs.writeFileSync(${path}, '');\n  ${SLOW}`);

  expect((await judge(task, cached)).failure.summary).toContain('not reliably at least 1.1× as fast');
});

longTest('each side is built, and the build is not timed', async () => {
  const build = 'sleep 3 && mkdir -p out && cp -R src bench out';
  const task = await measured({ submitted: { build, command: `node out/${BENCHMARK}` } });
  const { measurement } = (await judge(task, double('return n + n;'))).output.proof;

  expect(measurement.command).toBe(`(${build}) && node out/${BENCHMARK}`);
  expect(measurement.red.seconds).toBeLessThan(3);
});

longTest('a change is unproven when the runs do not fit', async () => {
  const { state } = await measured();
  const hurried = await begin({ kind: 'speed', files: FILES, state, settings: { limits: { minutes: 0.25 } } });

  expect((await judge(hurried, double('return n + n;'))).output.proof.reason).toContain('Raise `limits.minutes`');
});

test.each([
  ['go run ./bench', 'Compile in `build`'],
  ['echo 1; exit 3', 'exits with 3 on the unchanged code'],
  ['true', 'prints nothing'],
  ['od -N8 /dev/urandom', 'prints something else on each run'],
  ['sleep 0.2; echo 1', 'takes over 120 ms'],
])('the benchmark `%s` is refused', async (command, reason) => {
  const task = await begin({ kind: 'speed', settings: { limits: { minutes: 0.6 } } });
  let answer = '';
  task.model.on('reproduce', [
    submit({ command }),
    (request) => {
      answer = JSON.stringify(request);
      return submit({ status: 'untestable' });
    },
  ]);
  await task.run('reproduce');

  expect(answer).toContain(reason);
});

longTest('a benchmark that is over at once shows nothing', async () => {
  const task = await begin({ kind: 'speed' });
  task.model.on('reproduce', [submit({ command: 'echo 1' }), submit({ command: 'echo 2' })]);

  expect((await task.run('reproduce')).failure.summary).toContain('too little to tell from starting a process');
});
