// Runs in the sandbox. vitest's JSON report loses the errors of hooks, and its JUnit report shows a file that did not
// load as a test.
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';

const chosen = JSON.parse(process.env.REDGREEN_FILES).map((file) => resolve(file));

export default class Reporter {
  /** Up to vitest 3. */
  onFinished(files = [], errors = []) {
    write(files, errors);
  }

  /** From vitest 3. */
  onTestRunEnd(modules, errors) {
    write(
      modules.map((module) => module.task),
      errors,
    );
  }
}

function write(files, errors) {
  const report = { tests: [], loadFailures: [] };
  // vitest takes a path as a filter, which other files may match too.
  const wanted = files.filter((file) => chosen.length === 0 || chosen.includes(file.filepath));
  const order = (file) => `${file.filepath}\0${file.projectName ?? ''}`;
  for (const file of wanted.sort((a, b) => (order(a) < order(b) ? -1 : 1))) {
    const message = failureOf(file);
    if (message && file.tasks.length === 0) report.loadFailures.push({ file: file.filepath, message });
    else report.tests.push(...testsIn(file, [], file.filepath, '').map((test) => inProject(file.projectName, test)));
  }
  for (const error of errors) {
    const file = error.VITEST_TEST_PATH ?? null;
    report.tests.push({
      file,
      titles: ['(unhandled error)'],
      selector: [],
      status: 'failed',
      message: describe(error),
    });
  }
  report.isPartial = wanted.some((file) => !failureOf(file) && isUnfinished(file));
  const hasFailed = (file) => file.result?.state === 'fail';
  if (errors.length === 0 && files.some(hasFailed) && !wanted.some(hasFailed)) {
    // Only files that were not asked for failed.
    process.once('exit', () => {
      process.exitCode = 0;
    });
  }
  writeFileSync(process.env.REDGREEN_REPORT, JSON.stringify(report));
}

/** A project's name tells its tests from another's, but vitest does not select by it. */
function inProject(name, test) {
  return name ? { selector: test.titles, ...test, titles: [name, ...test.titles] } : test;
}

/** A worker that dies leaves its file waiting or running. */
function isUnfinished({ mode, result }) {
  return mode !== 'skip' && mode !== 'todo' && [undefined, 'queued', 'run'].includes(result?.state);
}

/** A failed hook fails the tests that it kept from running, and stands alone if there are none. */
function testsIn(suite, groups, file, inherited) {
  const own = failureOf(suite);
  const tests = suite.tasks.flatMap((task) => {
    const titles = [...groups, task.name];
    if (task.type === 'suite') return testsIn(task, titles, file, own || inherited);
    return [{ file, titles, ...outcome(task, own || inherited) }];
  });
  const isUntold = own && !tests.some((test) => test.message === own);
  return isUntold
    ? [...tests, { file, titles: [...groups, '(hook)'], selector: [], status: 'failed', message: own }]
    : tests;
}

function outcome(test, hookFailure) {
  const state = test.result?.state;
  // vitest says that a `test.fails` has passed when its body has failed.
  if (state === 'pass') return { status: test.fails ? 'skipped' : 'passed' };
  if (state === 'fail') return { status: 'failed', message: failureOf(test) };
  const wasBlocked = hookFailure && test.mode !== 'todo';
  return wasBlocked ? { status: 'failed', message: hookFailure } : { status: 'skipped' };
}

function failureOf(task) {
  return (task.result?.errors ?? []).map(describe).join('\n');
}

function describe({ name = 'Error', message = '', stack = '', diff = '' }) {
  return [stack.includes(message) && stack ? stack : `${name}: ${message}\n${stack}`, diff].filter(Boolean).join('\n');
}
