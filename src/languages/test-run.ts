import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import {
  type FailureType,
  failureTypeSchema,
  type LoadFailure,
  type TestResult,
  type TestRun,
} from '../core/task/test-run.ts';
import { headAndTail, MAX_MESSAGE_CHARS, MAX_OUTPUT_CHARS, portable } from './output.ts';
import type { Execution } from './project.ts';

const MAX_NAME_CHARS = 500;
/** A shell exits with 128 plus the number of the signal that ended a command. */
const SIGNAL_EXIT_CODES = { min: 129, max: 159 };

/** A run of no tests. It is at the level of tests, since an exit code of 0 alone would read as a pass. */
export const EMPTY_RUN: TestRun = {
  command: '',
  level: 'test',
  exitCode: 0,
  tests: [],
  loadFailures: [],
  failureType: null,
  incomplete: null,
  output: '',
};

/** One command of a test run. */
export interface CommandRun extends Pick<Execution, 'exitCode' | 'output'> {
  /** What a person would type for it. */
  readonly command: string;
  /** Null when the report is missing or unreadable. A command that runs no tests has an empty one. */
  readonly report: Report | null;
}

/** Given by a reporter that saw the error itself. Otherwise the type is read from the message. */
const type = failureTypeSchema.optional();

/** Some runners let a title be a number, an array or any other value. */
export const titleSchema = z.coerce.string().catch('');

/** What a runner said, in the runner's own paths and words. Every report format is read into this. */
export const reportSchema = z.object({
  tests: z.array(
    z.object({
      file: z.string().nullable(),
      /** The enclosing groups, outermost first, and then the test's own title. */
      titles: z.array(titleSchema),
      /** The titles by which the runner selects it, where they are others. Empty if it cannot be selected. */
      selector: z.array(titleSchema).optional(),
      /** Of the last attempt, where the runner retries. A test that failed as it was marked to is `skipped`. */
      status: z.enum(['passed', 'failed', 'skipped']),
      message: z.string().default(''),
      type,
    }),
  ),
  loadFailures: z.array(z.object({ file: z.string().nullable(), message: z.string(), type })),
  /** Set when the runner stopped before it had run every test that it was given. */
  isPartial: z.boolean().optional(),
});
export type Report = z.infer<typeof reportSchema>;
export type ReportedTest = Report['tests'][number];

const MAX_LINE_CHARS = 500;
/** Stack frames and quoted source may contain any word without being the cause. */
const FRAME_OR_SOURCE_LINE = /^(?:at |>? {0,8}\d+ ?\|)/;

type FailurePatterns = readonly (readonly [FailureType, RegExp])[];

/** In order of precedence. An assertion comes early, because the values that it quotes may be other errors. */
const FAILURE_PATTERNS: FailurePatterns = [
  ['environment', /^A service did not become ready: /m],
  ['assertion', /\bAssertion ?(?:Failed)?Error\b|\bERR_ASSERTION\b|^(?:Error: )?(?:expect|assert)[(.]/m],
  ['assertion', /^(?:Error: )?(?:[Ee]xpected |Snapshot .{0,300} mismatched)/m],
  [
    'assertion',
    /(?:^|panicked at ')assertion (?:`.{1,40}` )?failed|^note: (?:test did not panic|panic did not contain)/m,
  ],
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

/** A SyntaxError from `JSON.parse` is a runtime failure, since the code itself parsed. */
const SYNTAX_PATTERNS: FailurePatterns = [
  ['runtime', /SyntaxError.{0,300}(?:is not valid JSON|in JSON at|end of JSON input)/],
  [
    'syntax',
    /SyntaxError|[Ss]yntax error|\bTS1\d{3}\b|Parse failure|Failed to parse source|Transform failed|PARSE_ERROR/,
  ],
];

const PARSER_FRAME = /\bat (?:wrapSafe|compileSourceTextModule|internalCompileFunction)\b/;

export function exitCodeRun(command: string, { exitCode, output }: Execution): TestRun {
  const failureType = classifyExit(exitCode, output);
  return { command, level: 'suite', exitCode, tests: [], loadFailures: [], failureType, incomplete: null, output };
}

/** A failed build is reported as a load failure without a file. */
export function failedBuild(command: string, level: TestRun['level'], build: Execution): TestRun {
  const run = exitCodeRun(command, build);
  const message = headAndTail(build.output, MAX_MESSAGE_CHARS);
  return { ...run, level, loadFailures: [{ file: null, type: run.failureType ?? 'runtime', message }] };
}

/** Joins the commands of one run. A reported failure or an incomplete command fails it, whatever the exit code. */
export function reportedRun(command: string, root: string, runs: readonly CommandRun[]): TestRun {
  const reported = runs.flatMap(({ report }) => report?.tests ?? []);
  const tests = withUniqueIds(reported.map((test) => toResult(test, root)));
  const loadFailures = runs.flatMap(({ report }) => report?.loadFailures ?? []).map((it) => toLoadFailure(it, root));
  const firstFailure = loadFailures[0] ?? tests.find((test) => test.failure)?.failure;
  const failedRun =
    runs.find((run) => run.exitCode === null) ?? runs.find((run) => run.exitCode !== 0) ?? runs.find(whyIncomplete);
  const incomplete = runs.map(describeIncomplete).find(Boolean) ?? null;
  const exitCode =
    failedRun && failedRun.exitCode !== 0 ? failedRun.exitCode : Number(Boolean(firstFailure ?? incomplete));
  const failureType =
    firstFailure && exitCode !== null ? firstFailure.type : classifyExit(exitCode, failedRun?.output ?? '');
  const output = headAndTail(runs.map((run) => run.output).join('\n'), MAX_OUTPUT_CHARS);
  return { command, level: 'test', exitCode, tests, loadFailures, failureType, incomplete, output };
}

/** Each command is judged alone, so that one command's failed test cannot explain another's exit code. */
function whyIncomplete({ exitCode, report }: CommandRun): string | null {
  if (exitCode === null) return 'was ended at its time limit';
  if (report === null) return `exited with ${exitCode} and left no readable test report`;
  if (report.isPartial) return `exited with ${exitCode} before it had reported every test`;
  const failures = report.loadFailures.length + report.tests.filter(({ status }) => status === 'failed').length;
  // Compare with the failure count, since mocha uses that as its exit code.
  const wasKilled = exitCode >= SIGNAL_EXIT_CODES.min && exitCode <= SIGNAL_EXIT_CODES.max && failures < exitCode;
  if (wasKilled) return `was ended by a signal, with exit code ${exitCode}`;
  return exitCode === 0 || failures > 0 ? null : `exited with ${exitCode}, but reported no failed test`;
}

function describeIncomplete(run: CommandRun): string | null {
  const reason = whyIncomplete(run);
  return reason && `\`${run.command}\` ${reason}.\n${headAndTail(run.output, MAX_MESSAGE_CHARS)}`.trimEnd();
}

function toResult({ file, titles, selector = titles, status, message, type }: ReportedTest, root: string): TestResult {
  const name = shortName(portable(titles.filter(Boolean).join(' > '), root).replace(/\s+/g, ' '));
  const path = file && portable(file, root);
  const text = portable(message, root).trim();
  const failure = { type: type ?? classifyTestFailure(text), message: headAndTail(text, MAX_MESSAGE_CHARS) };
  return {
    id: path ? `${path} > ${name}` : name,
    name,
    ...selectorOf(selector, name, root),
    file: path,
    status,
    failure: status === 'failed' ? failure : null,
  };
}

/** A title cannot be typed if it is empty or very long, or holds a control character or the checkout's own path. */
function selectorOf(titles: readonly string[], name: string, root: string): Pick<TestResult, 'selector'> {
  const canBeTyped = (title: string): boolean => /^\P{Cc}+$/u.test(title) && portable(title, root) === title;
  if (!titles.every(canBeTyped) || titles.join('').length > MAX_NAME_CHARS) return { selector: [] };
  return isDeepStrictEqual(titles, name.split(' > ')) ? {} : { selector: [...titles] };
}

function toLoadFailure({ file, message, type }: Report['loadFailures'][number], root: string): LoadFailure {
  const text = portable(message, root).trim();
  return {
    file: file && portable(file, root),
    type: type ?? classifyOutput(text),
    message: headAndTail(text, MAX_MESSAGE_CHARS),
  };
}

/** The hash distinguishes long names that start alike. */
function shortName(name: string): string {
  if (name.length <= MAX_NAME_CHARS) return name;
  const hash = createHash('sha256').update(name).digest('hex').slice(0, 8);
  return `${name.slice(0, MAX_NAME_CHARS).toWellFormed()}… ${hash}`;
}

/** An id starts with its file, so a duplicate's counter does not depend on which other files ran. */
function withUniqueIds(tests: readonly TestResult[]): TestResult[] {
  const taken = new Set<string>();
  const counters = new Map<string, number>();
  return tests.map((test) => {
    let id = test.id;
    let counter = counters.get(id) ?? 1;
    while (taken.has(id)) id = `${test.id} (${++counter})`;
    counters.set(test.id, counter);
    taken.add(id);
    return { ...test, id };
  });
}

/** For a failed hook that kept no test from running, and so has no test to fail. */
export function hookFailure(file: string | null, groups: readonly string[], message: string): ReportedTest {
  return { file, titles: [...groups, '(hook)'], selector: [], status: 'failed', message };
}

/** Returns null unless the text is JSON of that shape. A BOM is allowed. */
export function parseJson<T>(schema: z.ZodType<T>, text: string): T | null {
  try {
    return schema.safeParse(JSON.parse(text.replace(/^\uFEFF/, ''))).data ?? null;
  } catch {
    return null;
  }
}

/** Classifies a test that started. Its file parsed, so a SyntaxError is `syntax` only if it came from an import. */
export function classifyTestFailure(message: string): FailureType {
  return firstMatchingType(
    message,
    PARSER_FRAME.test(message) ? [...FAILURE_PATTERNS, ...SYNTAX_PATTERNS] : FAILURE_PATTERNS,
  );
}

/** Classifies a load failure, or a command's whole output. */
export function classifyOutput(output: string): FailureType {
  return firstMatchingType(output, [...FAILURE_PATTERNS, ...SYNTAX_PATTERNS]);
}

export function classifyExit(exitCode: number | null, output: string): FailureType | null {
  if (exitCode === 0) return null;
  if (exitCode === null) return 'timeout';
  const couldNotStart = exitCode === 126 || exitCode === 127;
  return couldNotStart ? 'environment' : classifyOutput(output);
}

function firstMatchingType(text: string, patterns: FailurePatterns): FailureType {
  const lines = text.split('\n').map((line) => line.trim().slice(0, MAX_LINE_CHARS));
  const cause = lines.filter((line) => !FRAME_OR_SOURCE_LINE.test(line)).join('\n');
  return patterns.find(([, pattern]) => pattern.test(cause))?.[0] ?? 'runtime';
}
