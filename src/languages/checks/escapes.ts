// Finds the code by which a test can pass although what it asserts is false, or was false at first.
import type { Node } from '../syntax-tree.ts';
import {
  BINDINGS,
  boundBy,
  CALLS,
  calleeOf,
  enclosing,
  HANDLERS,
  headingOf,
  LOOPS,
  normalised,
  RETURNS,
} from './nodes.ts';

const MAX_SUMMARY_CHARS = 200;
const BREAKS = ['break_statement', 'break_expression'];

const RETRY = /retr(?:y|ies)|rerun|flaky|RepeatedIf/i;
const SKIPPING_CALL =
  /^(?:x(?:it|test|describe)|f(?:it|describe)|pending|assum(?:e[A-Z]|ing)\w*|GTEST_SKIP|SKIP|TEST_IGNORE\w*)$|^(?:it|test|describe|suite|context|ctx|this|self|pytest|unittest|Assum\w+|[bst]|tb)(?:\.\w+)*\.(?:[sS]kip\w*|only|todo|failing|fails|fixme|runIf|xfail|importorskip|assum\w+|abort)\b/;
const SKIPPING_ANNOTATION =
  /^[^(]*\b(?:skip|xfail|expectedFailure|Disabled|Enabled|ignore|should_panic)|^#\[cfg(?!\(test\))|\b(?:expected\w*=|enabled=false)/i;
const SKIPPING_OPTION = /^(?:skip|todo|only|fails|ignore|expectFailure)[:=]/;
const CATCHING_CALL = /(?:^|\.|::)(?:catch|recover|catch_unwind|suppress|allSettled|unwrap_or\w*)$/;
const EXITING_CALL = /^(?:\w+(?:\.|::))*_?[eE]xit ?\(0?\)$/;

/** A `swallow` is a `handler` around an assertion. An `overwrite` gives a new value to a name that is asserted. */
export type EscapeKind = 'skip' | 'retry' | 'exit' | 'swallow' | 'handler' | 'loop' | 'overwrite';

/** What is known of the file. */
export interface Surroundings {
  readonly assertions: readonly Node[];
  /** The words in its assertions. */
  readonly asserted: ReadonlySet<string>;
  /** The types of its grammar's functions. */
  readonly functions: readonly string[];
}

type Rule = (node: Node, file: Surroundings) => EscapeKind | false;

const RULES: readonly (readonly [types: string[], rule: Rule])[] = [
  [CALLS, inCall],
  [HANDLERS, (node, file) => (assertsIn(file, node.parent) ? 'swallow' : 'handler')],
  [RETURNS, (node, file) => assertsIn(file, enclosing(node, file.functions), node.endIndex) && 'exit'],
  [['continue_statement', 'continue_expression', ...BREAKS], (node, file) => leavesLoopEarly(node, file) && 'exit'],
  [LOOPS, (node) => triesAgain(node) && 'loop'],
  [BINDINGS, (node, file) => overwrites(node, file) && 'overwrite'],
  [
    ['decorator', 'attribute_item', 'annotation', 'marker_annotation'],
    (node) => inMark(node, /^[^(]*/, SKIPPING_ANNOTATION),
  ],
  [['pair', 'keyword_argument', 'element_value_pair'], (node) => inMark(node, /^[^:=]*/, SKIPPING_OPTION)],
  // Python marks a whole module by `pytestmark = pytest.mark.skip`, with no call.
  [['attribute'], (node) => /^pytest\.mark\.(?:skip|xfail)/.test(node.text) && 'skip'],
];

export function findEscapes(root: Node, file: Surroundings): { node: Node; kind: EscapeKind; text: string }[] {
  return RULES.flatMap(([types, rule]) =>
    root.descendantsOfType(types).flatMap((node) => {
      const kind = rule(node, file);
      return kind ? [{ node, kind, text: summaryOf(node).slice(0, MAX_SUMMARY_CHARS) }] : [];
    }),
  );
}

function inCall(call: Node, file: Surroundings): EscapeKind | false {
  const callee = calleeOf(call);
  if (RETRY.test(callee.replace(/\(.*\)/, ''))) return 'retry';
  if (SKIPPING_CALL.test(callee)) return 'skip';
  if (EXITING_CALL.test(call.text)) return 'exit';
  const catches = CATCHING_CALL.test(callee) || /^process\.on(?:ce)?\(.(?:uncaught|unhandled)/.test(call.text);
  return catches && (assertsIn(file, call) ? 'swallow' : 'handler');
}

/** `name` matches the part of an annotation or an option that names it. */
function inMark(node: Node, name: RegExp, skipping: RegExp): EscapeKind | false {
  const text = node.text.slice(0, MAX_SUMMARY_CHARS).replaceAll(/\s/g, '');
  if (RETRY.test(name.exec(text)?.[0] ?? '')) return 'retry';
  return skipping.test(text) && 'skip';
}

function assertsIn({ assertions }: Surroundings, scope: Node | null, from = scope?.startIndex ?? 0): boolean {
  return assertions.some(({ startIndex }) => startIndex >= from && startIndex < (scope?.endIndex ?? 0));
}

/** `break` leaves out the later turns of a loop, and `continue` the rest of this one. */
function leavesLoopEarly(node: Node, file: Surroundings): boolean {
  return assertsIn(file, enclosing(node, LOOPS), BREAKS.includes(node.type) ? undefined : node.endIndex);
}

/** A loop that only waits keeps no result. One that ends on a condition, and keeps what it got, may wait for luck. */
function triesAgain(loop: Node): boolean {
  const has = (types: string[]): boolean => Boolean(loop.childForFieldName('body')?.descendantsOfType(types).length);
  const heading = headingOf(loop);
  const isCounted = /^for\b.*(?:\b(?:in|of|range)\b|\+\+|--| : )/.test(heading) && !/&&|\|\|/.test(heading);
  return has(RETURNS) || (has(BINDINGS) && (!isCounted || has(BREAKS)));
}

/** Go gives each error the same name. */
function overwrites(binding: Node, { asserted, functions }: Surroundings): boolean {
  const name = boundBy(binding);
  if (!asserted.has(name) || name === 'err' || !binding.type.includes('assignment')) return false;
  const earlier = enclosing(binding, functions)?.descendantsOfType(BINDINGS) ?? [];
  return earlier.some((other) => other.startIndex < binding.startIndex && boundBy(other) === name);
}

/** Tells one escape from another. It has a call's numbers, so that more retries differ from fewer. */
function summaryOf(node: Node): string {
  if (LOOPS.includes(node.type)) return headingOf(node);
  if (HANDLERS.includes(node.type)) return node.firstChild?.text ?? '';
  if (!CALLS.includes(node.type)) return normalised(node);
  const numbers = node.childForFieldName('arguments')?.namedChildren.filter(({ text }) => /^\d+$/.test(text)) ?? [];
  return `${calleeOf(node).replace(/^.*\)/, '')}(${numbers.map(({ text }) => text).join(', ')})`;
}
