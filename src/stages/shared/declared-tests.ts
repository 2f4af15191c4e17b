import type { DeclaredTest } from '../../core/task/change.ts';
import type { TestResult } from '../../core/task/test-run.ts';

const SEPARATOR = /\s+[>›]\s+|::/;

/** What a coder's `changed_tests` name. An entry is `file`, `file > title`, or a title that only one test has. */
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

/** The enclosing groups may be left out, but a title that then fits tests in several groups or files names none. */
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

/** Runners write a case of `test_sum` as `test_sum[1-2]`, and a subtest of `TestSum` as `TestSum/empty`. */
function isCaseOf(name: string, title: string): boolean {
  const isIdentifier = /^\w+$/.test(title);
  return name === title || (isIdentifier && name.startsWith(title) && /^[[/(]/.test(name.slice(title.length)));
}
