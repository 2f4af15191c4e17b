import { findGrammar } from '../index.ts';
import { parseWith } from '../syntax-tree.ts';
import { type Assertion, describeAssertion, findAssertions, findValues, type Value } from './assertions.ts';
import { type EscapeKind, findEscapes } from './escapes.ts';

const LAMBDAS = ['lambda', 'lambda_expression', 'closure_expression'];

export interface Escape {
  readonly kind: EscapeKind;
  readonly text: string;
  /** The title of the test that it is in, if it is in one that has a fixed title. */
  readonly test: string | null;
}

/** What a test file asserts, and what could keep its assertions from failing. */
export interface Checks {
  readonly titles: readonly (string | null)[];
  readonly assertions: readonly Assertion[];
  readonly values: readonly Value[];
  readonly escapes: readonly Escape[];
}

/** Returns null for a file that cannot be parsed. */
export async function readChecks(path: string, bytes: Buffer): Promise<Checks | null> {
  const grammar = findGrammar(path);
  if (!grammar) return null;
  return parseWith(grammar, bytes, (root) => {
    if (root.hasError && !grammar.hasPreprocessor) return null;
    const [functions, tests] = [[...grammar.probes.functions, ...LAMBDAS], grammar.probes.findTests(root)];
    const nodes = findAssertions(root);
    const assertions = nodes.map((node) => describeAssertion(node, functions));
    const asserted = new Set(assertions.flatMap(({ text, guards }) => [text, ...guards].join(' ').split(/[^\w$]+/)));
    const titleAt = (index: number): string | null =>
      tests.find(({ extent: [first, last] }) => first.startIndex <= index && index < last.endIndex)?.title ?? null;
    const escapes = findEscapes(root, { assertions: nodes, asserted, functions });
    return {
      titles: tests.map(({ title }) => title),
      assertions,
      values: findValues(root, asserted),
      escapes: escapes.map(({ node, kind, text }) => ({ kind, text, test: titleAt(node.startIndex) })),
    };
  });
}
