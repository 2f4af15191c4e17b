// For a test script that shows no runner: one that is too intricate to take apart, or that leaves it to a program.
import type { TestRun } from '../../core/task/test-run.ts';
import type { Suite } from '../language.ts';
import { portable } from '../output.ts';
import type { Session } from '../session.ts';
import { type CommandRun, exitCodeRun, type Report, reportedRun } from '../test-run.ts';
import { DEPENDENCY_KEYS, type Manifest, reachableScripts, type Scripts } from './manifest.ts';
import { planSteps } from './plan.ts';
import { joinReports, saving } from './run-calls.ts';
import { jest } from './runners/jest.ts';
import { mocha } from './runners/mocha.ts';
import { nodeTest } from './runners/node-test.ts';
import { ava, jasmine, tape } from './runners/preloaded.ts';
import { parseTap } from './runners/tap.ts';
import { vitest } from './runners/vitest.ts';
import { counterpart } from './suite.ts';
import { runWatched } from './watch.ts';

const WATCHED_RUNNERS = [jest, mocha, vitest, jasmine, ava, tape, nodeTest];
/** The packages that are or that bring a watched runner, and those that print TAP. */
const RUNNER_PACKAGE =
  /^(?:jest(?:-cli)?|mocha|vitest|jasmine|ava|tape?|tape-\w+|blue-tape|(?:gulp|grunt)-(?:mocha|jasmine)(?:-test|-cli)?|egg-bin|qunit|zora|brittle|(?:react|kcd)-scripts|@vue\/cli-plugin-unit-jest)$/;
const IN_BROWSER = /\bkarma\b|\bng test\b/;

export function mayHideRunner(command: string, scripts: Scripts, manifests: readonly Manifest[]): boolean {
  const onlyLints = planSteps(command, scripts)?.length === 0;
  const text = [command, ...reachableScripts([command], scripts).map((name) => scripts.get(name))].join('\n');
  const packages = manifests.flatMap((manifest) => DEPENDENCY_KEYS.flatMap((key) => [...manifest[key].keys()]));
  if (onlyLints || IN_BROWSER.test(text)) return false;
  return /\bnode .{0,200}--test(?!\S)/.test(text) || packages.some((it) => RUNNER_PACKAGE.test(it));
}

/**
 * Always runs the whole line, and keeps the results of the chosen files. If the line starts no known runner and prints
 * no TAP, the run has only its exit code.
 */
export function watchedSuite(command: string, line: string, testFiles: readonly string[]): Suite {
  return {
    level: 'test',
    commandFor: () => command,
    run: (session: Session, files: readonly string[]): Promise<TestRun> =>
      session.withScratchFolder(async (folder) => {
        const printed = `${folder}/printed`;
        const { reports, ...execution } = await runWatched(session, saving(line, printed), WATCHED_RUNNERS);
        const report = reports.length > 0 ? joinReports(reports) : parseTap((await session.read(printed)) ?? '');
        if (reports.length === 0 && !report) return exitCodeRun(command, execution);
        const run = { ...execution, command, report };
        const isChosen = (path: string): boolean => {
          const file = portable(path, session.root);
          // A path that the repository does not have may be the built form of a chosen file.
          return files.includes(file) || (!testFiles.includes(file) && counterpart(file, files) !== null);
        };
        return reportedRun(command, session.root, [files.length > 0 && report ? narrowed(run, report, isChosen) : run]);
      }),
  };
}

/** Failures in other files explain the exit code, and are no verdict on the chosen ones. */
function narrowed(run: CommandRun, report: Report, isChosen: (path: string) => boolean): CommandRun {
  const isKept = ({ file }: { file: string | null }): boolean => file === null || isChosen(file);
  const failures = [...report.loadFailures, ...report.tests.filter(({ status }) => status === 'failed')];
  const isOthersFault = run.exitCode !== null && failures.length > 0 && !failures.some(isKept);
  return {
    ...run,
    exitCode: isOthersFault ? 0 : run.exitCode,
    report: { ...report, tests: report.tests.filter(isKept), loadFailures: report.loadFailures.filter(isKept) },
  };
}
