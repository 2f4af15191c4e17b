import { readDiagnostics } from './diagnostics.ts';
import { headAndTail, MAX_MESSAGE_CHARS, portable } from './output.ts';
import type { Analysis } from './project.ts';
import type { Session } from './session.ts';
import { quote } from './shell-line.ts';

/** From here up a shell means "not found", "not executable" or "killed by a signal". */
const FIRST_ABNORMAL_EXIT = 126;
const STACK_TRACE = /^ {4}at .{1,500}:\d{1,9}:\d{1,9}\)?$|^Traceback \(most recent call last\):|^panic: /m;

/** A call of a linter or a type checker. */
export interface AnalysisCommand {
  /** What a person types. */
  readonly command: string;
  /** What Redgreen runs: the same, but with output that it can read, and without fixing anything. */
  readonly line: string;
  /** Restates the output of a tool whose format `readDiagnostics` does not know. */
  readonly translate?: (output: string) => string;
}

export function asWritten(command: string): AnalysisCommand {
  return { command, line: command };
}

/** The output goes to a file, since a long list of findings must be read whole. */
export function runAnalysis(session: Session, { line, translate }: AnalysisCommand): Promise<Analysis> {
  return session.withScratchFolder(async (folder) => {
    const log = `${folder}/output`;
    const { exitCode, output } = await session.execute(`sh -c ${quote(line)} >${quote(log)} 2>&1`);
    if (exitCode === null) return { status: 'broken', output };
    const printed = await session.read(log);
    if (printed === null) return { status: 'broken', output: 'It printed more than can be read.' };
    const text = portable(printed, session.root);
    return interpret(exitCode, translate?.(text) ?? text);
  });
}

/** A tool that fails must say where, or else it may not have looked at the code at all. */
export function interpret(exitCode: number, output: string): Analysis {
  const reported = readDiagnostics(output);
  const hasCrashed = exitCode >= FIRST_ABNORMAL_EXIT || reported.length === 0 || STACK_TRACE.test(output);
  if (exitCode !== 0 && hasCrashed) {
    return {
      status: 'broken',
      output: headAndTail(`${output.trim()}\nExit code ${exitCode}.`.trim(), MAX_MESSAGE_CHARS),
    };
  }
  const errors = reported.filter(({ level }) => level === 'error' || (level === 'unstated' && exitCode !== 0));
  return { status: 'done', errors: errors.map(({ level: _, ...error }) => error) };
}
