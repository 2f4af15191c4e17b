import { stripVTControlCharacters } from 'node:util';
import { readJunit } from '../../junit.ts';
import type { Report, ReportedTest } from '../../test-run.ts';
import { anyOf } from '../arguments.ts';
import type { Runner } from './runner.ts';

const FILE_HEADING = /^(?:::group::)?(\S.{0,1000}\.[cm]?[jt]sx?):$/m;
const OUTCOME = /^((?:\((?:pass|fail|skip|todo)\)|[✓✗»✎]) .*)$/m;
const FAILED = /^(?:\(fail\)|✗) (.*?)(?: \[[\d.]{1,20}m?s\])?$/;
const UNHANDLED = /^# Unhandled error between tests\n-+\n([\s\S]{0,20000}?)\n-{20,}$/gm;

export const bunTest: Runner = {
  name: 'bun:test',
  reporter: null,
  prints: 'details',
  recognise: ([program, verb]) => (program === 'bun' && verb === 'test' ? 2 : 0),
  takesValue: anyOf(`
    -t --test-name-pattern -r --preload --timeout --rerun-each --reporter --reporter-outfile --coverage-reporter
    --coverage-dir --env-file --conditions --tsconfig-override -d --define --path-ignore-patterns`),
  isReplaced: (flag) =>
    /^(?:-u|--(?:reporter.*|coverage.*|bail|watch|hot|update-snapshots|dots|only-failures))$/.test(flag),
  flags: (reportPath) => ['--reporter=junit', `--reporter-outfile=${reportPath}`],
  // bun takes any other operand as a part of a path.
  choose: (files) => files.map((file) => (file.startsWith('./') ? file : `./${file}`)),
  nameFlags: ['-t', '--test-name-pattern'],
  namePattern: (titles) => `${titles.join(' ')}$`,
  shuffle: (seed) => ['--randomize', `--seed=${seed}`],
  selects: ({ paths }, file) => (paths.length === 0 ? null : paths.some(({ text }) => `./${file}`.includes(text))),
  parse: parseBunReport,
};

/** bun's JUnit report has no messages and leaves out the files that did not load, so both come from its output. */
function parseBunReport(xml: string, output = ''): Report | null {
  const { messages, errors } = readOutput(output);
  const cases = readJunit(xml);
  if (!cases && (xml !== '' || errors.length === 0)) return null;
  const tests = (cases ?? []).map(({ suites, name, file, status, message }): ReportedTest => {
    const titles = [...suites.slice(1), name];
    const printed = status === 'failed' ? messages.get(`${file} > ${titles.join(' > ')}`)?.shift() : '';
    return { file, titles, status, message: printed || message };
  });
  return { tests, loadFailures: errors };
}

/** bun prints an error before the line of the test that it failed, or between two rules if it failed none. */
function readOutput(output: string): { messages: Map<string, string[]>; errors: Report['loadFailures'] } {
  const messages = new Map<string, string[]>();
  const errors: Report['loadFailures'] = [];
  const text = stripVTControlCharacters(output).replace(/^error: /gm, 'Error: ');
  for (const [file, section] of pairsIn(text.split(FILE_HEADING).slice(1))) {
    errors.push(...[...section.matchAll(UNHANDLED)].map(([, message = '']) => ({ file, message })));
    for (const [message, outcome] of pairsIn(section.split(OUTCOME))) {
      const [, name] = FAILED.exec(outcome) ?? [];
      if (name) messages.set(`${file} > ${name}`, [...(messages.get(`${file} > ${name}`) ?? []), message.trim()]);
    }
  }
  return { messages, errors };
}

function pairsIn(parts: readonly string[]): [string, string][] {
  return parts.flatMap((part, index) => (index % 2 === 0 ? [[part, parts[index + 1] ?? '']] : []));
}
