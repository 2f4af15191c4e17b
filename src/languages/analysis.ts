import { posix } from 'node:path';
import { headAndTail, MAX_MESSAGE_CHARS, portable } from './output.ts';
import type { Analysis, Diagnostic, Execution } from './project.ts';
import type { Session } from './session.ts';
import { quote } from './shell-line.ts';

/** A shell uses exit codes from here up for "not found", "not executable" or "killed by a signal". */
const FIRST_ABNORMAL_EXIT = 126;
const STACK_TRACE = /^ {4}at .{1,500}:\d{1,9}:\d{1,9}\)?$|^Traceback \(most recent call last\):|^panic: /m;

/** A call of a build, a linter or a type checker. */
export interface AnalysisCommand {
  /** What a person types. */
  readonly command: string;
  /** What Redgreen runs: the same, but with output that it can read, and without fixing anything. */
  readonly line: string;
  /** Restates the output of a tool whose format `readDiagnostics` does not know. */
  readonly translate?: (output: string) => string;
  /** A build's exit code decides, whatever it prints. */
  readonly isBuild?: true;
  /** Prepares the checkout for the line, and restores it afterwards. */
  readonly around?: <T>(session: Session, run: () => Promise<T>) => Promise<T>;
}

/** Longer lines are truncated, which also bounds the time that the patterns here can take. */
const MAX_LINE_CHARS = 1000;

export interface Reported extends Diagnostic {
  readonly level: 'error' | 'warning' | 'unstated';
}

/** `a.py:3:1: message`, `a.ts(3,1): message` and `a.js: line 3, col 1, message`. */
const ONE_LINE_DIAGNOSTIC =
  /^([^\s:(][^:]*?)(?::(\d{1,9})(?::\d{1,9})?:?|\((\d{1,9}),\d{1,9}\):|: line (\d{1,9}), col \d{1,9},) (.+)$/;
/** ESLint's default format: rows like this one under a line that names the file. */
const ESLINT_ROW = /^(\d{1,9}):\d{1,9} +((?:error|warning) .+)$/;
/** rustc's format: a location like this under the line with the message. */
const RUSTC_LOCATION = /^--> ([^:]+):(\d{1,9}):\d{1,9}$/;
/** A GitHub Actions workflow command. */
const ANNOTATION = /^::(error|warning|notice) (.*?)::(.*)$/;

const LEVEL = /^(?:- )?(?:fatal )?(error|warning|note|info|hint)\b:? */i;
const TRAILING_LEVEL = / \((warning)\)$/;
const LEADING_RULE = /^(?:\[([\w/@:-]+)\]|([A-Z]{1,5}\d{2,5})\b):? */;
const TRAILING_RULE = /(?: {2}([\w/@-]+)| \(([\w/@-]+)\)| \[([\w/@-]+)\])$/;

export function asWritten(command: string): AnalysisCommand {
  return { command, line: command };
}

/** Redirects the output to a file, since a command's own output is truncated and every finding must be read. */
export function runAnalysis(
  session: Session,
  { line, translate, isBuild, around }: AnalysisCommand,
): Promise<Analysis> {
  return session.withScratchFolder(async (folder) => {
    const log = `${folder}/output`;
    const run = (): Promise<Execution> => session.execute(`sh -c ${quote(line)} >${quote(log)} 2>&1`);
    const { exitCode, output } = await (around ? around(session, run) : run());
    if (exitCode === null) return { status: 'broken', output };
    if (isBuild && exitCode === 0) return { status: 'done', errors: [] };
    const printed = await session.read(log);
    if (printed === null) return { status: 'broken', output: 'It printed more than can be read.' };
    const text = portable(printed, session.root);
    const analysis = interpret(exitCode, translate?.(text) ?? text);
    return isBuild && analysis.status === 'done' && analysis.errors.length === 0 ? broken(exitCode, text) : analysis;
  });
}

/** A tool that fails without naming a line may not have checked the code at all, so it counts as broken. */
export function interpret(exitCode: number, output: string): Analysis {
  const reported = readDiagnostics(output);
  const hasCrashed = exitCode >= FIRST_ABNORMAL_EXIT || reported.length === 0 || STACK_TRACE.test(output);
  if (exitCode !== 0 && hasCrashed) return broken(exitCode, output);
  const errors = reported.filter(({ level }) => level === 'error' || (level === 'unstated' && exitCode !== 0));
  return { status: 'done', errors: errors.map(({ level: _, ...error }) => error) };
}

function broken(exitCode: number, output: string): Analysis {
  return {
    status: 'broken',
    output: headAndTail(`${output.trim()}\nExit code ${exitCode}.`.trim(), MAX_MESSAGE_CHARS),
  };
}

/** Reads what linters and compilers print, in the formats that most of them share. */
export function readDiagnostics(output: string): Reported[] {
  const found: Reported[] = [];
  let heading = '';
  for (const rawLine of output.split('\n')) {
    const line = rawLine.slice(0, MAX_LINE_CHARS).trim();
    const diagnostic = annotation(line) ?? underHeading(line, heading) ?? oneLine(line);
    if (diagnostic) found.push(diagnostic);
    else if (line !== '' && !/^\s/.test(rawLine)) heading = line;
  }
  return found;
}

function oneLine(text: string): Reported | null {
  const [, path, plain, bracketed, worded, rest] = ONE_LINE_DIAGNOSTIC.exec(text) ?? [];
  const isPath = path !== undefined && /[./]/.test(path) && !path.startsWith('at ');
  return isPath && rest ? describe(path, plain ?? bracketed ?? worded, rest) : null;
}

function underHeading(text: string, heading: string): Reported | null {
  if (heading === '') return null;
  const [, row, rest] = ESLINT_ROW.exec(text) ?? [];
  if (rest) return describe(heading, row, rest);
  const [, path, line] = RUSTC_LOCATION.exec(text) ?? [];
  return path ? describe(path, line, heading) : null;
}

function annotation(text: string): Reported | null {
  const [, level, properties = '', message = ''] = ANNOTATION.exec(text) ?? [];
  const property = (name: string): string | undefined => {
    const pair = properties.split(',').find((it) => it.startsWith(`${name}=`));
    return pair && unescaped(pair.slice(name.length + 1));
  };
  const path = property('file');
  if (!path) return null;
  return {
    ...positionOf(path, property('line')),
    level: level === 'error' ? 'error' : 'warning',
    rule: property('title') ?? null,
    message: unescaped(message),
  };
}

function unescaped(text: string): string {
  return text.replace(/%(?:25|0A|0D|2C|3A)/g, decodeURIComponent);
}

function describe(path: string, line: string | undefined, text: string): Reported {
  const label = LEVEL.exec(text.trim()) ?? TRAILING_LEVEL.exec(text.trim());
  const level = label?.[1];
  const rest = without(text.trim(), label);
  const rule = LEADING_RULE.exec(rest) ?? TRAILING_RULE.exec(rest);
  return {
    ...positionOf(path, line),
    level: level === undefined ? 'unstated' : level.toLowerCase() === 'error' ? 'error' : 'warning',
    rule: rule?.slice(1).find(Boolean) ?? null,
    message: without(rest, rule),
  };
}

function without(text: string, match: RegExpExecArray | null): string {
  return match ? (text.slice(0, match.index) + text.slice(match.index + match[0].length)).trim() : text;
}

function positionOf(path: string, line: string | undefined): Pick<Diagnostic, 'path' | 'line'> {
  return { path: posix.normalize(path), line: /^[1-9]\d{0,8}$/.test(line ?? '') ? Number(line) : 1 };
}
