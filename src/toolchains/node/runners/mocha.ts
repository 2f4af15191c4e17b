import { parseJson, reportSchema } from '../../report.ts';
import { anyOf } from '../arguments.ts';
import type { Runner } from './runner.ts';

export const mocha: Runner = {
  name: 'mocha',
  reporter: 'mocha.cjs',
  recognise: ([program]) => (program === 'mocha' || program === '_mocha' ? 1 : 0),
  takesValue: anyOf(`
    -r --require -R --reporter -O --reporter-option --reporter-options -u --ui -t --timeout --timeouts -s --slow
    -g --grep -f --fgrep -j --jobs -n --node-option --retries --compilers --opts --config --package --extension --file
    --ignore --exclude --global --globals --watch-extensions --watch-files --watch-ignore --loader --import
    --experimental-loader --conditions`),
  isReplaced: anyOf(`
    -R --reporter -O --reporter-option --reporter-options -b --bail -w --watch --watch-files --watch-ignore
    -p --parallel -j --jobs -c --color --colors -G --growl --spec`),
  flags: (_reportPath, reporterPath) => ['--reporter', reporterPath],
  choose: (files) => files,
  parse: (text) => parseJson(reportSchema, text),
};
