// `npm run bench -- suite [--seconds N]`: what later attempts cost on a slow suite, whose tests wait and do not compute.
import { parseArgs } from 'node:util';
import pg from 'pg';
import { BUGGY_SUM, FIXED_SUM, IMPORT_SUM, nodeTests, SUM } from '../test/support/fixtures/calculator.ts';
import type { Script } from '../test/support/model/script.ts';
import { finding, findings, submit, write } from '../test/support/model/steps.ts';
import { Cluster } from './postgres.ts';
import { shown } from './production/measure.ts';
import { withStory } from './with-story.ts';

const MAX_RATIO = 0.2;
const TEST_FILES = 60;
const SUM_TEST = 'test/sum.test.js';
const TESTERS_TEST = 'test/negative.test.js';
const CHECKS = ['verify', 'quality', 'tester', 'reviewer', 'security'];
const ATTEMPTS = [
  'leaves the bug',
  "breaks another module's test",
  'is refused by the reviewer',
  'passes, and the tester adds a test',
];

export async function run(args: string[]): Promise<boolean> {
  const seconds = Number(parseArgs({ args, options: { seconds: { type: 'string', default: '300' } } }).values.seconds);
  if (!(seconds >= 10)) {
    console.error('--seconds takes a number from 10 up.');
    return false;
  }
  await using cluster = await Cluster.create();
  const { endings, commands } = await withStory({ databaseServer: cluster.url }, async (story) => {
    const testFile = waitingTests(seconds / TEST_FILES);
    // The default of 60 s is to the default length as this is to any other.
    const config = `limits: { slow_suite_seconds: ${seconds / 5} }\n`;
    scriptAttempts(story.model, testFile);
    const issue = story.github.createRepo({ files: filesOf(testFile), config }).askForFix();
    await story.app.settled({ seconds: seconds * 10 + 600 });
    if (!issue.pull?.body.includes('Whole suite') || issue.pull.isDraft) throw new Error('The fix was not proven.');
    return recordsOf(story.world.database.url);
  });

  const wholeRuns = commands.filter((length) => length >= seconds);
  const whole = Math.min(...wholeRuns);
  const ratios = attemptLengths(endings).map((length) => length / whole);
  if (ratios.length !== ATTEMPTS.length) throw new Error(`The task took ${ratios.length} attempts.`);
  const later = ratios.slice(1).reduce((sum, ratio) => sum + ratio) / (ratios.length - 1);
  const total = ((endings.at(-1)?.at ?? 0) - (endings[0]?.at ?? 0)) / whole;
  console.log(`One whole run takes ${shown(whole)} s. Each attempt, from the last verdict to its own, over that:`);
  for (const [i, ratio] of ratios.entries()) console.log(`  ${ratio.toFixed(2)}  ${i + 1}: ${ATTEMPTS[i]}`);
  console.log(`Second and later attempts: ${later.toFixed(2)} on average. The target is ${MAX_RATIO} at most.`);
  console.log(`Whole runs: ${wholeRuns.length}, with the base commit's and the one before the push.`);
  console.log(`The task from fetch to pull request: ${total.toFixed(2)}.`);
  return later <= MAX_RATIO;
}

type TestFile = (imports: string, cases: Record<string, string>) => string;

/** Every test file waits equally long, the new ones too. */
function waitingTests(seconds: number): TestFile {
  return (imports, cases) =>
    nodeTests(`${imports}\nawait new Promise((go) => setTimeout(go, ${seconds * 1000}));`, cases);
}

const SUM_CASES = { 'sum adds numbers': 'assert.equal(sum([0, 2, 3]), 5)' };

/** A third of the modules use `sum`. */
function filesOf(testFile: TestFile): Record<string, string> {
  const scripts = { test: 'node --test --test-concurrency=1' };
  const files: Record<string, string> = {
    'package.json': JSON.stringify({ name: 'calculator', version: '1.0.0', type: 'module', scripts }),
    [SUM_TEST]: testFile(IMPORT_SUM, SUM_CASES),
  };
  for (let i = 1; i < TEST_FILES; i++) {
    files[`src/part${i}.js`] =
      i % 3 === 1
        ? "import { sum } from './sum.js';\nexport const half = (n) => sum([0, n / 2]);\n"
        : 'export const half = (n) => n / 2;\n';
    files[`test/part${i}.test.js`] = testFile(`import { half } from '../src/part${i}.js';`, {
      [`part ${i} halves`]: 'assert.equal(half(3), 1.5)',
    });
  }
  return files;
}

function scriptAttempts(model: Script, testFile: TestFile): void {
  const frozen = testFile(IMPORT_SUM, { ...SUM_CASES, 'sum counts the first': 'assert.equal(sum([1, 2, 3]), 6)' });
  const testers = testFile(IMPORT_SUM, { 'sum counts a negative first': 'assert.equal(sum([-1, 2]), 1)' });
  model.on('triage', submit({ difficulty: 'hard' }));
  model.on('reproduce', write(SUM_TEST, frozen), submit({ files: [SUM_TEST] }));
  for (const source of [
    BUGGY_SUM.replace('return acc', 'return acc + 0'),
    FIXED_SUM.replace('return acc', 'return Math.round(acc)'),
    FIXED_SUM.replace('i += 1', 'i++'),
    FIXED_SUM,
  ]) {
    model.on('code', write(SUM, source), submit({}));
  }
  model.on('reviewer', findings(finding({}))).on('reviewer', findings());
  model.on('tester', findings()).on('tester', write(TESTERS_TEST, testers), submit({ files: [TESTERS_TEST] }));
}

interface Ending {
  readonly stage: string;
  /** In seconds. */
  readonly at: number;
}

/** When each stage ended, and how many seconds each command took. */
async function recordsOf(connectionString: string): Promise<{ endings: Ending[]; commands: number[] }> {
  const pool = new pg.Pool({ connectionString });
  try {
    const endings = await pool.query(
      'select stage, extract(epoch from at)::float8 as at from events where stage is not null order by id',
    );
    const commands = await pool.query("select entry from transcripts where type = 'command'");
    return { endings: endings.rows, commands: commands.rows.map(({ entry }) => JSON.parse(entry).milliseconds / 1000) };
  } finally {
    await pool.end();
  }
}

/** An attempt lasts until its last verdict. A whole run that fails before the push is such a verdict too. */
function attemptLengths(endings: readonly Ending[]): number[] {
  const lastOf = (stages: readonly string[], before: number): number[] =>
    endings
      .slice(0, before)
      .flatMap(({ stage, at }) => (stages.includes(stage) ? at : []))
      .slice(-1);
  const starts = endings.flatMap(({ stage }, i) =>
    stage === 'code' ? lastOf(['reproduce', 'suite', ...CHECKS], i) : [],
  );
  const ends = [...starts.slice(1), ...lastOf(CHECKS, endings.length)];
  return starts.map((start, i) => (ends[i] ?? start) - start);
}
