import type { FailureType } from '../core/task/test-run.ts';

const MAX_LINE_CHARS = 500;
/** Stack frames and quoted source, where any word may stand without being the cause. */
const NOT_THE_CAUSE = /^(?:at |>? {0,8}\d+ ?\|)/;

type Signs = readonly (readonly [FailureType, RegExp])[];

/** In order of precedence. An assertion comes early, because the values that it quotes may be other errors. */
const SIGNS: Signs = [
  ['environment', /^A service did not become ready: /m],
  ['assertion', /\bAssertion ?(?:Failed)?Error\b|\bERR_ASSERTION\b|^(?:Error: )?(?:expect|assert)[(.]/m],
  ['assertion', /^(?:Error: )?(?:[Ee]xpected |Snapshot .{0,300} mismatched)/m],
  ['assertion', /^assertion (?:`.{1,40}` )?failed|^note: (?:test did not panic|panic did not contain)/m],
  ['environment', /\b(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN|ENETUNREACH|EHOSTUNREACH|ENOSPC)\b/],
  ['environment', /command not found|: \d+: \S{1,200}: not found$|\bspawn(?:Sync)? \S{1,200} ENOENT/m],
  ['environment', /Connection refused|Network is unreachable|Could not resolve host|ServerSelectionError/i],
  ['environment', /Could not locate the bindings file|Cannot find native binding|No native build was found/],
  ['environment', /NODE_MODULE_VERSION|ERR_DLOPEN_FAILED|Cannot find module '[^'\n]{1,300}\.node'/],
  ['environment', /error while loading shared libraries|cannot open shared object file/],
  ['import', /Cannot find (?:module|package)|MODULE_NOT_FOUND|ERR_PACKAGE_PATH_NOT_EXPORTED/],
  ['import', /does not provide an export named|Named export '[^'\n]{1,200}' not found/],
  ['import', /Failed to (?:resolve import|load url)|\bTS(?:2305|2307|2614|2724)\b|ModuleNotFoundError|ImportError/],
  ['timeout', /Exceeded timeout of \d|[Tt]imeout of \d+ ?ms exceeded|(?:[Tt]est|Hook) timed out (?:in|after) \d/],
  ['timeout', /Async callback was not invoked within/],
];

/** `JSON.parse` and `new RegExp` throw a SyntaxError in code that parsed. */
const SYNTAX: Signs = [
  ['runtime', /SyntaxError.{0,300}(?:is not valid JSON|in JSON at|end of JSON input)/],
  [
    'syntax',
    /SyntaxError|[Ss]yntax error|\bTS1\d{3}\b|Parse failure|Failed to parse source|Transform failed|PARSE_ERROR/,
  ],
];

const PARSER_FRAME = /\bat (?:wrapSafe|compileSourceTextModule|internalCompileFunction)\b/;

/** For a test that started. Its own file parsed, so a SyntaxError is `syntax` only if it came from loading another. */
export function classifyTestFailure(message: string): FailureType {
  return firstSign(message, PARSER_FRAME.test(message) ? [...SIGNS, ...SYNTAX] : SIGNS);
}

/** For a file that did not load, or for all that a command printed. */
export function classifyOutput(output: string): FailureType {
  return firstSign(output, [...SIGNS, ...SYNTAX]);
}

export function classifyExit(exitCode: number | null, output: string): FailureType | null {
  if (exitCode === 0) return null;
  if (exitCode === null) return 'timeout';
  const couldNotStart = exitCode === 126 || exitCode === 127;
  return couldNotStart ? 'environment' : classifyOutput(output);
}

function firstSign(text: string, signs: Signs): FailureType {
  const lines = text.split('\n').map((line) => line.trim().slice(0, MAX_LINE_CHARS));
  const cause = lines.filter((line) => !NOT_THE_CAUSE.test(line)).join('\n');
  return signs.find(([, sign]) => sign.test(cause))?.[0] ?? 'runtime';
}
