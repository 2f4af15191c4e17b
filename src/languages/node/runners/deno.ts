import { posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { readJunit } from '../../junit.ts';
import type { Report } from '../../test-run.ts';
import { anyOf, namesFile } from '../arguments.ts';
import type { Runner } from './runner.ts';

const UNCAUGHT = /^(\S.{0,1000}) \(uncaught error\)\n(error: [\s\S]{0,4000}?)\nThis error was not caught/gm;

export const denoTest: Runner = {
  name: 'deno test',
  reporter: null,
  prints: 'details',
  recognise: ([program, verb]) => (program === 'deno' && verb === 'test' ? 2 : 0),
  takesValue: anyOf('-c --config --filter --import-map --reporter --junit-path --seed --location --ext --preload'),
  isReplaced: anyOf('--reporter --junit-path --fail-fast --watch --coverage --clean --check --no-check'),
  // One type error would keep every test from running, so types are checked as the build.
  flags: (reportPath) => ['--no-check', `--junit-path=${reportPath}`],
  choose: (files) => files,
  shuffle: (seed) => [`--shuffle=${seed}`],
  selects: namesFile,
  // A module that is missing or does not parse ends the whole run, with no report.
  runsAlone: () => true,
  parse: parseDenoReport,
};

/** Deno's JUnit report leaves out the files that threw while they loaded, so those come from its output. */
function parseDenoReport(xml: string, output = ''): Report | null {
  const cases = readJunit(xml);
  if (!cases) return null;
  const uncaught = [...stripVTControlCharacters(output).matchAll(UNCAUGHT)];
  return {
    tests: cases.map(({ suites: [file = ''], name, status, message }) => ({
      file: posix.normalize(file),
      titles: name.split(' > '),
      status,
      message,
    })),
    loadFailures: uncaught.map(([, file = '', message = '']) => ({ file: posix.normalize(file), message })),
  };
}
