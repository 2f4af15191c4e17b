import { z } from 'zod';
import { hookFailure, parseJson, type Report, type ReportedTest, titleSchema } from '../../test-run.ts';
import { anyOf, splitArguments } from '../arguments.ts';
import { textsMatching } from '../expressions.ts';
import type { Arguments, Runner } from './runner.ts';

const fileSchema = z.object({
  name: z.string(),
  status: z.string(),
  message: z.string().catch(''),
  assertionResults: z.array(
    z.object({
      ancestorTitles: z.array(titleSchema).default([]),
      title: titleSchema,
      status: z.string(),
      /** From jest 30: set for `test.failing`, which jest calls passed when its body fails. */
      failing: z.boolean().catch(false),
      failureMessages: z.array(z.coerce.string()).nullish(),
    }),
  ),
});
type FileResult = z.infer<typeof fileSchema>;
const jestSchema = z.object({
  testResults: z.array(fileSchema),
  numTotalTestSuites: z.number().default(0),
  wasInterrupted: z.boolean().default(false),
});

export const jest: Runner = {
  name: 'jest',
  reporter: null,
  recognise([program = '', verb]: readonly string[]): number {
    if (program === 'jest') return 1;
    return ['react-scripts', 'react-app-rewired', 'craco', 'tsdx'].includes(program) && verb === 'test' ? 2 : 0;
  },
  takesValue: anyOf(`
    -c --config -t --testNamePattern -w --maxWorkers --env --testEnvironment --testEnvironmentOptions --rootDir --roots
    --projects --selectProjects --ignoreProjects --preset --reporters --outputFile --testMatch --testRegex --testRunner
    --testPathPattern --testPathPatterns --testPathIgnorePatterns --testSequencer --setupFiles --setupFilesAfterEnv
    --globalSetup --globalTeardown --globals --transform --transformIgnorePatterns --moduleNameMapper --modulePaths
    --modulePathIgnorePatterns --resolver --runner --cacheDirectory --workerIdleMemoryLimit --shard --changedSince
    --coverageDirectory --coverageReporters --coverageThreshold --coverageProvider --collectCoverageFrom`),
  isReplaced: anyOf(`
    --reporters --json --outputFile -b --bail --watch --watchAll --ci --no-ci -u --updateSnapshot --coverage
    --no-coverage --collectCoverage --coverageThreshold -o --onlyChanged --changedSince --lastCommit --shard --colors
    -f --onlyFailures`),
  // End with a flag that takes no value, or a flag that takes a list would swallow the paths.
  flags: (reportPath) => [
    '--reporters=default',
    '--bail=0',
    '--watchAll=false',
    '--coverage=false',
    `--outputFile=${reportPath}`,
    '--ci',
    '--json',
  ],
  choose: (files) => ['--runTestsByPath', ...files],
  nameFlags: ['-t', '--testNamePattern', '--test-name-pattern'],
  namePattern: (titles) => `^${titles.join(' ')}$`,
  shuffle: (seed) => ['--randomize', `--seed=${seed}`],
  selects,
  allowNoTests: '--passWithNoTests',
  parse: parseJestReport,
};

/** jest reads its operands as regular expressions, and runs every test if one is invalid. */
function selects({ command, paths }: Arguments, file: string): boolean | null {
  const flagged = splitArguments(command, jest.takesValue)
    .options.filter(({ flag }) => /^--testPathPatterns?$/.test(flag))
    .map(({ flag, words: [first, value] }) => value?.text ?? first?.text.slice(flag.length + 1) ?? '');
  const patterns = [...paths.map(({ text }) => text), ...flagged].map((it) => it.replace(/^\.\//, '/'));
  if (patterns.length === 0) return null;
  const matches = textsMatching(patterns.join('|'), [file, `/${file}`], 'i');
  return matches && matches.length > 0;
}

function parseJestReport(text: string): Report | null {
  const report = parseJson(jestSchema, text);
  if (!report) return null;
  const files = report.testResults.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  return {
    isPartial: report.wasInterrupted || files.length < report.numTotalTestSuites,
    tests: files.filter(isLoaded).flatMap(testsIn),
    loadFailures: files.filter((file) => !isLoaded(file)).map(({ name, message }) => ({ file: name, message })),
  };
}

/** Before jest 27, a `describe` that throws is reported as a test with this title. */
function isLoaded({ status, assertionResults }: FileResult): boolean {
  const threw = assertionResults.some(({ title }) => title === 'encountered a declaration exception');
  return status !== 'failed' || (assertionResults.length > 0 && !threw);
}

function testsIn({ name: file, status, message, assertionResults }: FileResult): ReportedTest[] {
  const tests = assertionResults.map(
    (test): ReportedTest => ({
      file,
      titles: [...test.ancestorTitles, test.title],
      status: test.status === 'failed' || (test.status === 'passed' && !test.failing) ? test.status : 'skipped',
      message: test.failureMessages?.join('\n') ?? '',
    }),
  );
  // jest blames a failed `afterAll` on the file, and on none of its tests.
  const at = message.indexOf('Test suite failed to run');
  const failedOutsideTests = at !== -1 || tests.every((test) => test.status !== 'failed');
  if (status !== 'failed' || !failedOutsideTests) return tests;
  return [...tests, hookFailure(file, [], message.slice(Math.max(at, 0)))];
}
