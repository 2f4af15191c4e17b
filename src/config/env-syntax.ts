import { UsageError } from '../lib/usage-error.ts';

/**
 * One assignment, comment or empty line of an env file. Node's own parser silently skips a broken line, and does not
 * report which lines a variable spans, which saving needs.
 */
export interface EnvEntry {
  /** As written, without the last line break. */
  readonly source: string;
  /** Null for a comment or an empty line. The name is in upper case. */
  readonly variable: { readonly name: string; readonly value: string } | null;
}

const ASSIGNMENT = /^(?:export[ \t]+)?([A-Za-z_][\w.-]*)\s*=/;
const QUOTED_VALUE = /^(?:"((?:[^"\\]|\\[\s\S])*)"|'([^']*)'|`([^`]*)`)[^\S\n]*(?:#[^\n]*)?(?=\n|$)/;
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', r: '\r', '"': '"', '\\': '\\' };

/** Errors refer to the text as `file`. They never quote a line, since it may contain a key. */
export function parseEnvText(text: string, file: string): EnvEntry[] {
  const entries: EnvEntry[] = [];
  let rest = text.replace(/\r\n?/g, '\n');
  let line = 1;
  while (rest !== '') {
    const entry = readEntry(rest, `${file}, line ${line}`);
    entries.push(entry);
    line += entry.source.split('\n').length;
    rest = rest.slice(entry.source.length + 1);
  }
  return entries;
}

/** Returns one line, whatever the value contains. */
export function formatVariable(name: string, value: string): string {
  if (!/^[A-Z_][A-Z\d_]*$/.test(name)) throw new RangeError(`${JSON.stringify(name)} is not a variable's name`);
  if (/^[\w./:@+=,-]*$/.test(value)) return `${name}=${value}`;
  if (!/['\r\n]/.test(value)) return `${name}='${value}'`;
  return `${name}="${value.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n').replaceAll('\r', '\\r')}"`;
}

function readEntry(text: string, location: string): EnvEntry {
  const [line = ''] = text.split('\n', 1);
  const content = line.trimStart();
  if (content === '' || content.startsWith('#')) return { source: line, variable: null };

  const [assignment, rawName] = ASSIGNMENT.exec(content) ?? [];
  if (assignment === undefined || rawName === undefined) {
    throw new UsageError(`${location}: expected NAME=value. Put a value of several lines in double quotes.`);
  }
  const name = rawName.toUpperCase();
  const tail = content.slice(assignment.length);
  if (/^\s*[“”‘’]/.test(tail)) throw new UsageError(`${location}: ${name} is in curly quotes. Use straight ones.`);
  if (!/^\s*["'`]/.test(tail)) return { source: line, variable: { name, value: withoutComment(tail) } };

  const start = line.length - tail.trimStart().length;
  const [quoted, double, single, backtick] = QUOTED_VALUE.exec(text.slice(start)) ?? [];
  if (quoted === undefined) throw new UsageError(`${location}: the value of ${name} must end with its opening quote.`);
  const value = double?.replace(/\\(.)/g, (pair, letter: string) => ESCAPES[letter] ?? pair) ?? single ?? backtick;
  return { source: text.slice(0, start + quoted.length), variable: { name, value: value ?? '' } };
}

function withoutComment(value: string): string {
  const comment = value.search(/\s#/);
  return (comment === -1 ? value : value.slice(0, comment)).trim();
}
