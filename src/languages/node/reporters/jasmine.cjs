// Runs in the sandbox, on jasmine 2 and later. jasmine's own results lack the file in most versions, and a single file
// that does not load leaves no results at all.
const { resolve } = require('path');
const { describe, record } = require('./record.cjs');

const STATUSES = { passed: 'passed', failed: 'failed' };

module.exports = ({ prototype }) => {
  const { loadSpecs } = prototype;

  prototype.loadSpecs = function loadEach() {
    const { env, specFiles } = this;
    const declared = new Map();
    // A failed expectation then throws, which is how a planted case tells that expectations work.
    if (env.configure) env.configure({ stopSpecOnExpectationFailure: true, stopOnSpecFailure: false });
    env.addReporter(reporter(declared));

    // `loadSpecs` returns a promise from jasmine 3.7 on. Earlier callers do not wait for one.
    const load = (path) => {
      const file = resolve(path);
      const finish = () => declare(env.topSuite(), [], file, declared);
      const fail = (error) => {
        record({ file, loadFailure: describe(error) });
        declare(env.topSuite(), [], null, declared);
      };
      this.specFiles = [path];
      try {
        const loading = loadSpecs.call(this);
        return loading ? loading.then(finish, fail) : finish();
      } catch (error) {
        return fail(error);
      } finally {
        this.specFiles = specFiles;
      }
    };
    return specFiles.reduce((previous, path) => (previous ? previous.then(() => load(path)) : load(path)), null);
  };
};

/** Gives the file to what is new under a suite. What a broken file had declared gets none, and is not reported. */
function declare(suite, groups, file, declared) {
  for (const child of suite.children.filter(({ id }) => !declared.has(id))) {
    const entry = { key: child.id, file, titles: [...groups, child.description] };
    declared.set(child.id, file && entry);
    if (child.children) declare(child, entry.titles, file, declared);
    else if (file) record(Object.assign({ status: 'waiting' }, entry));
  }
}

function reporter(declared) {
  const hookDone = (entry, result) => {
    const message = messageOf(result);
    if (entry && message) record(Object.assign({}, entry, { status: 'failed', isHook: true, message }));
  };
  return {
    specDone(result) {
      const entry = declared.get(result.id);
      const status = STATUSES[result.status] || 'skipped';
      if (entry) record(Object.assign({ status, message: messageOf(result) }, entry));
    },
    suiteDone: (result) => hookDone(declared.get(result.id), result),
    jasmineDone: (result) => hookDone({ key: 'top', file: null, titles: [] }, result || {}),
  };
}

function messageOf({ failedExpectations = [] }) {
  return failedExpectations.map(({ message, stack }) => `${message}\n${stack || ''}`).join('\n');
}
