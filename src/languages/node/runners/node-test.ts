import { posix } from 'node:path';
import type { Session } from '../../session.ts';
import { literal, type Word } from '../../shell-line.ts';
import { anyOf, isUnder, matchesPath, splitArguments } from '../arguments.ts';
import { parseNodeTestEvents } from './node-test-events.ts';
import type { Operands, Runner } from './runner.ts';

const takesValue = anyOf(`
  -r --require --import --loader --experimental-loader -C --conditions --env-file --env-file-if-exists --disable-warning
  --tsconfig --test-reporter --test-reporter-destination --test-name-pattern --test-skip-pattern --test-concurrency
  --test-timeout --test-shard --test-isolation --experimental-test-isolation --test-global-setup
  --test-coverage-include --test-coverage-exclude --watch-path`);

export const nodeTest: Runner = {
  name: 'node:test',
  reporter: 'node-test.mjs',
  recognise([program, ...rest]: readonly string[]): number {
    const words = rest.map(literal);
    const [operand] = splitArguments(words, takesValue).operands;
    const nodeOptions = operand ? rest.slice(0, words.indexOf(operand)) : rest;
    return (program === 'node' || program === 'tsx') && nodeOptions.includes('--test') ? 1 : 0;
  },
  takesValue,
  isReplaced: (flag) =>
    /^--(?:test-(?:reporter|coverage|shard|update-snapshots)|experimental-test-coverage|watch)/.test(flag),
  flags: (reportPath, reporterPath) => [
    '--test-reporter=spec',
    '--test-reporter-destination=stdout',
    `--test-reporter=${reporterPath}`,
    `--test-reporter-destination=${reportPath}`,
  ],
  choose: (files) => files,
  selects: ({ paths }, file) =>
    paths.length === 0
      ? isFoundByNode(file.replace(/ts$/, 'js'))
      : paths.some(({ text }) => matchesPath(text, file) || (isUnder(text, file) && isFoundByNode(file))),
  // From Node 21 every operand is a glob, and Node 20 cannot read an escaped one. A leading dash fails even after `./`.
  runsAlone: (file) => /^-|[*?[{\\]|[+@!]\(/.test(file),
  expand: expandFolders,
  parse: parseNodeTestEvents,
};

/** Node 20 searches a folder for tests, and later versions try to run it. This searches as Node 20 does. */
async function expandFolders(session: Session, paths: readonly Word[]): Promise<Operands> {
  const operands: Operands = { files: [], paths: [] };
  for (const path of paths) {
    const found = /\.[cm]?[jt]sx?$/.test(path.text) ? [] : (await session.list([path.text])).filter(isFoundByNode);
    if (found.length > 0) operands.files.push(...found);
    else operands.paths.push(path);
  }
  return operands;
}

function isFoundByNode(path: string): boolean {
  const { dir, name, ext } = posix.parse(path);
  return /^\.[cm]?js$/.test(ext) && (dir.split('/').includes('test') || /^test(?:$|-)|[._-]test$/.test(name));
}
