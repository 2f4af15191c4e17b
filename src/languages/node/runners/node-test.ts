import { posix } from 'node:path';
import { z } from 'zod';
import type { Session } from '../../session.ts';
import { literal, type Word } from '../../shell-line.ts';
import { hookFailure, parseJson, type Report, type ReportedTest } from '../../test-run.ts';
import { anyOf, isUnder, matchesPath, namesFile, splitArguments } from '../arguments.ts';
import type { Operands, Runner } from './runner.ts';

const takesValue = anyOf(`
  -r --require --import --loader --experimental-loader -C --conditions --env-file --env-file-if-exists --disable-warning
  --tsconfig --test-reporter --test-reporter-destination --test-name-pattern --test-skip-pattern --test-concurrency
  --test-timeout --test-shard --test-isolation --experimental-test-isolation --test-global-setup
  --test-coverage-include --test-coverage-exclude --test-rerun-failures --watch-path --experimental-config-file`);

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
    /^--(?:test-(?:reporter|coverage|shard|update-snapshots|rerun-failures)|experimental-test-coverage|watch)/.test(
      flag,
    ),
  flags: (reportPath, reporterPath) => [
    '--test-reporter=spec',
    '--test-reporter-destination=stdout',
    `--test-reporter=${reporterPath}`,
    `--test-reporter-destination=${reportPath}`,
  ],
  choose: (files) => files,
  nameFlags: ['--test-name-pattern'],
  // Node 20 matches a test's own title, and never its groups' with it.
  namePattern: (titles) => `^${titles.at(-1)}$`,
  shuffle: (seed) => ['--test-randomize', `--test-random-seed=${seed}`],
  selects: ({ paths }, file) =>
    paths.length === 0
      ? isFoundByNode(file.replace(/ts$/, 'js'))
      : paths.some(({ text }) => matchesPath(text, file) || (isUnder(text, file) && isFoundByNode(file))),
  // Run a path alone if it looks like a glob, which Node 21+ expands and Node 20 cannot escape, or if it starts with a
  // dash, which fails even after `./`.
  runsAlone: (file) => /^-|[*?[{\\]|[+@!]\(/.test(file),
  expand: expandFolders,
  parse: parseNodeTestEvents,
};

/** borp compiles the tests if need be, and runs them with node:test. */
export const borp: Runner = {
  name: 'borp',
  reporter: nodeTest.reporter,
  recognise: ([program]) => (program === 'borp' ? 1 : 0),
  takesValue: anyOf('-p --pattern -c --concurrency -t --timeout -X --coverage-exclude -i --ignore -r --reporter'),
  isReplaced: (flag) =>
    /^(?:-[rwCX]|--(?:reporter|watch|lines|branches|functions|statements)|--.*coverage.*)$/.test(flag),
  flags: (reportPath, reporterPath) => ['--reporter=spec', `--reporter=${reporterPath}:${reportPath}`],
  choose: (files) => files,
  selects: namesFile,
  parse: parseNodeTestEvents,
};

/** One line of what `reporters/node-test.mjs` writes. */
const eventSchema = z.object({
  name: z.string(),
  nesting: z.int().min(0),
  file: z.string().nullable(),
  /** `file` is the stand-in that node:test reports for a file with no tests, or one whose process failed. */
  kind: z.enum(['test', 'suite', 'file']),
  status: z.enum(['passed', 'failed', 'skipped']),
  /** node:test's own `failureType`. */
  cause: z.string().default(''),
  message: z.string().default(''),
});
/** Written when a test or a group begins. */
const startSchema = z.object({ started: z.string().nullable() });
const lineSchema = z.union([startSchema, eventSchema]);
type Event = z.infer<typeof eventSchema>;

interface EventNode extends Event {
  readonly children: readonly EventNode[];
}

const MAX_NESTING = 100;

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

/** Returns null if any line is broken, since the line that is lost may be a failure. */
function parseNodeTestEvents(text: string): Report | null {
  const finished: EventNode[] = [];
  const openTestsByFile = new Map<string | null, number>();
  const count = (file: string | null, change: number): unknown =>
    openTestsByFile.set(file, (openTestsByFile.get(file) ?? 0) + change);
  for (const line of text.split('\n').filter((it) => it.trim())) {
    const event = parseJson(lineSchema, line);
    if (!event) return null;
    if ('started' in event) {
      count(event.started, 1);
      continue;
    }
    if (event.nesting > MAX_NESTING) return null;
    if (event.kind !== 'file') count(event.file, -1);
    // A group ends after its members, so they are the deeper ones just before it.
    const start = finished.findLastIndex((node) => node.nesting <= event.nesting) + 1;
    finished.push({ ...event, children: finished.splice(start) });
  }
  const report: Report = { tests: [], loadFailures: [] };
  for (const node of finished) collect(node, [], null, report);
  // A test that began and never ended has ended its process, and with it the rest of its file.
  const isPartial = [...openTestsByFile].some(
    ([file, open]) => open > 0 && !report.loadFailures.some((it) => it.file === file),
  );
  return { ...report, isPartial };
}

/** `inherited` is the failure of the nearest enclosing group, which is the reason why a member was cancelled. */
function collect(node: EventNode, groups: readonly string[], inherited: string | null, report: Report): void {
  const { file, kind, status, cause } = node;
  const ownFailure =
    status === 'failed' && !['subtestsFailed', 'cancelledByParent'].includes(cause) ? node.message : null;
  if (kind === 'file' || (kind === 'suite' && cause === 'testCodeFailure')) {
    if (cause === 'hookFailed') report.tests.push(hookFailure(file, [], node.message));
    else if (status === 'failed') report.loadFailures.push({ file, message: node.message });
    return;
  }

  const titles = [...groups, node.name];
  const start = report.tests.length;
  for (const child of node.children) collect(child, titles, ownFailure ?? inherited, report);
  const failedMembers = report.tests.slice(start).filter((test) => test.status === 'failed');

  if (kind === 'test') {
    const message = ownFailure ?? failedMembers[0]?.message ?? inherited ?? node.message;
    selectBy(titles, report.tests.slice(start));
    report.tests.push({ file, titles, status, message });
  } else if (ownFailure !== null && !failedMembers.some((test) => test.message === ownFailure)) {
    report.tests.push(hookFailure(file, titles, ownFailure));
  }
}

/** A subtest is declared only when the test around it runs. */
function selectBy(titles: string[], subtests: readonly ReportedTest[]): void {
  for (const subtest of subtests) subtest.selector = titles;
}
