// Loaded into every Node process of a test run, in the sandbox. At each throw it logs the variables of the
// repository's own frames. A session on the same thread is answered at once, so all of this is synchronous.
const { appendFileSync, readFileSync } = require('node:fs');
const { Session } = require('node:inspector');
const { SourceMap } = require('node:module');
const { fileURLToPath } = require('node:url');
const { stripVTControlCharacters } = require('node:util');
const { cut, variablesOf } = require('./values.cjs');

const MAX_PAUSES = 10_000;
const MAX_THROWS = 300;
const MAX_THROWS_PER_STACK = 3;
const MAX_FRAMES = 4;
const MAX_TEXT_CHARS = 200;

const { REDGREEN_ROOT: root, REDGREEN_THROWS: log } = process.env;
const session = new Session();
/** The repository's own scripts, by id. */
const scripts = new Map();
const timesSeen = new Map();
let pauses = 0;
let throws = 0;

function ask(method, parameters) {
  let answer;
  session.post(method, parameters, (_error, result) => {
    answer = result;
  });
  return answer;
}

function noteScript({ scriptId, url, sourceMapURL }) {
  const file = url.startsWith('file:') ? fileURLToPath(url) : url;
  if (!file.startsWith(`${root}/`) || file.includes('/node_modules/')) return;
  scripts.set(scriptId, { file, sourceMapURL });
}

/** jest and TypeScript loaders run a rewritten text under the file's name, with an inline map back to its lines. */
function lineOf(script, { lineNumber, columnNumber }) {
  const [, encoded] = /^data:.{0,60}base64,(.+)/.exec(script.sourceMapURL ?? '') ?? [];
  if (encoded) script.map ??= new SourceMap(JSON.parse(Buffer.from(encoded, 'base64').toString()));
  return (script.map?.findEntry(lineNumber, columnNumber).originalLine ?? lineNumber) + 1;
}

function describeFrame(frame) {
  const script = scripts.get(frame.location.scriptId);
  const line = lineOf(script, frame.location);
  script.lines ??= readFileSync(script.file, 'utf8').split('\n');
  return {
    path: script.file.slice(root.length + 1),
    line,
    function: cut(frame.functionName, MAX_TEXT_CHARS),
    code: cut((script.lines[line - 1] ?? '').trim(), MAX_TEXT_CHARS),
    variables: variablesOf(frame, ask),
  };
}

function messageOf({ objectId, value, description }) {
  const own = objectId ? (ask('Runtime.getProperties', { objectId, ownProperties: true })?.result ?? []) : [];
  const message = own.find(({ name }) => name === 'message')?.value?.value || description || value;
  return stripVTControlCharacters(String(message)).trim().split('\n', 1)[0].slice(0, MAX_TEXT_CHARS);
}

function noteThrow({ callFrames, data }) {
  if (++pauses > MAX_PAUSES || throws >= MAX_THROWS) ask('Debugger.setPauseOnExceptions', { state: 'none' });
  const frames = callFrames.filter(({ location }) => scripts.has(location.scriptId)).slice(0, MAX_FRAMES);
  if (!data || frames.length === 0) return;

  const stack = JSON.stringify(frames.map(({ location }) => location));
  timesSeen.set(stack, (timesSeen.get(stack) ?? 0) + 1);
  if (timesSeen.get(stack) > MAX_THROWS_PER_STACK) return;
  throws += 1;
  appendFileSync(log, `${JSON.stringify({ error: messageOf(data), frames: frames.map(describeFrame) })}\n`);
}

/** An error in the recorder costs one record, and must not become a failure of the tests. */
function listen(event, note) {
  session.on(event, ({ params }) => {
    try {
      note(params);
    } catch {}
  });
}

try {
  session.connect();
  listen('Debugger.scriptParsed', noteScript);
  listen('Debugger.paused', noteThrow);
  ask('Debugger.enable');
  ask('Debugger.setPauseOnExceptions', { state: 'all' });
} catch {
  // The parent process of `node --test` has no inspector. The children that run the tests do.
}
