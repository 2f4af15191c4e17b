import { type FinalResults, Parser, type Result } from 'tap-parser';
import { stringify } from 'yaml';
import type { Report, ReportedTest } from '../../test-run.ts';
import { anyOf, namesFile } from '../arguments.ts';
import type { Runner } from './runner.ts';

const MAX_TAP_CHARS = 32 * 1024 * 1024;
/** TAP indents by four spaces for each level, so this allows 50. */
const TOO_DEEP = /^ {201,}(?:# Subtest|(?:not )?ok\b)/m;

/** An assertion, or a subtest with the points inside it. */
interface Point {
  readonly result: Result;
  readonly subtest: Stream | null;
}

interface Stream {
  readonly points: Point[];
  results: FinalResults | null;
}

export const tap: Runner = {
  name: 'tap',
  reporter: null,
  prints: 'report',
  judgesCoverage: true,
  // Variables, because each version refuses the flags of the others.
  env: { TAP_DISABLE_COVERAGE: '1', TAP_ALLOW_EMPTY_COVERAGE: '1' },
  recognise([program, verb = '']: readonly string[]): number {
    if (program !== 'tap' || /^(?:report|build|plugin|repl|replay|list|config)$/.test(verb)) return 0;
    return verb === 'run' ? 2 : 1;
  },
  takesValue: anyOf(`
    -R --reporter -r --reporter-arg -g --grep -t --timeout -j --jobs -o --output-file -d --output-dir -s --save --rcfile
    --node-arg --test-arg --test-env --nyc-arg --test-regex --test-ignore --before --after --include --exclude
    --tsconfig --coverage-report -M --coverage-map`),
  isReplaced: (flag) =>
    /^(?:-R.*|-[bcwodsM]|--(?:reporter|bail|color|watch|output-\w+|save|changed|snapshot|100|cov|branches|functions|lines|statements|check-coverage|coverage.*))$/.test(
      flag,
    ),
  flags: () => ['--reporter=tap', '--no-bail'],
  choose: (files) => files,
  selects: namesFile,
  parse: parseTapOfFiles,
};

/** Reads any program's TAP, which names no files. Returns null unless the text has a test point and a plan. */
export function parseTap(text: string): Report | null {
  const stream = /^1\.\.\d/m.test(text) ? read(text) : null;
  if (!stream?.points.length) return null;
  const tests = stream.points.flatMap((point) => testsOf(point, [], null));
  return { tests, loadFailures: [], isPartial: !isWhole(stream) };
}

/** node-tap prints a subtest for each file. What a file that crashed wrote to standard error is in `output`. */
function parseTapOfFiles(text: string, output = ''): Report | null {
  const stream = read(text);
  if (!stream?.points.length) return null;
  const report: Report = { tests: [], loadFailures: [], isPartial: !isWhole(stream) };
  for (const { result, subtest } of stream.points) {
    const file = result.name.replace(/^\.\//, '');
    const points = subtest?.points ?? [];
    const tests = points.flatMap((point) => testsOf(point, [], file));
    const hasLoaded = points.some((point) => point.subtest || !point.result.diag?.tapCaught);
    if (!result.ok && !hasLoaded) {
      report.loadFailures.push({ file, message: tests[0]?.message ?? output });
      continue;
    }
    report.tests.push(...tests);
    // The file's process ended early, or with an exit code that its tests do not explain.
    report.isPartial ||= !result.ok && tests.every(({ status }) => status !== 'failed');
  }
  return report;
}

function read(text: string): Stream | null {
  if (text.length > MAX_TAP_CHARS || TOO_DEEP.test(text)) return null;
  const parser = new Parser();
  const stream = follow(parser);
  parser.end(text);
  return stream;
}

function follow(parser: Parser): Stream {
  const stream: Stream = { points: [], results: null };
  let subtest: Stream | null = null;
  parser.on('child', (child: Parser) => {
    subtest = follow(child);
  });
  parser.on('assert', (result: Result) => {
    stream.points.push({ result, subtest });
    subtest = null;
  });
  parser.on('complete', (results: FinalResults) => {
    stream.results = results;
  });
  return stream;
}

function isWhole({ results }: Stream): boolean {
  return results !== null && !results.bailout && results.count === results.plan.end;
}

/** A subtest is one test, and the assertions directly inside it only decide its outcome. */
function testsOf(point: Point, groups: readonly string[], file: string | null): ReportedTest[] {
  const { result, subtest } = point;
  const titles = [...groups, result.name];
  const inner = subtest?.points.filter((it) => it.subtest).flatMap((it) => testsOf(it, titles, file)) ?? [];
  const outcome = result.ok ? 'passed' : 'failed';
  const status = result.skip || result.todo ? 'skipped' : outcome;
  return [...inner, { file, titles, status, message: status === 'failed' ? messageOf(point) : '' }];
}

function messageOf({ result: { name, diag }, subtest }: Point): string {
  const failures = subtest?.points.filter(({ result }) => !result.ok && !result.todo) ?? [];
  if (failures.length > 0) return failures.map(messageOf).join('\n');
  const { source: _, ...details } = Object(diag);
  const kind = details.tapCaught ? (details.type ?? 'Error') : 'AssertionError';
  return `${kind}: ${name}\n${diag ? stringify(details) : ''}`;
}
