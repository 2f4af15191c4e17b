import type { DeclaredTest } from '../../core/task/change.ts';
import type { TestResult, TestRun } from '../../core/task/test-run.ts';

const SEPARATOR = /\s+[>›]\s+|::/;

/** How a change's test run differs from the baseline. */
export interface Comparison {
  readonly passed: readonly TestResult[];
  /** Passing tests that the baseline does not have. */
  readonly added: readonly TestResult[];
  /** Failing tests that did not fail on the baseline. */
  readonly broken: readonly TestResult[];
  /** Tests that fail in both runs. */
  readonly stillFailing: readonly TestResult[];
  /** Tests that passed on the baseline, and are now missing or skipped. */
  readonly gone: readonly TestResult[];
  /** Files that do not load, and did on the baseline. */
  readonly unloaded: TestRun['loadFailures'];
}

export function compare(baseline: TestRun, run: TestRun): Comparison {
  const before = new Map(baseline.tests.map(({ id, status }) => [id, status]));
  const ran = new Set(run.tests.filter(({ status }) => status !== 'skipped').map(({ id }) => id));
  const passed = run.tests.filter(({ status }) => status === 'passed');
  const failing = run.tests.filter(({ status }) => status === 'failed');
  return {
    passed,
    added: passed.filter(({ id }) => !before.has(id)),
    broken: failing.filter(({ id }) => before.get(id) !== 'failed'),
    stillFailing: failing.filter(({ id }) => before.get(id) === 'failed'),
    gone: baseline.tests.filter(({ id, status }) => status === 'passed' && !ran.has(id)),
    unloaded: run.loadFailures.filter(({ file }) => !baseline.loadFailures.some((old) => old.file === file)),
  };
}

export function names(tests: readonly { readonly name: string }[]): string[] {
  return tests.map(({ name }) => name);
}

/**
 * Combines two runs on the base commit into one baseline. A test counts as passing if it passed in either. One whose name differs
 * on each run gets the name that it has in `run`.
 */
export function reconcile(first: TestRun, second: TestRun, run: TestRun): TestRun {
  const twins = pairUp(absentFrom(first.tests, second.tests), absentFrom(second.tests, first.tests));
  const unstable = twins.filter(([, latest]) => !run.tests.some(({ id }) => id === latest.id));
  const currentNames = findRenamed(unstable, absentFrom(run.tests, [...first.tests, ...second.tests]));
  const passedOnce = new Set(first.tests.filter(({ status }) => status === 'passed').map(({ id }) => id));
  const paired = twins.map(([earlier]) => earlier);
  const tests = [...second.tests, ...absentFrom(first.tests, [...second.tests, ...paired])].map((test): TestResult => {
    const { id, name } = currentNames.get(test.id) ?? test;
    return { ...test, id, name, ...(passedOnce.has(test.id) && { status: 'passed', failure: null }) };
  });
  return {
    ...second,
    tests,
    exitCode: first.exitCode === 0 ? 0 : second.exitCode,
    loadFailures: second.loadFailures.filter(({ file }) => first.loadFailures.some((old) => old.file === file)),
    incomplete: first.incomplete && second.incomplete,
  };
}

interface Named {
  readonly id: string;
  readonly name: string;
  readonly file?: string | null;
}

export function absentFrom<T extends Named>(tests: readonly T[], others: readonly Pick<Named, 'id'>[]): T[] {
  const ids = new Set(others.map(({ id }) => id));
  return tests.filter(({ id }) => !ids.has(id));
}

/** Pairs the tests that two runs of one tree named differently, by their order in each file. */
export function pairUp<T extends Named>(first: readonly T[], second: readonly T[]): [T, T][] {
  const byFile = Map.groupBy(second, ({ file }) => file);
  return first.flatMap((test): [T, T][] => {
    const twin = byFile.get(test.file)?.shift();
    return twin ? [[test, twin]] : [];
  });
}

/** Finds each pair's test in a third run, by the words that both of its ids have. The key is the pair's second id. */
export function findRenamed(pairs: readonly [Named, Named][], candidates: readonly Named[]): Map<string, Named> {
  // Times and counters often share digits in two runs, and differ in the third.
  const wordsOf = ({ id }: Named): Set<string> => new Set(id.match(/(?<![\p{L}\p{N}])\p{L}+(?![\p{L}\p{N}])/gu));
  const unmatched = candidates.map((test) => ({ test, words: wordsOf(test) }));
  const found = new Map<string, Named>();
  const wanted = pairs.map(([one, other]) => ({ id: other.id, stable: wordsOf(one).intersection(wordsOf(other)) }));
  for (const { id, stable } of wanted.sort((one, other) => other.stable.size - one.stable.size)) {
    const at = unmatched.findIndex(({ words }) => stable.isSubsetOf(words));
    const [match] = at < 0 ? [] : unmatched.splice(at, 1);
    if (match) found.set(id, match.test);
  }
  return found;
}

/** Resolves the entries of a coder's `changed_tests` to tests. An entry is `file`, `file > title`, or a title that only one test has. */
export class Declarations {
  readonly #entries: readonly string[][];

  constructor(declared: readonly DeclaredTest[]) {
    this.#entries = declared.map(({ id }) => partsOf(id.trim().replace(/^\.\//, '')));
  }

  /** Whether an entry starts with this file. */
  mentions(file: string): boolean {
    return this.#entries.some(([first]) => first === file);
  }

  namesWholeFile(file: string | null): boolean {
    return this.#entries.some((parts) => parts.length === 1 && parts[0] === file);
  }

  /** The tests that are named by their title, each with its subtests and parameterised cases. */
  namedAmong(tests: readonly TestResult[]): TestResult[] {
    return this.#entries.flatMap((parts) => {
      const inFile = tests.filter(({ file }) => file === parts[0]);
      if (inFile.length > 0) return withTitle(inFile, parts.slice(1));
      const fileUnknown = tests.filter(({ file }) => file === null);
      return [...withTitle(tests, parts), ...withTitle(fileUnknown, parts.slice(1))];
    });
  }
}

function partsOf(name: string): string[] {
  return name.split(SEPARATOR).map((part) => part.trim().replaceAll(/\s+/g, ' '));
}

/** Finds the tests with this title. Enclosing groups may be left out, but an ambiguous title matches nothing. */
function withTitle(tests: readonly TestResult[], title: readonly string[]): TestResult[] {
  if (title.length === 0) return [];
  const matches = tests.flatMap((test) => {
    const parts = partsOf(test.name);
    const at = parts.findIndex((_, start) => title.every((part, i) => isCaseOf(parts[start + i] ?? '', part)));
    return at < 0 ? [] : [{ test, at, place: [test.file, ...parts.slice(0, at)].join('\0') }];
  });
  const inFull = matches.filter(({ at }) => at === 0);
  const best = inFull.length > 0 ? inFull : matches;
  return new Set(best.map(({ place }) => place)).size === 1 ? best.map(({ test }) => test) : [];
}

/** Whether a result comes from the test that has this title in the source. A subtest's result does not. */
export function isTitled({ name }: Pick<Named, 'name'>, title: string): boolean {
  const wanted = partsOf(title).join(' > ');
  const parts = partsOf(name);
  const isParameterised = isCaseOf(parts.at(-1) ?? '', wanted) && !parts.at(-1)?.startsWith(`${wanted}/`);
  return isParameterised || ` > ${parts.join(' > ')}`.endsWith(` > ${wanted}`);
}

/** Runners write a case of `test_sum` as `test_sum[1-2]`, and a subtest of `TestSum` as `TestSum/empty`. */
function isCaseOf(name: string, title: string): boolean {
  const isIdentifier = /^\w+$/.test(title);
  return name === title || (isIdentifier && name.startsWith(title) && /^[[/(]/.test(name.slice(title.length)));
}
