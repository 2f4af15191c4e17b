// Runs in the sandbox, in each of ava's workers, on ava 0.25 and later. It records what the worker tells ava, whose own
// output names no files, and gives a test another title when its file runs alone.
const { describe, record } = require('./record.cjs');

const unfinished = new Set();
let file = null;
let hasTests = false;

function save(title, status, message, isHook) {
  hasTests = true;
  record({ key: title, file, titles: [title], status, message, isHook });
}

function note({ type, title, skip, todo, knownFailing, err }) {
  if (type === 'selected-test' && (skip || todo)) {
    save(title, 'skipped');
  } else if (type === 'selected-test') {
    unfinished.add(title);
    save(title, 'failed', 'The test did not finish.');
  } else if (type === 'test-passed') {
    unfinished.delete(title);
    save(title, knownFailing ? 'skipped' : 'passed');
  } else if (type === 'test-failed') {
    unfinished.delete(title);
    save(title, 'failed', messageOf(err));
  } else if (/^(?:hook-failed|uncaught-exception|unhandled-rejection|internal-error)$/.test(type)) {
    noteFailure(title || type, messageOf(err));
  }
}

/** A failure outside the tests fails those that it kept from running, and stands alone if there are none. */
function noteFailure(title, message) {
  if (!hasTests) record({ file, loadFailure: message });
  else if (unfinished.size === 0) save(title, 'failed', message, true);
  for (const blocked of unfinished) save(blocked, 'failed', message);
}

/** Restates a message of ava 0.x in the form of later versions. */
function fromOldForm({ name, data }) {
  if (name === 'ava-uncaughtException') return { type: 'uncaught-exception', err: data.exception };
  if (name !== 'ava-test') return {};
  const { type, title, skip, todo, failing, error } = data;
  if (skip || todo) return { type: 'selected-test', title, skip, todo };
  const outcome = `${type === 'test' ? 'test' : 'hook'}-${error ? 'failed' : 'passed'}`;
  return { type: outcome, title, knownFailing: failing, err: error };
}

function messageOf(error) {
  const details = (error.formattedDetails || error.values || []).map((it) => `${it.label}\n${it.formatted}`);
  const { name = 'Error', message = '', stack = '', formattedError = error.formatted } = error;
  // ava reports what a test throws as an assertion of its own.
  const isThrow = details.length > 0 && /^(?:Error thrown in|Rejected promise returned by) test/.test(message);
  const heading = name === 'AssertionError' && !isThrow ? `${name}: ${message}` : '';
  return [heading, formattedError, ...details, details.length > 0 ? stack : describe(error)].filter(Boolean).join('\n');
}

function listen(channel, method) {
  const send = channel[method];
  delete process.env.REDGREEN_AVA;
  channel[method] = function noteAndSend(message, ...rest) {
    if (message && message.ava) note(message.ava === true ? fromOldForm(message) : message.ava);
    return send.call(this, message, ...rest);
  };
}

if (process.send && /\/node_modules\/ava\/lib\//.test(process.argv[1])) {
  if (/^\{/.test(process.argv[2])) file = JSON.parse(process.argv[2]).file;
  // A listener would keep the process alive, and would take messages that ava is not yet listening for.
  const { emit } = process;
  process.emit = function emitAndNote(event, ...values) {
    const { options } = (event === 'message' && Object(values[0]).ava) || {};
    if (options) file = options.file;
    return emit.call(this, event, ...values);
  };
  listen(process, 'send');
} else if (require('module').builtinModules.includes('worker_threads')) {
  const { parentPort, workerData } = require('worker_threads');
  file = Object(Object(workerData).options).file;
  if (file) listen(parentPort, 'postMessage');
}
