// Runs in the sandbox, on mocha 2 and Node 8 or later. mocha's own reports lack the file in old versions, and a single
// file that does not load leaves no report at all.
const { writeFileSync } = require('fs');
const { resolve } = require('path');
const { describe } = require('./record.cjs');

// Node 8 also searches each of `paths` itself, so the program's folder would yield the program.
const loaded = require(require.resolve('mocha', { paths: [Object(require.main).filename || '.', '.'] }));
const Mocha = loaded.Mocha || loaded.default || loaded;
const reportPath = process.env.REDGREEN_REPORT;
const chosen = JSON.parse(process.env.REDGREEN_FILES).map((file) => resolve(file));
const loadFailures = [];

const isChosen = (file) => chosen.length === 0 || !file || chosen.includes(resolve(file));
const isBroken = (file) => loadFailures.some((failure) => failure.file === file);

const { loadFiles, loadFilesAsync } = Mocha.prototype;

Mocha.prototype.loadFiles = function loadEach(done) {
  for (const file of oneByOne(this)) {
    try {
      loadFiles.call(this);
    } catch (error) {
      failToLoad(file, error);
    }
  }
  if (done) done();
};

if (loadFilesAsync) {
  Mocha.prototype.loadFilesAsync = async function loadEach(options) {
    for (const file of oneByOne(this))
      await loadFilesAsync.call(this, options).catch((error) => failToLoad(file, error));
  };
  // Workers would load the files out of this reporter's reach.
  Mocha.prototype.parallelMode = function staySerial() {
    return this;
  };
}

function* oneByOne(mocha) {
  const { files } = mocha;
  for (const file of files) {
    mocha.files = [file];
    yield resolve(file);
  }
  mocha.files = files;
}

function failToLoad(file, error) {
  loadFailures.push({ file, message: describe(error) });
  if (isChosen(file)) console.error(`${file} did not load:\n${describe(error)}`);
}

module.exports = function Reporter(runner, options) {
  const results = new Map();
  const failedHooks = [];
  const record = (test, status, error) => {
    if (Object(results.get(test)).status === 'failed' || (test.type === 'test' && !isChosen(test.file))) return;
    const message = status === 'failed' ? describe(error) : '';
    const file = test.file || Object(test.parent).file || null;
    const selector = test.type === 'hook' ? [] : undefined;
    results.set(test, { file, titles: titlesOf(test), selector, status, message });
  };

  prepare(runner.suite);
  const declared = testsUnder(runner.suite);
  new Mocha.reporters.Dot(runner, options);
  // mocha removes what `.only` leaves out, and emits nothing for it.
  let leftOut = [];
  runner.on('start', () => {
    const kept = new Set(testsUnder(runner.suite));
    leftOut = declared.filter((test) => !kept.has(test));
  });
  runner.on('pass', (test) => record(test, 'passed'));
  runner.on('pending', (test) => record(test, 'skipped'));
  runner.on('fail', (test, error) => {
    if (test.type === 'hook') failedHooks.push({ hook: test, error });
    else record(test, 'failed', error);
  });
  // A failed hook fails the tests that it kept from running, and stands alone if there are none.
  const settleHooks = (isDue) => {
    for (const failure of failedHooks.filter(({ hook, settled }) => !settled && isDue(hook))) {
      const blocked = testsUnder(failure.hook.parent).filter(
        (test) => !results.has(test) && !test.state && !test.pending,
      );
      for (const test of blocked.length > 0 ? blocked : [failure.hook]) record(test, 'failed', failure.error);
      failure.settled = true;
    }
  };
  runner.on('suite end', (suite) => settleHooks((hook) => hook.parent === suite));

  let hasEnded = false;
  runner.on('end', () => {
    hasEnded = true;
    if (Object(options).watch) process.exit();
  });
  // On exit, since a test can still fail after the run's end, and can end the process before it.
  process.on('exit', () => {
    settleHooks(() => true);
    for (const test of leftOut) record(test, 'skipped');
    const failures = loadFailures.filter(({ file }) => isChosen(file));
    const report = { tests: [...results.values()], loadFailures: failures, isPartial: !hasEnded };
    writeFileSync(reportPath, JSON.stringify(report));
  });
};

/** Undoes `bail` and `spec` from mocha's configuration, and removes what a broken file had declared. */
function prepare(suite) {
  suite.bail(false);
  suite.tests = suite.tests.filter((test) => isChosen(test.file) && !isBroken(test.file));
  if (!suite.root && isBroken(suite.file)) {
    // A `describe` that threw stays open, and holds the files that were loaded after it.
    Object.assign(suite, { title: '', _beforeAll: [], _beforeEach: [], _afterEach: [], _afterAll: [] });
  }
  suite.suites.forEach(prepare);
}

function testsUnder(suite) {
  return suite ? suite.tests.concat(...suite.suites.map(testsUnder)) : [];
}

function titlesOf(runnable) {
  return runnable && !runnable.root ? [...titlesOf(runnable.parent), String(runnable.title || '')] : [];
}
