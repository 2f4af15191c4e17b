import { settingsSchema } from '../../src/core/task/settings.ts';
import type { TestRun } from '../../src/core/task/test-run.ts';
import { sh, useSandbox } from '../support/sandbox.ts';
import { checkOut } from './repository.ts';

const sandboxes = useSandbox();
const outcomes = (run: TestRun) => run.tests.map(({ id, status, failure }) => [id, failure?.type ?? status]);
const suiteOf = (body: string) => `<testsuite><testcase name="it">${body}</testcase></testsuite>`;
const RUNNER = `mkdir -p out; n=0
for file; do n=$((n+1)); sed "s/name=/classname=\\"$(head -c1 "$file")\\" name=/;s/^.//" "$file" >out/$n.xml; done`;
const SETTINGS = { test: 'sh run.sh spec/*', test_one: 'sh run.sh {files}', test_report: '**/*.xml' };

test('reports each test from the reports of this run alone, whatever the files are called', async () => {
  const odd = "spec/b $(touch ran) 'x'.rb";
  const files = {
    'run.sh': RUNNER,
    'pom.xml': '<project/>',
    'spec/a.rb': `A${suiteOf('')}`,
    [odd]: `B${suiteOf('<failure message="expected 6"/>')}`,
  };
  const { sandbox, project } = await checkOut(sandboxes, files, SETTINGS);
  const all = await project.runTests(sandbox);
  expect(outcomes(all)).toEqual([
    ['A > it', 'passed'],
    ['B > it', 'assertion'],
  ]);
  expect(all.exitCode).toBe(1);
  expect(outcomes(await project.runTests(sandbox, [odd]))).toEqual([['B > it', 'assertion']]);
  expect((await sh(sandbox, 'ls')).stdout).toBe('out\npom.xml\nrun.sh\nspec\n');
});

test.each([
  ['left from before', 'true'],
  ['cut off', `echo '${suiteOf('')}' >a.xml; echo '<testsuite>' >b.xml`],
])('a report that is %s gives no tests', async (_, command) => {
  const { sandbox, project } = await checkOut(
    sandboxes,
    { 'a.xml': suiteOf('') },
    { test: command, test_report: '*.xml' },
  );
  const run = await project.runTests(sandbox);
  expect(run).toMatchObject({ level: 'test', tests: [], output: expect.stringContaining('no whole JUnit report') });
});

test.each([
  [{ test_one: 'rspec' }, 'must hold {files}'],
  [{ test_one: 'sh -c "rspec {files}"' }, 'outside any quotes'],
  [{ test_report: '../report.xml' }, 'inside the repository'],
  [{ test_report: '/tmp/report.xml' }, 'inside the repository'],
])('refuses %j', (settings, message) => {
  expect(() => settingsSchema.parse(settings)).toThrow(message);
});
