import type { TestResult } from '../core/task/test-run.ts';

/** Beyond these limits, the command for whole files is the easier one to read. */
const MAX_NAMES = 10;
const MAX_COMMAND_CHARS = 600;

/** A test as its runner knows it. */
export interface NamedTest {
  readonly file: string;
  /** Outermost first. There is at least one. */
  readonly titles: readonly string[];
}

/**
 * Returns the command for these tests alone, or else the one for all of the files: a command that silently runs no
 * test is worse than one that runs too many.
 */
export function commandForTests<Command extends string | null>(
  commandFor: (files: readonly string[], tests?: readonly (TestResult & NamedTest)[]) => Command,
  files: readonly string[],
  tests: readonly TestResult[] = [],
): Command {
  const named = namedTests(files, tests);
  if (named.length === 0) return commandFor(files);
  const command = commandFor(distinct(named.map(({ file }) => file)), named);
  return command !== null && command.length <= MAX_COMMAND_CHARS ? command : commandFor(files);
}

/** Returns none unless each of the tests is in one of the files, and can be selected. */
export function namedTests(files: readonly string[], tests: readonly TestResult[] = []): (TestResult & NamedTest)[] {
  const named = tests.flatMap((test) => {
    const { file, name, selector: titles = name.split(' > ') } = test;
    return file !== null && files.includes(file) && titles.length > 0 ? [{ ...test, file, titles }] : [];
  });
  return named.length === tests.length ? named : [];
}

/** Returns each distinct name once. Returns none if a test has no name to be selected by, or if there are too many. */
export function namesOf<T>(tests: readonly T[], nameOf: (test: T) => string | null): string[] {
  const names = distinct(tests.map(nameOf));
  return names.length <= MAX_NAMES && names.every((name) => name !== null) ? names : [];
}

/** Escapes text for a regular expression of JavaScript's or Go's. Unlike `RegExp.escape`, it leaves it readable. */
export function escapePattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]|^-/g, '\\$&');
}

function distinct<T>(items: readonly T[]): T[] {
  return [...new Set(items)];
}
