import { z } from 'zod';
import type { FailureType, LoadFailure } from '../../core/task/test-run.ts';
import { headAndTail, MAX_MESSAGE_CHARS } from '../output.ts';
import { parseJson, type Report, type ReportedTest } from '../test-run.ts';

const MAX_LINE_CHARS = 2000;
/** A shell adds the signal's number to this. */
const KILLED_BY_SIGNAL = 128;
/** Old releases print only the executable. */
const TARGET_STARTED = /^ {5}Running (?:.{1,1000} \((\S{1,1000})\)|(\S{1,1000}))$/;
const DOC_TESTS = /^ {3}Doc-tests \S+$/;
const HARNESS_STARTED = /^running \d+ tests?$/;
const TEST_STARTED = /^test (.+?)(?: - (?:should panic|compile fail|compile))? {1,500}\.\.\.(?: (.*))?$/;
const VERDICT = /^(ok|FAILED|ignored)(?:$|, )/;
const SUMMARY = /^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored/;
const TEST_OUTPUT_HEADING = /^---- (.+) stdout ----$/;
const STACK_OVERFLOW = /^thread '(.{1,1000})'(?: \(\d{1,10}\))? has overflowed its stack/;
const DOC_TEST = /^(.+?) - (.*)\(line (\d{1,9})\)$/;
const TARGET_FAILED = /^error: (?:doc)?test failed, to rerun pass `/;
/** Before 1.65, cargo reports failures only at the very end, and names a target only if no other has failed. */
const SOME_TARGET_FAILED = /^error: test failed(?:\.|, to rerun pass '(.{1,1000})')$/;
/** The panicking thread's id differs from run to run. */
const THREAD_ID = /^(thread '.{1,1000}') \(\d{1,10}\)/;
const STATUSES = { ok: 'passed', FAILED: 'failed', ignored: 'skipped' } as const;

/** What one test executable printed. `root` is its root source file, and null for documentation tests. */
interface Section {
  readonly root: string | null;
  readonly executable: string;
  readonly lines: string[];
}

/** An item, method, field, variant or trait implementation is missing or private, or has another signature. */
const MISSING_SYMBOL = new Set(
  `E0023 E0026 E0061 E0107 E0277 E0308 E0369 E0405 E0407 E0412 E0422 E0423 E0425 E0432 E0433 E0437 E0531 E0532 E0559
   E0560 E0574 E0576 E0599 E0600 E0603 E0608 E0609 E0616 E0624`.split(/\s+/),
);
const MISSING_MACRO = /^cannot find (?:macro|derive macro|attribute) /;
/** A file gets the first of these types that any of its errors has, since a missing symbol causes further errors. */
const PRECEDENCE: readonly FailureType[] = ['syntax', 'import', 'patch'];

const messageSchema = z.discriminatedUnion('reason', [
  z.object({
    reason: z.literal('compiler-artifact'),
    target: z.object({ src_path: z.string() }),
    executable: z.string().nullable(),
  }),
  z.object({
    reason: z.literal('compiler-message'),
    target: z.object({ src_path: z.string() }),
    message: z.object({
      level: z.string(),
      message: z.string(),
      rendered: z.string(),
      code: z.object({ code: z.string() }).nullable(),
      spans: z.array(z.object({ file_name: z.string(), is_primary: z.boolean() })),
    }),
  }),
]);
type CompilerMessage = Extract<z.infer<typeof messageSchema>, { reason: 'compiler-message' }>;

export interface Build {
  /** The root source file of each executable, by the executable's file name. */
  readonly roots: ReadonlyMap<string, string>;
  /** One for each file with errors. */
  readonly failures: LoadFailure[];
  /** What a person would have seen, without the warnings. */
  readonly lines: string[];
}

/** Reads what `cargo test` prints. A test's `file` is the root of its target, or the file that holds a doc test. */
export function readTestOutput(
  lines: readonly string[],
  roots: ReadonlyMap<string, string>,
  exitCode: number | null,
): Report {
  const sections: Section[] = [];
  for (const rawLine of lines) {
    const line = rawLine.slice(0, MAX_LINE_CHARS).trimEnd();
    const executable = fileName(TARGET_STARTED.exec(line)?.slice(1).find(Boolean) ?? '');
    const root = roots.get(executable);
    if (root !== undefined || DOC_TESTS.test(line)) sections.push({ root: root ?? null, executable, lines: [] });
    else sections.at(-1)?.lines.push(line.replace(THREAD_ID, '$1'));
  }
  const wasKilled = exitCode === null || exitCode > KILLED_BY_SIGNAL;
  const ending = exitCode ? SOME_TARGET_FAILED.exec(lines.findLast((it) => SOME_TARGET_FAILED.test(it)) ?? '') : null;
  const reports = sections.map((section) => {
    const hasFailed = ending ? hadFailed(section, ending[1]) : section.lines.some((line) => TARGET_FAILED.test(line));
    if (hasFailed === null) return { tests: [], loadFailures: [], isPartial: true };
    return readSection(section, hasFailed, wasKilled && section === sections.at(-1));
  });
  return {
    tests: reports.flatMap((it) => it.tests),
    loadFailures: reports.flatMap((it) => it.loadFailures),
    isPartial: reports.some((it) => it.isPartial),
  };
}

/** Works out a target's outcome under an old cargo. `flags` select the only failed one. Null if it cannot be known. */
function hadFailed({ root, executable, lines }: Section, flags: string | undefined): boolean | null {
  if (root === null || lines.some((line) => HARNESS_STARTED.test(line)))
    return !lines.some((line) => line.startsWith('test result: ok.'));
  const name = /--(?:test|bin|example|bench) (\S+)$/.exec(flags ?? '')?.[1];
  if (name) return executable.startsWith(`${name.replaceAll('-', '_')}-`);
  return flags?.endsWith('--doc') || (flags?.endsWith('--lib') && !root.endsWith('lib.rs')) ? false : null;
}

function readSection({ root, lines }: Section, hasFailed: boolean, isCutOff: boolean): Report {
  const sectionOutput = lines.join('\n');
  if (root !== null && !lines.some((line) => HARNESS_STARTED.test(line))) {
    // With `harness = false` a target is one test, which is judged by its exit code. Cargo reports only failures.
    const status = hasFailed || isCutOff ? 'failed' : 'passed';
    return { tests: [{ file: root, titles: [root], status, message: sectionOutput }], loadFailures: [] };
  }
  const { statuses, outputs } = readResults(lines);
  const results = [...statuses].map(([name, status]) => ({
    name,
    status,
    message: outputs.get(name)?.join('\n') ?? '',
  }));
  const tests =
    root === null
      ? docTests(results)
      : results.map(({ name, ...result }) => ({ file: root, titles: [name], ...result }));
  const hasCrashed = hasFailed && !tests.some(({ status }) => status === 'failed');
  // A test that exits or aborts ends its executable before the summary. One that overflows its stack is at least named.
  const hasEnded = lines.some((line) => line.includes('test result: ') || STACK_OVERFLOW.test(line));
  // The harness cannot capture what a child process prints, which may make a test's line unreadable.
  const counts = SUMMARY.exec(lines.findLast((line) => SUMMARY.test(line)) ?? '')?.slice(1) ?? [];
  const isUnread = tests.length < counts.reduce((sum, count) => sum + Number(count), 0);
  const isPartial = isUnread || (!hasEnded && lines.some((line) => HARNESS_STARTED.test(line)));
  return { tests, loadFailures: hasCrashed ? [{ file: root, message: sectionOutput }] : [], isPartial };
}

/** Separates failed tests' output from the progress lines, so that nothing a test prints is read as a verdict. */
function readResults(lines: readonly string[]): {
  statuses: Map<string, ReportedTest['status']>;
  outputs: Map<string, string[]>;
} {
  const outputs = new Map<string, string[]>();
  const progress: string[] = [];
  const listedAsFailed: string[] = [];
  let sink = progress;
  for (const line of lines) {
    const failed = TEST_OUTPUT_HEADING.exec(line)?.[1] ?? STACK_OVERFLOW.exec(line)?.[1];
    if (failed !== undefined) {
      sink = STACK_OVERFLOW.test(line) ? [line] : [];
      outputs.set(failed, sink);
    } else if (line === 'failures:') sink = listedAsFailed;
    else if (line.startsWith('test result: ')) sink = progress;
    else sink.push(line);
  }
  const statuses = readVerdicts(progress);
  // The closing list outranks a verdict, which may be a child process's "ok".
  const listed = listedAsFailed.map((line) => line.trim()).filter((name) => statuses.has(name));
  for (const name of [...outputs.keys(), ...listed]) statuses.set(name, 'failed');
  return { statuses, outputs };
}

/** Pairs each verdict with the last test name, since in a single-threaded run other output may come between them. */
function readVerdicts(lines: readonly string[]): Map<string, ReportedTest['status']> {
  const statuses = new Map<string, ReportedTest['status']>();
  let currentTest: string | null = null;
  for (const line of lines) {
    const [, name, rest] = TEST_STARTED.exec(line) ?? [];
    currentTest = name ?? currentTest;
    const verdict = VERDICT.exec(rest ?? line)?.[1];
    if (currentTest === null || !(verdict === 'ok' || verdict === 'FAILED' || verdict === 'ignored')) continue;
    if (statuses.get(currentTest) !== 'failed') statuses.set(currentTest, STATUSES[verdict]);
    currentTest = null;
  }
  return statuses;
}

/**
 * The line number is left out of the name, since any edit above would change it. It only orders tests with one name.
 */
function docTests(results: readonly (Omit<ReportedTest, 'file' | 'titles'> & { name: string })[]): ReportedTest[] {
  return results
    .map(({ name, ...result }) => {
      const [, file = null, item = name, line] = DOC_TEST.exec(name) ?? [];
      return { line: Number(line ?? 0), test: { file, titles: [`${item.trim() || file} (doc test)`], ...result } };
    })
    .toSorted((a, b) => a.line - b.line)
    .map(({ test }) => test);
}

/** Separates cargo's JSON messages from the text around them. */
export function readBuild(output: string): Build {
  const roots = new Map<string, string>();
  // A file that is part of two targets has its errors reported twice.
  const errors = new Map<string, CompilerMessage>();
  const lines: string[] = [];
  for (const line of output.split('\n')) {
    if (!line.startsWith('{"reason":"')) {
      lines.push(line);
      continue;
    }
    const it = parseJson(messageSchema, line);
    if (it?.reason === 'compiler-artifact' && it.executable) roots.set(fileName(it.executable), it.target.src_path);
    if (it?.reason !== 'compiler-message' || it.message.level !== 'error' || errors.has(it.message.rendered)) continue;
    errors.set(it.message.rendered, it);
    lines.push(it.message.rendered);
  }
  const failures = [...Map.groupBy(errors.values(), fileOf)].map(([file, fileErrors]) => ({
    file,
    type: PRECEDENCE.find((type) => fileErrors.some((it) => typeOf(it) === type)) ?? 'patch',
    message: headAndTail(fileErrors.map(({ message }) => message.rendered.trim()).join('\n\n'), MAX_MESSAGE_CHARS),
  }));
  return { roots, failures, lines };
}

export function fileName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** An error inside a library's macro is attributed to the target. */
function fileOf({ message, target }: CompilerMessage): string {
  return message.spans.find((span) => span.is_primary && !span.file_name.startsWith('/'))?.file_name ?? target.src_path;
}

/** The parser's errors have no code. Any other error, such as a borrow error, counts as a bad patch. */
function typeOf({ message: { code, message, spans } }: CompilerMessage): FailureType {
  if (code) return MISSING_SYMBOL.has(code.code) ? 'import' : 'patch';
  if (MISSING_MACRO.test(message)) return 'import';
  return spans.length > 0 ? 'syntax' : 'patch';
}
