// Describes a paused frame's variables from the inspector's previews, which call no getter and no other code under test.
const MAX_VARIABLES = 12;
const MAX_MEMBERS = 10;
const MAX_NAME_CHARS = 80;
const MAX_VALUE_CHARS = 240;

const SCOPES = new Set(['block', 'catch', 'local', 'closure', 'module']);
/** What module systems and compilers put in scope. */
const PLUMBING = /^(?:module|exports|require|jest|__\w+)$/;
const SELF_DESCRIBING = new Set(['date', 'regexp', 'error', 'proxy']);

function cut(text, limit) {
  return text.length > limit ? `${text.slice(0, limit)}…` : text;
}

/** Innermost first. Of the outer scopes, only what the failing function names. */
function variablesOf(frame, ask) {
  const variables = new Map();
  const words = wordsOf(frame, ask);
  for (const { type, object } of frame.scopeChain.filter((scope) => SCOPES.has(scope.type))) {
    const isOuter = type === 'closure' || type === 'module';
    for (const { name, value } of propertiesOf(object, ask)) {
      const isNoise = value.type === 'function' || PLUMBING.test(name);
      const isWanted = !isOuter || (words.has(name) && !name.startsWith('_'));
      if (!isNoise && isWanted && !variables.has(name)) variables.set(name, value);
    }
  }
  if (words.has('this') && frame.this.objectId) variables.set('this', frame.this);
  return [...variables].slice(0, MAX_VARIABLES).map(([name, value]) => ({
    name: cut(name, MAX_NAME_CHARS),
    value: cut(describe(value, ask), MAX_VALUE_CHARS),
  }));
}

/** The words from the function's start to the end of the failing line. */
function wordsOf({ location, functionLocation = location }, ask) {
  const source = ask('Debugger.getScriptSource', { scriptId: location.scriptId })?.scriptSource ?? '';
  const lines = source.split('\n', location.lineNumber + 1).slice(functionLocation.lineNumber);
  return new Set(lines.join('\n').match(/[\w$]+/g));
}

function propertiesOf({ objectId }, ask) {
  const answer = ask('Runtime.getProperties', { objectId, ownProperties: true, generatePreview: true });
  return (answer?.result ?? []).filter(({ value }) => value);
}

/** A preview holds five members and no depth, so a plain object is opened one level further. */
function describe(remote, ask) {
  if (remote.type !== 'object' || remote.subtype) return brief(remote);
  const members = propertiesOf(remote, ask).map(({ name, value }) => `${name}: ${brief(value)}`);
  return `${remote.className === 'Object' ? '' : `${remote.className} `}{${listed(members, false)}}`;
}

function brief({ type, subtype, value, description, preview }) {
  if (type === 'string') return JSON.stringify(cut(value ?? description, MAX_VALUE_CHARS));
  if (type === 'function') return '[function]';
  if (!preview || SELF_DESCRIBING.has(subtype)) return String(description ?? value).split('\n', 1)[0];

  const { entries, properties, overflow } = preview;
  if (entries) {
    const pairs = entries.map((entry) => [entry.key, entry.value].filter(Boolean).map(brief).join(' => '));
    return `${description} {${listed(pairs, overflow)}}`;
  }
  if (subtype === 'array' || subtype === 'typedarray') {
    const items = properties.filter(({ name }) => /^\d/.test(name)).map(brief);
    return `${overflow || items.length > MAX_MEMBERS ? `${description} ` : ''}[${listed(items, overflow)}]`;
  }
  const members = properties.map((it) => `${it.name}: ${it.type === 'accessor' ? '[getter]' : brief(it)}`);
  return `{${listed(members, overflow)}}`;
}

function listed(items, hasMore) {
  return [...items.slice(0, MAX_MEMBERS), ...(hasMore || items.length > MAX_MEMBERS ? ['…'] : [])].join(', ');
}

module.exports = { cut, variablesOf };
