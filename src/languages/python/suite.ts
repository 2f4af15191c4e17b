import type { TestRun } from '../../core/task/test-run.ts';
import type { Suite } from '../language.ts';
import { readScripts } from '../scripts.ts';
import type { NamedTest } from '../selection.ts';
import type { Session } from '../session.ts';
import { asOperand, lineOf, literal, quote } from '../shell-line.ts';
import { parseJson, type Report, reportedRun, reportSchema } from '../test-run.ts';
import { argumentsFor } from './arguments.ts';
import type { Invocation } from './invocation.ts';
import { PYTHON } from './pip.ts';

const REPORTERS = [
  'launch.py',
  'redgreen_report.py',
  'redgreen_values.py',
  'redgreen_pytest.py',
  'redgreen_unittest.py',
];

/** pytest and unittest both exit with this when they find no tests. A script may instead exit with its count of failures. */
const FOUND_NO_TESTS = 5;

/** `paths` are the files of the tree. */
export function pythonSuite(invocation: Invocation, paths: ReadonlySet<string>): Suite {
  const { runner, program, folder: start, variables, pythonOptions, launcher, args } = invocation;
  const shuffle = (seed?: number): string[] => (runner === 'django' && seed !== undefined ? [`--shuffle=${seed}`] : []);
  const lineFor = (files: readonly string[], tests: readonly NamedTest[]): string =>
    lineOf([
      ...variables,
      ...launcher,
      ...argumentsFor(
        invocation,
        files,
        paths,
        tests.filter(({ file }) => files.includes(file)),
      ),
    ]);
  const commandFor = (files: readonly string[], tests: readonly NamedTest[] = [], seed?: number): string => {
    const isOneByOne = runner === 'unittest' && args[0]?.text === 'discover' && files.length > 0;
    const lines = isOneByOne
      ? new Set(files.map((file) => lineFor([file], tests)))
      : [[lineFor(files, tests), ...shuffle(seed)].join(' ')];
    return [...(start === '.' ? [] : [`cd ${quote(asOperand(start))}`]), ...lines].join(' && ');
  };
  return {
    level: 'test',
    commandFor,
    async run(session, files, tests = [], seed?): Promise<TestRun> {
      const reporters = await readScripts(new URL('reporters/', import.meta.url), REPORTERS);
      const inputs = { ...reporters, 'files.json': JSON.stringify(files) };
      return session.withScratchFolder(async (folder): Promise<TestRun> => {
        // To choose whole files, unittest's discovery is filtered, so that imports work as in a full run.
        const takesChoice = runner === 'pytest' || (tests.length > 0 && files.length === 1);
        const words = [
          ...(takesChoice ? argumentsFor(invocation, files, paths, tests) : args),
          ...shuffle(seed).map(literal),
        ];
        const launch = [literal('python'), ...pythonOptions, ...[`${folder}/launch.py`, start, program].map(literal)];
        const execution = await session.execute(lineOf([...variables, ...launch, ...words]));
        const report = parseJson(reportSchema, (await session.read(`${folder}/report.json`)) ?? '');
        const isClean = report?.tests.every(({ status }) => status !== 'failed') && report.loadFailures.length === 0;
        const exitCode = isClean && execution.exitCode === FOUND_NO_TESTS ? 0 : execution.exitCode;
        return reportedRun(commandFor(files), session.root, [
          { ...execution, exitCode, command: commandFor(files), report: report ?? earlyFailure(execution.output) },
        ]);
      }, inputs);
    },
  };
}

/** pytest loads the first `conftest.py` before any reporter, and calls whatever goes wrong there an ImportError. */
function earlyFailure(output: string): Report | null {
  const file = /^ImportError while loading conftest '(.{1,1000})'\.$/m.exec(output)?.[1];
  if (!file) return null;
  const type = /^E {1,9}(?:Syntax|Indentation|Tab)Error\b/m.test(output) ? 'syntax' : 'import';
  return { tests: [], loadFailures: [{ file, type, message: output }] };
}

/** Puts a `python` in front of the real one, which tells the reporters where to log the values at each failure. */
export async function installRecorder(session: Session, folder: string, log: string): Promise<void> {
  const script = `#!/bin/sh\nREDGREEN_THROWS=${quote(log)} exec ${quote(`${session.root}/${PYTHON}`)} "$@"\n`;
  await session.write(`${folder}/python`, Buffer.from(script));
  await session.execute(`chmod +x ${quote(`${folder}/python`)}`);
}
