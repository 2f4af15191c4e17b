import { posix } from 'node:path';
import type { Naming } from './naming.ts';

export interface Word {
  /** What the program receives, unless the shell expands a pattern in it. */
  readonly text: string;
  /** As it was written, so that passing it on keeps its quotes and patterns. */
  readonly raw: string;
}

export const MAX_LINE_CHARS = 10_000;

/** Blanks, `&&`, or one piece of a word: single-quoted, double-quoted, escaped or bare. */
const TOKEN = /([ \t]+)|(&&)|'([^']*)'|"((?:[^"\\$`]|\\[^\n])*)"|\\([^\n])|([^\s'"\\$`&|;<>()]+)/gy;

const INTERPRETER = /^(?:(?:ba|da|z)?sh|source|\.|node|tsx|ts-node|python[\d.]{0,5}|ruby|perl|php|lua)$/;
/** With these, an interpreter only parses the file. */
const SYNTAX_CHECK = /(?:^| )(?:(?:node|ruby|perl) (?:-c|--check)|(?:ba|da|z)?sh -n|php -l) /;
const IMPLIED = new Map([
  ['make', ['Makefile', 'makefile', 'GNUmakefile']],
  ['just', ['justfile', 'Justfile']],
  ['rake', ['Rakefile']],
]);

/**
 * Splits `a x && b "y z"` into commands and their words. Null for anything whose meaning takes a shell to work out:
 * pipes, redirections, variables, substitutions, comments, and other ways of joining commands.
 */
export function parseLine(line: string): Word[][] | null {
  if (line.length > MAX_LINE_CHARS) return null;
  const source = line.replace(/^\s+/, '');
  let words: Word[] = [];
  const commands = [words];
  let inWord = false;
  let end = 0;
  for (const [raw, blank, and, single, double, escaped, bare] of source.matchAll(TOKEN)) {
    end += raw.length;
    const piece = single ?? double?.replace(/\\(["\\$`])/g, '$1') ?? escaped ?? bare;
    if (and) {
      words = [];
      commands.push(words);
    } else if (!blank) {
      const start = inWord ? words.pop() : undefined;
      words.push({ text: (start?.text ?? '') + piece, raw: (start?.raw ?? '') + raw });
    }
    inWord = piece !== undefined;
  }
  const isPlain = (command: Word[]): boolean => command.length > 0 && !command.some(({ raw }) => raw.startsWith('#'));
  return source.slice(end).trim() === '' && commands.every(isPlain) ? commands : null;
}

export function quote(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** Prefixes a relative path that a program would read as an option, or as a file of further arguments. */
export function asOperand(path: string): string {
  return /^[-@]/.test(path) ? `./${path}` : path;
}

export function literal(text: string): Word {
  return { text, raw: quote(text) };
}

export function lineOf(words: readonly Word[]): string {
  return words.map((word) => word.raw).join(' ');
}

/** Every word of a line of shell that could be a path, whether or not there is such a file. */
export function namedPaths(line: string): string[] {
  return commandsIn(line).flatMap((words) => words.map((word) => posix.normalize(word.slice(word.indexOf('=') + 1))));
}

/** The paths that a line of shell runs as programs, or that configure its programs, such as a Makefile. */
export function executedPaths(line: string): string[] {
  return commandsIn(line).flatMap((words) => {
    const operands = words.filter((word) => !word.startsWith('-') && !word.includes('='));
    const runsScript = !words.includes('--test') && !SYNTAX_CHECK.test(words.join(' '));
    const isScript = (index: number): boolean =>
      runsScript && INTERPRETER.test(posix.basename(operands[index - 1] ?? ''));
    return operands
      .flatMap((word, index) => IMPLIED.get(word) ?? (index === 0 || isScript(index) ? [word] : []))
      .map((path) => posix.normalize(path));
  });
}

/**
 * The paths that decide what a command does. Sources and tests that it only hands to a compiler or a runner are left
 * out, or `cc src/total.c` would protect the very file that needs the fix.
 */
export function controllingPaths(line: string, naming: Naming): string[] {
  const isInput = (path: string): boolean => naming.isTest(path) || (naming.isSource(path) && !path.endsWith('.sh'));
  return [...executedPaths(line), ...namedPaths(line).filter((path) => !isInput(path))];
}

/** A line that cannot be parsed is split roughly: too many words do no harm here. */
function commandsIn(line: string): string[][] {
  const parsed = parseLine(line)?.map((words) => words.map((word) => word.text)) ?? [];
  const rough = line.split(/[;&|()`\n]/).map((command) => command.split(/[\s'"<>]+/).filter(Boolean));
  return [...parsed, ...rough];
}
