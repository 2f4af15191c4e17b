import { createHash } from 'node:crypto';
import { z } from 'zod';
import { failureTypeSchema, type LoadFailure, type TestResult, type TestRun } from '../core/task/test-run.ts';
import { classifyExit, classifyOutput, classifyTestFailure } from './failure-type.ts';
import { headAndTail, MAX_MESSAGE_CHARS, MAX_OUTPUT_CHARS, portable } from './output.ts';
import type { Execution } from './session.ts';

const MAX_NAME_CHARS = 500;
/** A shell gives 128 plus the number of the signal that ended a command. */
const SIGNAL_EXIT_CODES = { min: 129, max: 159 };

/** One command of a test run. */
export interface Part extends Pick<Execution, 'exitCode' | 'output'> {
  /** What a person would type for it. */
  readonly command: string;
  /** Null when the report is missing or unreadable. A command that runs no tests has an empty one. */
  readonly report: Report | null;
}

export function exitCodeRun(command: string, { exitCode, output }: Execution): TestRun {
  const failureType = classifyExit(exitCode, output);
  return { command, level: 'suite', exitCode, tests: [], loadFailures: [], failureType, incomplete: null, output };
}

/** No test could run, which is told as a load failure that belongs to no one file. */
export function failedBuild(command: string, level: TestRun['level'], build: Execution): TestRun {
  const run = exitCodeRun(command, build);
  const message = headAndTail(build.output, MAX_MESSAGE_CHARS);
  return { ...run, level, loadFailures: [{ file: null, type: run.failureType ?? 'runtime', message }] };
}

/** Joins the commands of one run. A reported failure or an incomplete part fails the run, whatever the runner exited with. */
export function reportedRun(command: string, root: string, parts: readonly Part[]): TestRun {
  const reported = parts.flatMap(({ report }) => report?.tests ?? []);
  const tests = withUniqueIds(reported.map((test) => toResult(test, root)));
  const loadFailures = parts.flatMap(({ report }) => report?.loadFailures ?? []).map((it) => toLoadFailure(it, root));
  const firstFailure = loadFailures[0] ?? tests.find((test) => test.failure)?.failure;
  const worst =
    parts.find((part) => part.exitCode === null) ?? parts.find((part) => part.exitCode !== 0) ?? parts.find(faultOf);
  const incomplete = parts.map(describeFault).find(Boolean) ?? null;
  const exitCode = worst && worst.exitCode !== 0 ? worst.exitCode : Number(Boolean(firstFailure ?? incomplete));
  const failureType =
    firstFailure && exitCode !== null ? firstFailure.type : classifyExit(exitCode, worst?.output ?? '');
  const output = headAndTail(parts.map((part) => part.output).join('\n'), MAX_OUTPUT_CHARS);
  return { command, level: 'test', exitCode, tests, loadFailures, failureType, incomplete, output };
}

/** Each command is judged alone, so that one command's failed test cannot explain another's exit code. */
function faultOf({ exitCode, report }: Part): string | null {
  if (exitCode === null) return 'was ended at its time limit';
  if (report === null) return `exited with ${exitCode} and left no readable test report`;
  if (report.isPartial) return `exited with ${exitCode} before it had reported every test`;
  const failures = report.loadFailures.length + report.tests.filter(({ status }) => status === 'failed').length;
  // mocha exits with the number of its failures.
  const wasKilled = exitCode >= SIGNAL_EXIT_CODES.min && exitCode <= SIGNAL_EXIT_CODES.max && failures < exitCode;
  if (wasKilled) return `was ended by a signal, with exit code ${exitCode}`;
  return exitCode === 0 || failures > 0 ? null : `exited with ${exitCode}, but reported no failed test`;
}

function describeFault(part: Part): string | null {
  const fault = faultOf(part);
  return fault && `\`${part.command}\` ${fault}.\n${headAndTail(part.output, MAX_MESSAGE_CHARS)}`.trimEnd();
}

function toResult({ file, titles, status, message, type }: ReportedTest, root: string): TestResult {
  const name = shortName(portable(titles.filter(Boolean).join(' > '), root).replace(/\s+/g, ' '));
  const path = file && portable(file, root);
  const text = portable(message, root).trim();
  const failure = { type: type ?? classifyTestFailure(text), message: headAndTail(text, MAX_MESSAGE_CHARS) };
  return {
    id: path ? `${path} > ${name}` : name,
    name,
    file: path,
    status,
    failure: status === 'failed' ? failure : null,
  };
}

function toLoadFailure({ file, message, type }: Report['loadFailures'][number], root: string): LoadFailure {
  const text = portable(message, root).trim();
  return {
    file: file && portable(file, root),
    type: type ?? classifyOutput(text),
    message: headAndTail(text, MAX_MESSAGE_CHARS),
  };
}

/** The digest keeps apart two long names that start alike. */
function shortName(name: string): string {
  if (name.length <= MAX_NAME_CHARS) return name;
  const digest = createHash('sha256').update(name).digest('hex').slice(0, 8);
  return `${name.slice(0, MAX_NAME_CHARS).toWellFormed()}… ${digest}`;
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

/** For a failed hook that kept no test from running, and so has no test to fail. */
export function hookFailure(file: string | null, groups: readonly string[], message: string): ReportedTest {
  return { file, titles: [...groups, '(hook)'], status: 'failed', message };
}

/** Null unless the text is JSON of that shape. A BOM is allowed. */
export function parseJson<T>(schema: z.ZodType<T>, text: string): T | null {
  try {
    return schema.safeParse(JSON.parse(text.replace(/^\uFEFF/, ''))).data ?? null;
  } catch {
    return null;
  }
}
