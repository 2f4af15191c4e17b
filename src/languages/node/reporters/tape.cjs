// Runs in the sandbox, on tape 4 and later. tape's own output names no files, and a throw ends it.
const { inspect } = require('util');
const { describe, record } = require('./record.cjs');

/** The tests that have begun and not ended, innermost last. */
const running = [];
let count = 0;

module.exports = ({ prototype }) => {
  const { push } = prototype;
  prototype.push = function pushAndFollow(test) {
    follow(test, declaringFile(), [], () => Boolean(this._only));
    return push.call(this, test);
  };
  process.on('uncaughtException', (error) => {
    if (process.listenerCount('uncaughtException') > 1) return;
    if (running.length === 0) throw error;
    running[running.length - 1](error);
  });
};

function follow(test, file, groups, hasOnly) {
  const entry = { key: String(count++), file, titles: [...groups, test.name] };
  const failures = [];
  const save = (status) => record(Object.assign({ status, message: failures.join('\n') }, entry));
  const fail = (message) => {
    failures.push(message);
    save('failed');
  };
  const abort = (error) => {
    fail(describe(error));
    if (!test.calledEnd) test.end();
  };
  const { run } = test;
  let hasStarted = false;
  test.run = () => {
    hasStarted = true;
    running.push(abort);
    try {
      run.call(test);
    } catch (error) {
      abort(error);
    }
  };
  test.on('test', (subtest) => follow(subtest, file, entry.titles, () => false));
  test.on('result', (result) => {
    if (result.ok === false && !result.todo && !result.skip) fail(messageOf(result));
  });
  test.once('end', () => {
    if (running.includes(abort)) running.splice(running.indexOf(abort), 1);
    if (failures.length === 0) save(test._skip || test._todo ? 'skipped' : 'passed');
  });
  save('waiting');
  if (groups.length === 0) setImmediate(() => hasOnly() && !hasStarted && save('skipped'));
}

function messageOf({ name, operator, expected, actual, error, at = '' }) {
  if (operator === 'error') return describe(actual || error);
  return `AssertionError: ${name}\nexpected: ${inspect(expected)}\nactual: ${inspect(actual)}\nat ${at}`;
}

/** The outermost of the repository's own callers, since a helper may stand between a test file and tape. */
function declaringFile() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { prepareStackTrace: (_, frames) => frames, stackTraceLimit: 30 });
  const frames = new Error().stack;
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  const paths = frames
    .map((frame) => frame.getFileName())
    .filter(Boolean)
    .map((name) => (name.startsWith('file://') ? decodeURIComponent(name.slice('file://'.length)) : name));
  const isOwn = (path) => path.startsWith('/') && !path.startsWith(__dirname) && !path.includes('/node_modules/');
  return paths.find((path, index) => isOwn(path) && !isOwn(paths[index + 1] || '')) || null;
}
