import { posix } from 'node:path';
import { parseJson, reportSchema } from '../../test-run.ts';
import { anyOf, isUnder, matchesPath } from '../arguments.ts';
import type { Arguments, Runner } from './runner.ts';

export const mocha: Runner = {
  name: 'mocha',
  reporter: 'mocha.cjs',
  recognise: ([program]) => (program === 'mocha' || program === '_mocha' ? 1 : 0),
  // `--report` is istanbul's, which takes its own flags from anywhere before `--`.
  takesValue: anyOf(`
    -r --require -R --reporter -O --reporter-option --reporter-options -u --ui -t --timeout --timeouts -s --slow
    -g --grep -f --fgrep -j --jobs -n --node-option --retries --compilers --opts --config --package --extension --file
    --ignore --exclude --global --globals --watch-extensions --watch-files --watch-ignore --loader --import
    --experimental-loader --conditions --report`),
  isReplaced: anyOf(`
    -R --reporter -O --reporter-option --reporter-options -b --bail -w --watch --watch-files --watch-ignore
    -p --parallel -j --jobs -c --color --colors -G --growl --spec --report`),
  flags: (_reportPath, reporterPath) => ['--reporter', reporterPath],
  choose: (files) => files,
  nameFlags: ['-g', '--grep', '-f', '--fgrep', '-i', '--invert'],
  namePattern: (titles) => `^${titles.join(' ')}$`,
  selects,
  parse: (text) => parseJson(reportSchema, text),
};

/** Returns null when unsure, since mocha's configuration may name the files or turn on recursive search. */
function selects({ command, paths }: Arguments, file: string): boolean | null {
  const operands = paths.length > 0 ? paths.map(({ text }) => text) : ['test'];
  const isBelow = operands.some((folder) => isUnder(folder, file));
  const names = [file, file.replace(/\.\w+$/, ''), posix.dirname(file)];
  if (operands.some((operand) => names.some((name) => matchesPath(operand, name)))) return true;
  if (isBelow && command.some(({ text }) => text === '--recursive')) return true;
  return isBelow || paths.length === 0 ? null : false;
}
