import { escapePattern, type NamedTest, namesOf } from '../selection.ts';
import { asOperand, lineOf, literal, type Word } from '../shell-line.ts';
import {
  lineWithInstalledPrograms,
  programName,
  splitArguments,
  type Unwrapped,
  withInstalledPrograms,
} from './arguments.ts';
import { bunTest } from './runners/bun.ts';
import { denoTest } from './runners/deno.ts';
import { jest } from './runners/jest.ts';
import { mocha } from './runners/mocha.ts';
import { borp, nodeTest } from './runners/node-test.ts';
import { ava, jasmine, tape } from './runners/preloaded.ts';
import type { Arguments, Runner } from './runners/runner.ts';
import { tap } from './runners/tap.ts';
import { vitest } from './runners/vitest.ts';

const RUNNERS: readonly Runner[] = [nodeTest, borp, jest, vitest, mocha, jasmine, ava, tap, tape, bunTest, denoTest];

/** A script's call of a test runner, without the options that Redgreen replaces. */
export interface Invocation extends Arguments {
  readonly runner: Runner;
  readonly env: readonly Word[];
  readonly launcher: readonly Word[];
}

/** One start of a runner. */
export interface RunnerCall extends Invocation {
  /** The files whose results count. None means all that it runs. */
  readonly files: readonly string[];
  /** Set when the file is started alone, and no runner reports its failure to load. */
  readonly program?: string;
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
export function lineToRun({ env, launcher, command, paths }: Invocation, flags: readonly string[]): string {
  return lineOf([...env, ...launcher, ...command, ...flags.map(literal), ...paths]);
}

/** The line that a person types, outside npm's scripts and so without installed programs on the path. */
export function lineToType(
  { env, launcher, command, paths }: Invocation,
  flags: readonly string[] = [],
  manager = 'npm',
): string {
  const words = [...launcher, ...command, ...flags.map(literal), ...paths];
  const isWrappedByScript = launcher[0]?.text === 'node' || launcher[0]?.text.includes('/');
  if (isWrappedByScript) return lineWithInstalledPrograms(manager, lineOf([...env, ...words]));
  if (words[0]?.text === 'node' || words[0]?.text.includes('/')) return lineOf([...env, ...words]);
  return lineOf([...env, ...withInstalledPrograms(manager, words)]);
}

/** The arguments that select those of the tests that are in the call's files, and that shuffle by the seed. */
export function choiceArguments(call: RunnerCall, tests: readonly NamedTest[], seed?: number): string[] {
  const own = tests.filter(({ file }) => call.files.includes(file));
  return [...nameArguments(call, own), ...(seed === undefined ? [] : (call.runner.shuffle?.(seed) ?? []))];
}

/** The arguments that select these tests by name. None if the script has its own choice of names. */
function nameArguments({ runner, command }: Invocation, tests: readonly NamedTest[]): string[] {
  const { nameFlags, namePattern } = runner;
  if (!nameFlags || !namePattern) return [];
  const patterns = namesOf(tests, ({ titles }) => namePattern(titles.map(escapePattern)));
  const hasChoice = command.some(({ text }) => nameFlags.includes(text.split('=', 1)[0] ?? ''));
  if (patterns.length === 0 || hasChoice) return [];
  return nameFlags[0].endsWith('=') ? [nameFlags[0] + patterns.join('|')] : [nameFlags[0], patterns.join('|')];
}

/** The calls that run these files in place of the script's own choice. */
export function callsFor(invocation: Invocation, files: readonly string[]): RunnerCall[] {
  const { runner, command } = invocation;
  const operands = (chosen: readonly string[]): Word[] => runner.choose(chosen.map(asOperand)).map(literal);
  const together = files.filter((file) => !runner.runsAlone?.(file));
  const alone = files
    .filter((file) => runner.runsAlone?.(file))
    .map((file) => ({
      ...invocation,
      command: command.filter(({ text }) => text !== '--test'),
      paths: operands([file]),
      files: [file],
      program: file,
    }));
  return together.length > 0 ? [{ ...invocation, paths: operands(together), files: together }, ...alone] : alone;
}

/** Returns the index of the program, skipping `node` and its options in `node --expose-gc node_modules/.bin/jest`. */
function programStart(words: readonly Word[]): number {
  if (words[0]?.text !== 'node' || words.some((word) => word.text === '--test')) return 0;
  const [script] = splitArguments(words.slice(1), nodeTest.takesValue).operands;
  return script?.text.includes('node_modules/') ? words.indexOf(script) : 0;
}
