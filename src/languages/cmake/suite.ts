import { posix } from 'node:path';
import { z } from 'zod';
import type { TestRun } from '../../core/task/test-run.ts';
import { type JunitCase, readJunit } from '../junit.ts';
import type { Suite } from '../language.ts';
import { escapePattern, namesOf } from '../selection.ts';
import type { Session } from '../session.ts';
import { asOperand, quote } from '../shell-line.ts';
import { type CommandRun, parseJson, type ReportedTest, reportedRun } from '../test-run.ts';
import { BUILD, build, configureCommand, type Program, printedBy } from './build.ts';
import { naming } from './naming.ts';
import { macroTitle } from './probes.ts';

const CTEST = `ctest --test-dir ${BUILD} --output-on-failure`;
/** What GoogleTest and Unity print for a case that passes. It would crowd out the one that fails. */
const PASSING_LINE = /^\[ (?:RUN {5}| {6}OK) \].*\n|^.*:PASS\r?\n/gm;
const FAILED_ASSERTION =
  /: Failure$|: FAILED:|:FAIL\b|Assertion .{1,500} failed|: ERROR: (?:CHECK|REQUIRE)|error: in "/m;
/** CTest also lists a test as skipped when it could not start it. */
const SKIPPED_ON_PURPOSE = /^(?:SKIP_|Disabled|$)/;

const listingSchema = z.object({
  tests: z.array(z.object({ name: z.string(), command: z.array(z.string()).default([]) })),
});

interface ListedTest {
  readonly name: string;
  /** CTest counts from 1. */
  readonly number: number;
  /** The test files that its program is compiled from. */
  readonly sources: readonly string[];
}

/** One result for each test that CTest knows, which may be a single case or a whole program. */
export function ctestSuite(options: readonly string[]): Suite {
  const commandFor: Suite['commandFor'] = (_files, tests = []) => {
    const names = namesOf(tests, ({ titles }) => escapePattern(titles.join(' > ')));
    const filter = names.length > 0 ? ` -R ${quote(`^(${names.join('|')})$`)}` : '';
    return `${configureCommand(options)} && cmake --build ${BUILD} && ${CTEST}${filter}`;
  };
  return {
    level: 'test',
    commandFor,
    async run(session: Session, files: readonly string[]): Promise<TestRun> {
      const command = commandFor(files);
      const { programs, failures, ...built } = await build(session, options);
      const runs: CommandRun[] = [{ ...built, command, report: { tests: [], loadFailures: failures } }];
      if (programs === null || built.exitCode === null) return reportedRun(command, session.root, runs);
      const listed = await listTests(session, programs);
      runs.push(await runTests(session, choose(listed, files), failures.length > 0));
      // The file is a guess that may change as files are added, so it is no part of a test's id.
      const run = reportedRun(command, session.root, runs);
      const fileOf = await locate(session, listed);
      return { ...run, tests: run.tests.map((test) => ({ ...test, file: fileOf.get(test.name) ?? null })) };
    },
  };
}

async function listTests(session: Session, programs: readonly Program[]): Promise<ListedTest[]> {
  const { text } = await printedBy(session, `cd ${BUILD} && ctest --show-only=json-v1 2>/dev/null`);
  const byPath = new Map(programs.map(({ path, sources }) => [path, sources.filter(naming.isRunnableTest)]));
  return (parseJson(listingSchema, text)?.tests ?? []).map(({ name, command }, index) => ({
    name,
    number: index + 1,
    sources: command.flatMap((word) => byPath.get(posix.normalize(word.replace(/^\w+=/, ''))) ?? []),
  }));
}

/** Returns none, which means all, unless each of the files is compiled into some test. */
function choose(listed: readonly ListedTest[], files: readonly string[]): ListedTest[] {
  const chosen = listed.filter(({ sources }) => sources.some((path) => files.includes(path)));
  const isComplete = files.every((path) => chosen.some(({ sources }) => sources.includes(path)));
  return isComplete && chosen.length < listed.length ? chosen : [];
}

function runTests(session: Session, chosen: readonly ListedTest[], hasBuildFailed: boolean): Promise<CommandRun> {
  return session.withScratchFolder(async (folder) => {
    const [numbers, junit] = [`${folder}/numbers`, `${folder}/junit.xml`];
    await session.write(numbers, Buffer.from(`0,0,0,${chosen.map(({ number }) => number).join()}\n`));
    const filter = chosen.length > 0 ? ` -I ${quote(numbers)}` : '';
    const execution = await session.execute(`${CTEST} --output-junit ${quote(junit)}${filter}`);
    const cases = readJunit((await session.read(junit)) ?? '');
    // The build's failure stands for the tests whose programs it did not make.
    const started = cases?.filter(({ message }) => !(hasBuildFailed && message === 'Unable to find executable'));
    const tests = started?.map((it) => resultOf(it, execution.output));
    const isExplained = execution.exitCode !== null && started?.length !== cases?.length;
    const exitCode = isExplained && !tests?.some(({ status }) => status === 'failed') ? 0 : execution.exitCode;
    return { ...execution, exitCode, command: CTEST, report: tests ? { tests, loadFailures: [] } : null };
  });
}

function resultOf({ name, status, message, output }: JunitCase, printed: string): ReportedTest {
  const test = { file: null, titles: [name], message: `${output.replace(PASSING_LINE, '')}\n${message}` };
  if (status === 'skipped' && !SKIPPED_ON_PURPOSE.test(message))
    return { ...test, status: 'failed', type: 'environment' };
  // Older releases name a time-out only in the summary that they print.
  const hasTimedOut = message === 'Timeout' || printed.includes(` - ${name} (Timeout)`);
  if (hasTimedOut) return { ...test, status, type: 'timeout' };
  return { ...test, status, type: FAILED_ASSERTION.test(output) ? 'assertion' : undefined };
}

/** A test's file is its program's only test file, or else the one that declares its title or bears its name. */
async function locate(session: Session, listed: readonly ListedTest[]): Promise<Map<string, string | undefined>> {
  const shared = [...new Set(listed.flatMap(({ sources }) => (sources.length > 1 ? sources : [])))];
  const search = `grep -sHE '^[[:space:]]*([A-Z_]*TEST|SCENARIO)' ${shared.map((it) => quote(asOperand(it))).join(' ')}`;
  const lines = shared.length > 0 ? (await printedBy(session, search)).text.split('\n') : [];
  const declared = new Map(
    lines.map((line) => {
      const [, path = '', heading = ''] = /^([^:]*):(.*\))/.exec(line) ?? [];
      return [macroTitle(heading), path];
    }),
  );
  const bare = (text: string): string => text.toLowerCase().replaceAll(/tests?|[^a-z\d]/g, '');
  const fileOf = ({ name, sources }: ListedTest): string | undefined => {
    if (sources.length === 1) return sources[0];
    // GoogleTest writes a case with parameters as `Prefix/Suite.Name/0`.
    const paths = [name, ...name.split('/')].map((title) => declared.get(title));
    return (
      sources.find((path) => paths.includes(path)) ??
      sources.find((path) => bare(posix.parse(path).name) === bare(name))
    );
  };
  return new Map(listed.map((test) => [test.name, fileOf(test)]));
}
