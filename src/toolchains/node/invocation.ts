import { lineOf, literal, type Word } from '../shell-line.ts';
import { splitArguments } from './arguments.ts';
import { jest } from './runners/jest.ts';
import { mocha } from './runners/mocha.ts';
import { nodeTest } from './runners/node-test.ts';
import type { Runner } from './runners/runner.ts';
import { vitest } from './runners/vitest.ts';
import { programName, type Unwrapped } from './wrappers.ts';

const RUNNERS: readonly Runner[] = [nodeTest, jest, vitest, mocha];

/** A script's call of a test runner, without the options that Redgreen replaces. */
export interface Invocation {
  readonly runner: Runner;
  readonly env: readonly Word[];
  readonly launcher: readonly Word[];
  /** The program, and the options that stay. */
  readonly command: readonly Word[];
  /** The script's own choice of tests: files, folders and patterns. */
  readonly paths: readonly Word[];
}

export function recognise({ env, launcher, words }: Unwrapped): Invocation | null {
  const start = programStart(words);
  const names = words.slice(start).map((word, index) => (index === 0 ? programName(word) : word.text));
  for (const runner of RUNNERS) {
    const length = runner.recognise(names);
    if (length === 0) continue;
    const { options, operands } = splitArguments(words.slice(start + length), runner.takesValue);
    const kept = options.filter(({ flag }) => !runner.isReplaced(flag)).flatMap((option) => option.words);
    const program = runner.program?.(words.slice(0, start + 1)) ?? words.slice(0, start + length);
    return { runner, env, launcher, command: [...program, ...kept], paths: operands };
  }
  return null;
}

/** The line that Redgreen runs. */
export function lineToRun(
  { env, launcher, command }: Invocation,
  flags: readonly string[],
  paths: readonly Word[],
): string {
  return lineOf([...env, ...launcher, ...command, ...flags.map(literal), ...paths]);
}

/** The line that a person types, outside npm's scripts and so without installed programs on the path. */
export function lineToType({ env, launcher, command }: Invocation, paths: readonly Word[]): string {
  const words = [...launcher, ...command];
  const isOnPath = words[0]?.text === 'node' || words[0]?.text.includes('/');
  return lineOf([...env, ...(isOnPath ? [] : [literal('npx')]), ...words, ...paths]);
}

export function fileArguments(runner: Runner, files: readonly string[]): Word[] {
  return runner.choose(files.map((file) => (file.startsWith('-') ? `./${file}` : file))).map(literal);
}

/** Past `node` and its options, where it starts an installed program: `node --expose-gc node_modules/.bin/jest`. */
function programStart(words: readonly Word[]): number {
  if (words[0]?.text !== 'node' || words.some((word) => word.text === '--test')) return 0;
  const [script] = splitArguments(words.slice(1), nodeTest.takesValue).operands;
  return script?.text.includes('node_modules/') ? words.indexOf(script) : 0;
}
