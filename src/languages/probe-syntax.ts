// What a language must say for Redgreen to alter its code and tests for one run. `probes.ts` applies it.
import type { Node } from 'web-tree-sitter';

/** A planted case fails with the first word when its assertions work, and with the second when one lets it through. */
export const [CANARY, DISARMED] = ['redgreen-canary', 'redgreen-disarmed'];

/** Replaces the text between two offsets. */
export interface Edit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

export interface TestNode {
  /** Null where it is computed at run time. */
  readonly title: string | null;
  /** Its first and last nodes, with attributes and decorators. */
  readonly extent: readonly [Node, Node];
  /** The function that is the test. */
  readonly definition: Node;
}

export interface ProbeSyntax {
  /** The types of the nodes that are functions with a `body`. */
  readonly functions: readonly string[];
  /** Whether a file's top level is code that runs, and that `mark` can be given. */
  readonly runsOnLoad: boolean;
  /** Whether code in a function's body takes effect without a call, as a docstring does. */
  isInert?(node: Node): boolean;
  /** Makes a function's body create a folder when it is entered. Returns no edit where that cannot be done. */
  mark(body: Node, folder: string, source: string): Edit[];
  findTests(root: Node): TestNode[];
  /** Makes a test try its own assertions on values that must fail them, and then fail with `CANARY` or `DISARMED`. */
  plantCanary(definition: Node, source: string): Edit[];
  /** The types of the statements that can be left out, and what stands in their place. */
  readonly removable: { readonly types: readonly string[]; readonly replacement: string };
  /** Match a failure that a missing function, type or module explains. The first group is its name. */
  readonly missingName: readonly RegExp[];
  /** As `missingName`, for a package that is not installed. */
  readonly missingPackage: readonly RegExp[];
}

export function insertAt(offset: number, text: string): Edit {
  return { start: offset, end: offset, text };
}

/** The word as two string literals, so that a report which quotes the source does not contain it. */
export function inTwoLiterals(word: string, separator = ' + '): string {
  return [word.slice(0, 4), word.slice(4)].map((half) => `"${half}"`).join(separator);
}

/** The children of a block, without its comments. */
export function statementsOf(block: Node): Node[] {
  return block.namedChildren.filter(({ type }) => !type.endsWith('comment'));
}

/** The failing form of each assertion in a test. A test with none of its own gets those of its file's helpers. */
export function failingAssertions(
  definition: Node,
  callType: string,
  falsify: (call: Node) => string | null | undefined,
): string[] {
  const within = (scope: Node): string[] => scope.descendantsOfType(callType).flatMap((call) => falsify(call) ?? []);
  const own = within(definition);
  return [...new Set(own.length > 0 ? own : within(definition.tree.rootNode))];
}

/** Turns `{ 'a b': x }` into a map with the keys `a` and `b`. */
export function tableOf<T>(rows: Readonly<Record<string, T>>): ReadonlyMap<string, T> {
  return new Map(Object.entries(rows).flatMap(([names, value]) => names.split(' ').map((name) => [name, value])));
}
