import { literal } from '../../shell-line.ts';
import { parseJson, reportSchema } from '../../test-run.ts';
import { anyOf } from '../arguments.ts';
import type { Runner } from './runner.ts';

const takesValue = anyOf(`
  -c --config -r --root --dir --reporter --outputFile -t --testNamePattern --mode --environment --pool --project
  --workspace --exclude --shard --maxWorkers --minWorkers --testTimeout --hookTimeout --retry --bail
  --configLoader --tagsFilter --attachmentsDir`);
const isReplaced = anyOf('--reporter --bail -w --watch --no-watch --run --ui -u --update --changed --shard');

export const vitest: Runner = {
  name: 'vitest',
  reporter: 'vitest.mjs',
  recognise([program, verb = '']: readonly string[]): number {
    if (program !== 'vitest' || ['bench', 'related', 'typecheck', 'list'].includes(verb)) return 0;
    return ['run', 'watch', 'dev'].includes(verb) ? 2 : 1;
  },
  program: (words) => [...words, literal('run')],
  takesValue: (flag) => takesValue(flag) || (flag.includes('.') && !/\.(?:enabled|all|100|only|shuffle)$/.test(flag)),
  isReplaced: (flag) => isReplaced(flag) || /^--(?:(?:no-)?coverage|outputFile)/.test(flag),
  flags: (_reportPath, reporterPath) => ['--reporter=dot', `--reporter=${reporterPath}`, '--bail=0', '--no-coverage'],
  choose: (files) => files,
  nameFlags: ['-t', '--testNamePattern', '--test-name-pattern'],
  // Versions differ in what they put before and between the titles.
  namePattern: (titles) => `${titles.join('\\W+')}$`,
  shuffle: (seed) => ['--sequence.shuffle', `--sequence.seed=${seed}`],
  selects: ({ paths }, file) => (paths.length === 0 ? null : paths.some(({ text }) => passesFilter(file, text))),
  allowNoTests: '--passWithNoTests',
  exclude: (files, others) =>
    others
      .filter((other) => files.some((file) => passesFilter(other, file)))
      .map((other) => `--exclude=${other.replace(/[\\*?[\]{}()!+@|]/g, '\\$&')}`),
  parse: (text) => parseJson(reportSchema, text),
};

/** vitest runs every test file whose path contains an operand. */
function passesFilter(file: string, filter: string): boolean {
  return file.toLowerCase().includes(filter.replace(/^\.(?:\/|$)/, '').toLowerCase());
}
