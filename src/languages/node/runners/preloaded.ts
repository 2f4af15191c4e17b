// The runners that `reporters/preload.cjs` follows from inside. They share one form of report.
import { z } from 'zod';
import { hookFailure, parseJson, type Report, type ReportedTest, titleSchema } from '../../test-run.ts';
import { anyOf, namesFile } from '../arguments.ts';
import type { Runner } from './runner.ts';

const PRELOADED = {
  needsPreload: true,
  flags: () => [],
  choose: (files) => files,
  selects: namesFile,
  parse: parseRecords,
} as const satisfies Partial<Runner>;

export const jasmine: Runner = {
  ...PRELOADED,
  name: 'jasmine',
  reporter: 'jasmine.cjs',
  recognise: ([program, verb]) => (/^jasmine(?:-ts)?$/.test(program ?? '') && verb !== 'init' ? 1 : 0),
  takesValue: anyOf('--config --filter --helper --require --reporter'),
  isReplaced: anyOf('--reporter --fail-fast --stop-on-failure --parallel --color'),
  nameFlags: ['--filter=', '--filter'],
  namePattern: (titles) => `^${titles.join(' ')}$`,
  shuffle: (seed) => ['--random=true', `--seed=${seed}`],
};

export const ava: Runner = {
  ...PRELOADED,
  name: 'ava',
  reporter: 'ava.cjs',
  recognise: ([program, verb]) => (program === 'ava' && verb !== 'debug' && verb !== 'reset-cache' ? 1 : 0),
  takesValue: anyOf('--config -m --match -c --concurrency -T --timeout --node-arguments -r --require'),
  isReplaced: anyOf('-t --tap -w --watch --fail-fast -u --update-snapshots --color'),
  flags: () => ['--no-fail-fast'],
};

export const tape: Runner = {
  ...PRELOADED,
  name: 'tape',
  reporter: 'tape.cjs',
  recognise: ([program = '']) => (/^(?:(?:blue-)?tape|babel-tape-runner)$/.test(program) ? 1 : 0),
  takesValue: anyOf('-r --require -i --ignore --ignore-pattern'),
  isReplaced: () => false,
  runsAlone: () => true,
};

const file = z.string().nullable();
/** One line of what `reporters/record.cjs` writes. */
const recordSchema = z.union([
  z.object({ file, loadFailure: z.string() }),
  z.object({
    key: z.string(),
    file,
    titles: z.array(titleSchema),
    /** A test is `waiting` from its declaration to its end. */
    status: z.enum(['passed', 'failed', 'skipped', 'waiting']),
    message: z.string().default(''),
    isHook: z.boolean().default(false),
  }),
]);

/** Returns null if any line is broken, since the line that is lost may be a failure. */
function parseRecords(text: string): Report | null {
  const tests = new Map<string, ReportedTest | null>();
  const loadFailures: Report['loadFailures'] = [];
  for (const line of text.split('\n').filter((it) => it.trim())) {
    const record = parseJson(recordSchema, line);
    if (!record) return null;
    if ('loadFailure' in record) {
      loadFailures.push({ file: record.file, message: record.loadFailure });
      continue;
    }
    const { key, file, titles, status, message, isHook } = record;
    const test = status === 'waiting' ? null : { file, titles, status, message };
    tests.set(`${file}\0${key}`, isHook ? hookFailure(file, titles, message) : test);
  }
  const results = [...tests.values()];
  return { tests: results.filter((test) => test !== null), loadFailures, isPartial: results.includes(null) };
}
