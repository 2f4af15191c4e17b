import { posix } from 'node:path';
import type { TestRun } from '../../core/task/test-run.ts';
import type { Suite } from '../language.ts';
import { headAndTail, MAX_OUTPUT_CHARS, portable } from '../output.ts';
import type { Execution } from '../project.ts';
import { escapePattern, type NamedTest, namesOf } from '../selection.ts';
import type { Session } from '../session.ts';
import { parseLine, quote, type Word } from '../shell-line.ts';
import { type CommandRun, reportedRun } from '../test-run.ts';
import { GO_ENV, localPattern } from './modules.ts';
import { type Declarations, type GoPackage, readEvents, reportOf, wasCutShort } from './results.ts';

/** How often one run starts again after a test has ended its package's process. */
const MAX_RESTARTS = 5;
const LIST_FILES = ['TestGoFiles', 'XTestGoFiles']
  .map((kind) => `{{range .${kind}}}{{$.ImportPath}} {{$.Dir}}/{{.}}{{"\\n"}}{{end}}`)
  .join('');
/** For each test file a line of "file", its import path and its path, and then the lines that declare its tests. */
const LIST_TESTS = `while read -r package file; do printf 'file %s %s\\n' "$package" "$file"; grep -aE '^func (Test|Example|Fuzz)' "$file"; done`;

interface Selection {
  readonly packages: readonly string[];
  /** Top-level tests. Null for all. */
  readonly names: readonly string[] | null;
}

const TAKES_VALUE =
  /^--?(?:test\.)?(?:tags|timeout|run|skip|count|p|parallel|cpu|mod(?:file)?|vet|shuffle|bench(?:time)?|(?:tool)?exec|overlay|pgo|buildmode|outputdir|\w+flags|\w+profile|cover(?:mode|pkg))$/;
/** These flags are dropped, because they would hide results, run benchmarks or write into the checkout. */
const DROPPED_FLAG = /^--?(?:test\.)?(?:json|v|failfast|\w+profile|count|bench)(?:[= ]|$)/;

/** A call of `go test`, in pieces of shell. */
export interface Invocation {
  readonly command: string;
  /** Each flag includes its value. */
  readonly flags: readonly string[];
  readonly packages: readonly string[];
}

/** Go's events do not say which file a test is in, so the suite searches the checkout's test files. */
export class GoSuite implements Suite {
  readonly level = 'test';
  readonly #call: Invocation;

  constructor(call: Invocation) {
    this.#call = call;
  }

  commandFor(files: readonly string[], tests: readonly NamedTest[] = [], seed?: number): string {
    const { command, flags } = this.#call;
    if (files.length === 0) return [command, ...shuffleFlag(seed)].join(' ');
    return ['go test', ...flags, ...runFlag(tests), ...shuffleFlag(seed), ...packagesOf(files)].join(' ');
  }

  async run(
    session: Session,
    files: readonly string[],
    tests: readonly NamedTest[] = [],
    seed?: number,
  ): Promise<TestRun> {
    const packages = files.length === 0 ? this.#call.packages : packagesOf(files);
    const declared = await this.#declarations(session, packages);
    const everyFile = new Map([...declared.values()].flatMap((it) => [...it]));
    const wanted = new Set(tests.map(({ titles }) => titles.join('/').split('/', 1)[0]));
    const chosen = files.map(
      (file) => everyFile.get(file)?.filter((name) => tests.length === 0 || wanted.has(name)) ?? [],
    );
    // Run whole packages if a chosen file declares no test, since any test may use its helpers.
    const names = files.length > 0 && chosen.every((it) => it.length > 0) ? chosen.flat() : null;

    const runs: CommandRun[] = [];
    const queue: Selection[] = [{ packages, names }];
    for (let next = queue.shift(); next; next = queue.shift()) {
      const { execution, results, isReadable } = await this.#execute(session, next, seed);
      queue.push(...this.#remainingTests(next, results, declared));
      // The command's own `-run` hides which tests are left, so such a run cannot be resumed.
      const canResume = runs.length < MAX_RESTARTS && (next.names !== null || !this.#call.flags.some(isRunFlag));
      const isPartial = queue.length > 0 && !canResume;
      const reports = [...results].map(([path, it]) => reportOf(path, it, declared.get(path) ?? new Map(), files));
      const report = {
        tests: reports.flatMap((it) => it.tests),
        loadFailures: reports.flatMap((it) => it.loadFailures),
        isPartial,
      };
      runs.push({ ...execution, command: this.commandFor(files), report: isReadable ? report : null });
      if (execution.exitCode === null || isPartial) break;
    }
    return reportedRun(this.commandFor(files), session.root, runs);
  }

  #remainingTests(
    { names }: Selection,
    results: ReadonlyMap<string, GoPackage>,
    declared: ReadonlyMap<string, Declarations>,
  ): Selection[] {
    return [...results].flatMap(([path, result]) => {
      if (!wasCutShort(result)) return [];
      const files = declared.get(path) ?? new Map<string, string[]>();
      const reported = new Set(reportOf(path, result, files, []).tests.map(({ titles }) => titles.at(-1)));
      const remaining = [...files.values()]
        .flat()
        .filter((name) => !reported.has(name) && (names?.includes(name) ?? true));
      return remaining.length > 0 ? [{ packages: [quote(path)], names: remaining }] : [];
    });
  }

  #execute(
    session: Session,
    { packages, names }: Selection,
    seed: number | undefined,
  ): Promise<{ execution: Execution; results: Map<string, GoPackage>; isReadable: boolean }> {
    const choice = [...(names ? ['-run', quote(`^(${names.join('|')})$`)] : []), ...shuffleFlag(seed)];
    const line = ['go test -json -count=1 -failfast=false -vet=off', ...this.#call.flags, ...choice, ...packages].join(
      ' ',
    );
    return session.withScratchFolder(async (folder) => {
      const log = `${folder}/events`;
      const execution = await session.execute(`${line} >${quote(log)} 2>&1`, { env: GO_ENV });
      const events = await session.read(log);
      const { packages: results, text } = readEvents(events ?? 'It printed more than can be read.');
      const output = headAndTail(portable(text + execution.output, session.root).trim(), MAX_OUTPUT_CHARS);
      return { execution: { ...execution, output }, results, isReadable: events !== null };
    });
  }

  #declarations(session: Session, packages: readonly string[]): Promise<Map<string, Declarations>> {
    const flags = this.#call.flags.filter((flag) => /^--?(?:tags|race|mod)\b/.test(flag));
    const list = ['go list -e -f', quote(LIST_FILES), ...flags, ...packages].join(' ');
    return session.withScratchFolder(async (folder) => {
      await session.execute(`${list} | ${LIST_TESTS} >${quote(`${folder}/tests`)}`, { env: GO_ENV });
      return readDeclarations(portable((await session.read(`${folder}/tests`)) ?? '', session.root));
    });
  }
}

/** Go matches each level of a name by itself, so several subtests are selected by their top-level tests. */
function runFlag(tests: readonly NamedTest[]): string[] {
  const paths = tests.map(({ titles }) => titles.join('/').split('/').map(escapePattern));
  const names = namesOf(paths, ([name = null]) => name);
  if (names.length === 0) return [];
  const levels = paths.length === 1 ? paths.flat() : [names.length === 1 ? names.join('') : `(${names.join('|')})`];
  return ['-run', quote(levels.map((level) => `^${level}$`).join('/'))];
}

function shuffleFlag(seed: number | undefined): string[] {
  return seed === undefined ? [] : [`-shuffle=${seed}`];
}

function isRunFlag(flag: string): boolean {
  return /^--?(?:test\.)?run\b/.test(flag);
}

/** A path is a test file, or the folder of a module. */
function packagesOf(paths: readonly string[]): string[] {
  const patternOf = (path: string): string =>
    path.endsWith('_test.go') ? localPattern(posix.dirname(path)) : `${localPattern(path)}/...`;
  return [...new Set(paths.map((path) => quote(patternOf(path))))];
}

function readDeclarations(listing: string): Map<string, Declarations> {
  const packages = new Map<string, Map<string, string[]>>();
  let names: string[] = [];
  for (const line of listing.split('\n')) {
    const [, importPath, file] = /^file (\S+) (.+)$/.exec(line) ?? [];
    const name = /^func ([\p{L}\p{N}_]+)\((?!\w+ \*testing\.M\))/u.exec(line)?.[1];
    if (name) names.push(name);
    if (!importPath || !file) continue;
    names = [];
    packages.set(importPath, (packages.get(importPath) ?? new Map<string, string[]>()).set(file, names));
  }
  return packages;
}

/** Returns null for anything but one plain call of `go test`. */
export function parseInvocation(command: string): Invocation | null {
  const [words = [], ...others] = parseLine(command) ?? [];
  if (others.length > 0 || words[0]?.text !== 'go' || words[1]?.text !== 'test') return null;
  const rest: Word[] = words.slice(2);
  const flags: string[] = [];
  const packages: string[] = [];
  for (let word = rest.shift(); word; word = rest.shift()) {
    if (/^--?(?:args|C)\b/.test(word.text)) return null;
    if (!word.text.startsWith('-')) packages.push(word.raw);
    else flags.push(TAKES_VALUE.test(word.text) ? `${word.raw} ${rest.shift()?.raw ?? ''}` : word.raw);
  }
  return { command, flags: flags.filter((flag) => !DROPPED_FLAG.test(flag)), packages };
}
