// Runs in the sandbox, on any Node from 20. Writes one line of JSON for each test, group or file that ends, and
// for each test or group that begins.
import { resolve } from 'node:path';

const MAX_STDERR_CHARS = 16_000;

export default async function* report(events) {
  const stderr = new Map();
  for await (const { type, data } of events) {
    if (type === 'test:stderr' || (type === 'test:diagnostic' && /^(?:Error|Warning):/.test(data.message))) {
      const file = resolve(data.file ?? '');
      stderr.set(file, `${stderr.get(file) ?? ''}${data.message.trimEnd()}\n`.slice(-MAX_STDERR_CHARS));
    } else if (type === 'test:dequeue' && !standsForFile(data)) {
      yield `${JSON.stringify({ started: data.entryFile ?? data.file ?? null })}\n`;
    } else if (type === 'test:pass' || type === 'test:fail') {
      yield `${JSON.stringify(toEvent(data, type === 'test:pass', stderr))}\n`;
    }
  }
}

function standsForFile({ name, nesting, file = null }) {
  return nesting === 0 && file !== null && resolve(name) === resolve(file);
}

/** `file` is where `test` was called, which may be a helper. Only recent releases also name the file that was run. */
function toEvent({ name, nesting, file = null, entryFile, skip, todo, expectFailure, details }, passed, stderr) {
  const isFile = standsForFile({ name, nesting, file });
  // A test with `expectFailure` passes when its body fails.
  const isSkipped = [skip, todo, passed && expectFailure].some((mark) => mark !== undefined && mark !== false);
  const { error, type = 'test' } = details;
  return {
    name,
    nesting,
    file: isFile ? resolve(file) : (entryFile ?? file),
    kind: isFile ? 'file' : type,
    status: isSkipped ? 'skipped' : passed ? 'passed' : 'failed',
    cause: error?.failureType,
    message: error && `${(isFile && stderr.get(resolve(file))) || ''}${describe(error.cause ?? error)}`,
  };
}

function describe(error) {
  const text = typeof error?.stack === 'string' ? error.stack : String(error?.message ?? error);
  const cause = error?.cause?.code ?? error?.code;
  return typeof cause === 'string' && !text.includes(cause) ? `${text}\ncode: ${cause}` : text;
}
