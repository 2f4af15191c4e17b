import { posix } from 'node:path';
import picomatch from 'picomatch';
import { lineOf, literal, quote, type Word } from '../shell-line.ts';
import type { Arguments } from './runners/runner.ts';

export interface Option {
  /** Without any `=value`. */
  readonly flag: string;
  /** The flag and its value, as written. */
  readonly words: readonly Word[];
}

/** A command, separated from its variable assignments and wrappers. */
export interface Unwrapped {
  /** Variable assignments, as a shell takes them. */
  readonly env: readonly Word[];
  /** Wrappers that the command may depend on, and that stay in front of it. */
  readonly launcher: readonly Word[];
  readonly words: readonly Word[];
}

const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
const coverageTakesValue = anyOf(
  `-r --reporter -i --require -x --exclude -n --include -e --extension -o --report-dir --reports-dir --temp-dir
   --temp-directory --report --dir --src -c --config --nycrc-path`,
);
/** nyc still runs, with coverage off, because its settings may name a compiler for the tests to load. */
const NYC_WITHOUT_COVERAGE = ['nyc', '--silent', '--instrument=false', '--check-coverage=false'].map(literal);

/** Separates a program's options from its operands. A number or a boolean after any flag counts as its value. */
export function splitArguments(
  words: readonly Word[],
  takesValue: (flag: string) => boolean,
): { options: Option[]; operands: Word[] } {
  const options: Option[] = [];
  const operands: Word[] = [];
  const pending = [...words];
  for (let word = pending.shift(); word; word = pending.shift()) {
    if (!word.text.startsWith('-')) {
      operands.push(word);
    } else if (word.text !== '--') {
      const [flag = ''] = word.text.split('=', 1);
      const hasValue =
        flag === word.text && (takesValue(flag) || /^(?:true|false|\d+%?)$/.test(pending[0]?.text ?? ''));
      options.push({ flag, words: [word, ...pending.splice(0, hasValue ? 1 : 0)] });
    }
  }
  return { options, operands };
}

/** Returns a predicate for the words in a list that is separated by whitespace. */
export function anyOf(list: string): (flag: string) => boolean {
  const flags = new Set(list.trim().split(/\s+/));
  return (flag) => flags.has(flag);
}

/** Whether an operand is the path, or a glob that matches it. */
export function matchesPath(operand: string, path: string): boolean {
  return picomatch.isMatch(path, posix.join(operand, '.').replace(/(?<=.)\/$/, ''));
}

/** Whether a script's operands name the file. Null where it has none, or names only a folder above the file. */
export function namesFile({ paths }: Arguments, file: string): boolean | null {
  if (paths.some(({ text }) => matchesPath(text, file))) return true;
  return paths.length === 0 || paths.some(({ text }) => isUnder(text, file)) ? null : false;
}

export function isUnder(folder: string, path: string): boolean {
  const start = posix.join(folder, './');
  return start === './' || path.startsWith(start);
}

/** Strips variable assignments, `cross-env`, `npx` and coverage tools. */
export function unwrap(command: Unwrapped): Unwrapped {
  const [first, ...rest] = command.words;
  if (!first || rest.length === 0) return command;

  const [, name, value = ''] = ASSIGNMENT.exec(first.text) ?? [];
  if (name) {
    return unwrap({ ...command, env: [...command.env, { ...first, raw: `${name}=${quote(value)}` }], words: rest });
  }
  const program = programName(first);
  if (['env', 'cross-env', 'npx', 'bunx'].includes(program)) {
    const words = /^(?:--no-install|--no|--yes|-y)$/.test(rest[0]?.text ?? '') ? rest.slice(1) : rest;
    return words[0]?.text.startsWith('-') ? command : unwrap({ ...command, words });
  }
  return ['nyc', 'c8', 'istanbul'].includes(program) ? withoutCoverage(program, command) : command;
}

/** `jest`, for `jest`, `./node_modules/.bin/jest` and `node_modules/jest/bin/jest.js` alike. */
export function programName({ text }: Word): string {
  return text.includes('node_modules/') ? posix.basename(text).replace(/\.[cm]?js$/, '') : text;
}

/** What a person types to start an installed program. npx refuses to run where `devEngines` names pnpm. */
export function withInstalledPrograms(manager: string, words: readonly Word[]): Word[] {
  if (manager === 'pnpm') return [literal('pnpm'), literal('exec'), ...words];
  if (manager === 'deno' || /^(?:bun|deno)$/.test(words[0]?.text ?? '')) return [...words];
  // npx hands its arguments to a second shell. It quotes one with a `$`, but not one with only brackets or braces.
  const needsQuotes = words.some(({ text }) => /[[{]/.test(text) && !text.includes('$'));
  return [literal('npx'), ...(needsQuotes ? ['-c', lineOf(words)].map(literal) : words)];
}

/** As `withInstalledPrograms`, for a line of shell. */
export function lineWithInstalledPrograms(manager: string, line: string): string {
  if (manager === 'deno') return line;
  return `${manager === 'pnpm' ? 'pnpm exec sh' : 'npx'} -c ${quote(line)}`;
}

function withoutCoverage(program: string, command: Unwrapped): Unwrapped {
  const rest = command.words.slice(
    program === 'istanbul' && /^(?:cover|test)$/.test(command.words[1]?.text ?? '') ? 2 : 1,
  );
  const { options, operands } = splitArguments(rest, coverageTakesValue);
  const [start] = operands;
  if (!start || /^(?:report|check-coverage|merge|instrument)$/.test(start.text)) return command;

  const at = rest.indexOf(start);
  const loaders = options.filter(({ flag }) => /^(?:-i|--require|--nycrc-path)$/.test(flag));
  const loaderWords = loaders.flatMap(({ words }) => words).filter((word) => rest.indexOf(word) < at);
  const launcher = program === 'nyc' ? [...NYC_WITHOUT_COVERAGE, ...loaderWords] : [];
  const outer = command.launcher[0]?.text === 'nyc' && program === 'nyc' ? [] : command.launcher;
  return unwrap({ env: command.env, launcher: [...outer, ...launcher], words: rest.slice(at) });
}
