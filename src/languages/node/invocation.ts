import { readFile } from 'node:fs/promises';
import { escapePattern, type NamedTest, namesOf } from '../selection.ts';
import type { Execution, Session } from '../session.ts';
import { asOperand, lineOf, literal, type Word } from '../shell-line.ts';
import type { CommandRun, Report } from '../test-run.ts';
import { programName, splitArguments, type Unwrapped, withInstalledPrograms } from './arguments.ts';
import { jest } from './runners/jest.ts';
import { mocha } from './runners/mocha.ts';
import { nodeTest } from './runners/node-test.ts';
import type { Arguments, Runner } from './runners/runner.ts';
import { vitest } from './runners/vitest.ts';

const RUNNERS: readonly Runner[] = [nodeTest, jest, vitest, mocha];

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
  /** Set when the file is started as a program, so that no runner reports its failure to load. */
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
  if (words[0]?.text === 'node' || words[0]?.text.includes('/')) return lineOf([...env, ...words]);
  return lineOf([...env, ...withInstalledPrograms(manager, words)]);
}

/** The arguments that select these tests by name. None if the script has its own choice of names. */
export function nameArguments({ runner, command }: Invocation, tests: readonly NamedTest[]): string[] {
  const patterns = namesOf(tests, ({ titles }) => runner.namePattern(titles.map(escapePattern)));
  const hasChoice = command.some(({ text }) => runner.nameFlags.includes(text.split('=', 1)[0] ?? ''));
  return patterns.length === 0 || hasChoice ? [] : [runner.nameFlags[0], patterns.join('|')];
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

/** Runs the calls in order and reads their reports, until one reaches the time limit. */
export async function runCalls(session: Session, calls: readonly RunnerCall[]): Promise<CommandRun[]> {
  const runs: CommandRun[] = [];
  for (const call of calls) {
    if (runs.at(-1)?.exitCode !== null) runs.push(await runCall(session, call));
  }
  return runs;
}

function runCall(session: Session, call: RunnerCall): Promise<CommandRun> {
  const { runner, files, program } = call;
  return session.withScratchFolder(async (folder) => {
    const reportPath = `${folder}/report.json`;
    const reporterPath = `${folder}/${runner.reporter}`;
    if (runner.reporter) {
      await session.write(reporterPath, await readFile(new URL(`reporters/${runner.reporter}`, import.meta.url)));
    }
    const lenient = files.length > 0 && runner.allowNoTests ? [runner.allowNoTests] : [];
    const execution = await session.execute(lineToRun(call, [...runner.flags(reportPath, reporterPath), ...lenient]), {
      env: { REDGREEN_REPORT: reportPath, REDGREEN_FILES: JSON.stringify(files) },
    });

    const text = await session.read(reportPath);
    const report = text === null ? null : runner.parse(text);
    return {
      ...execution,
      command: lineToType(call),
      report: program && !text ? emptyReport(program, execution) : report,
    };
  });
}

/** A file that reported nothing has no tests, or did not load. `node --test` says the same of it. */
function emptyReport(file: string, { exitCode, output }: Execution): Report {
  return { tests: [], loadFailures: exitCode === 0 ? [] : [{ file, message: output }] };
}
