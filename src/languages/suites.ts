import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Settings } from '../core/task/settings.ts';
import type { TestRun } from '../core/task/test-run.ts';
import { junitReport, readJunit } from './junit.ts';
import type { Suite } from './language.ts';
import type { Session } from './session.ts';
import { asOperand, quote } from './shell-line.ts';
import { exitCodeRun, failedBuild, type Report, reportedRun } from './test-run.ts';

const MAX_REPORTS = 2000;
const FILES_PLACEHOLDER = '{files}';
const JUNIT_ROOT = /<testsuites?[\s/>]/;

/** A command that is opaque to Redgreen: it always runs every test, and reports only an exit code. */
export function exitCodeSuite(command: string): Suite {
  return {
    level: 'suite',
    commandFor: () => command,
    run: async (session) => exitCodeRun(command, await session.execute(command)),
  };
}

/** Builds before every run. `typed` is what a person types for the same. */
export function withBuild(build: string, suite: Suite, typed: string = build): Suite {
  const commandFor: Suite['commandFor'] = (...choice) => `${typed} && ${suite.commandFor(...choice)}`;
  return {
    level: suite.level,
    commandFor,
    async run(session, files, tests, seed): Promise<TestRun> {
      const execution = await session.execute(build);
      if (execution.exitCode !== 0) return failedBuild(commandFor(files), suite.level, execution);
      return { ...(await suite.run(session, files, tests, seed)), command: commandFor(files) };
    },
  };
}

/** Applies the settings `test_one` and `test_report` to a suite, whose command then runs as written. */
export function customSuite(
  detected: Suite | null,
  { test_one: one, test_report: pattern }: Pick<Settings, 'test_one' | 'test_report'>,
): Suite | null {
  // A runner that Redgreen reads by itself needs no help with choosing files.
  if (!detected || (pattern === null && (one === null || detected.level === 'test'))) return detected;
  const all = detected.commandFor([]);
  const commandFor = (files: readonly string[]): string =>
    one !== null && files.length > 0 ? one.split(FILES_PLACEHOLDER).join(operands(files)) : all;
  // As parameters, the names are never read by the shell, wherever the placeholder is.
  const lineFor = (files: readonly string[]): string =>
    one !== null && files.length > 0 ? `set -- ${operands(files)}; ${one.split(FILES_PLACEHOLDER).join('"$@"')}` : all;
  return {
    level: pattern === null ? 'suite' : 'test',
    commandFor,
    async run(session: Session, files: readonly string[]): Promise<TestRun> {
      const command = commandFor(files);
      if (pattern === null) return exitCodeRun(command, await session.execute(lineFor(files)));
      const stale = await findReports(session, pattern);
      if (!stale || !(await remove(session, [...stale.keys()]))) {
        const output = `Could not clear the old reports at ${pattern}. It may match at most ${MAX_REPORTS} files.`;
        return reportedRun(command, session.root, [{ command, exitCode: 126, output, report: null }]);
      }
      const execution = await session.execute(lineFor(files));
      const report = joinReports(await findReports(session, pattern));
      const note = report ? '' : `\nThe command left no whole JUnit report at ${pattern}.`;
      return reportedRun(command, session.root, [{ ...execution, command, output: execution.output + note, report }]);
    },
  };
}

function operands(files: readonly string[]): string {
  return files.map((path) => quote(asOperand(path))).join(' ');
}

/** The text of each matching file, without XML of other kinds, such as a `pom.xml`. Null when too many match. */
async function findReports(session: Session, pattern: string): Promise<Map<string, string> | null> {
  const glob = posix.normalize(pattern);
  const matches = picomatch(glob, { dot: true });
  const paths = (await session.list([picomatch.scan(glob).base || '.'])).filter(
    (path) => path === glob || matches(path),
  );
  if (paths.length > MAX_REPORTS) return null;
  const reports = new Map<string, string>();
  for (const path of paths) {
    const text = await session.read(path);
    if (text === null || text === '' || JUNIT_ROOT.test(text)) reports.set(path, text ?? '');
  }
  return reports;
}

async function remove(session: Session, paths: readonly string[]): Promise<boolean> {
  if (paths.length === 0) return true;
  return session.withScratchFolder(async (folder) => {
    await session.write(`${folder}/stale`, Buffer.from(paths.join('\0')));
    return (await session.step(`xargs -0 rm -f -- <${quote(`${folder}/stale`)}`)).ok;
  });
}

/** Returns null if any report is unreadable, since it may be the one with the failure. */
function joinReports(reports: ReadonlyMap<string, string> | null): Report | null {
  const read = [...(reports?.values() ?? [])].map(readJunit);
  if (read.length === 0 || read.includes(null)) return null;
  const cases = read.flatMap((it) => it ?? []);
  return junitReport(cases.map((it) => ({ ...it, file: it.file && posix.normalize(it.file) })));
}
