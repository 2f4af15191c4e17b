// Reads what a test file asserts.
import type { Node } from '../syntax-tree.ts';
import { BINDINGS, boundBy, CALLS, calleeOf, HANDLERS, headingOf, LOOPS, normalised, RETURNS, words } from './nodes.ts';

/** A plain script asserts by throwing. */
const STATEMENTS = ['assert_statement', 'throw_statement', 'raise_statement'];
const CHAIN_LINKS = [...CALLS, 'member_expression', 'attribute', 'selector_expression', 'field_expression'];
const AWAITS = [...RETURNS, 'await', 'await_expression'];
const BRANCHES = words(`
  if_statement if_expression elif_clause ternary_expression conditional_expression binary_expression boolean_operator
  switch_case expression_case communication_case case_clause match_arm case_statement switch_block_statement_group`);
const CREATIONS = [...CALLS, 'new_expression', 'object_creation_expression'];
const EXPECTED_VALUE = /^(?:expect|want|(?:test_?)?cases$|tests$)/i;

const ASSERTING_CALLEES = [
  // The assertions of most frameworks, and helpers that are named like them.
  /^(?:[\w$]+(?:\.|::)){0,5}_?(?:ck_|debug_|prop_)?(?:[aA]ssert|[vV]erify|[cC]heck[A-Z_]|[eE]xpect[A-Z_])/,
  /^(?:chai\.)?expect\b|^(?:\w+\.)?(?:fail|raises|warns|panic|unreachable)$/,
  /^(?:ok|(?:not|deep)?(?:strict)?equal|throws|rejects)$/i,
  // Go's `testing` and testify.
  /^(?!fmt|log|err)\w+\.(?:Error|Fatal|Fail)(?:f|Now)?$|^require\.[A-Z]/,
  // tape, tap and ava.
  /^tt?\.(?!(?:test|end|pass|teardown|timeout|log|comment|diagnostic|mock|context|before\w*|after\w*|skip|todo)\b)[a-z]/,
  // The macros of C and C++.
  /^[A-Z_]*(?:ASSERT|EXPECT|CHECK|REQUIRE|FAIL)/,
];

export interface Assertion {
  readonly text: string;
  /** What decides whether it runs, and whether its failure is seen: each branch, loop, handler and function around it. */
  readonly guards: readonly string[];
}

/** An expected value, or a table of cases. */
export interface Value {
  readonly name: string;
  readonly text: string;
}

export function findAssertions(root: Node): Node[] {
  const found = root.descendantsOfType([...CALLS, ...STATEMENTS, 'member_expression']).filter(isAssertion);
  return [...new Map(found.map(wholeChain).map((node) => [node.id, node])).values()];
}

function isAssertion(node: Node): boolean {
  // chai's `value.should.be.true` asserts with no call.
  if (node.type === 'member_expression') return node.childForFieldName('property')?.text === 'should';
  if (STATEMENTS.includes(node.type)) return true;
  const callee = calleeOf(node);
  return ASSERTING_CALLEES.some((pattern) => pattern.test(callee));
}

/** From `expect(a)` to `expect(a).to.equal(b)`. */
function wholeChain(start: Node): Node {
  let node = start;
  while (node.parent?.startIndex === node.startIndex && CHAIN_LINKS.includes(node.parent.type)) node = node.parent;
  return node;
}

/** `functions` are the types of the grammar's functions. */
export function describeAssertion(assertion: Node, functions: readonly string[]): Assertion {
  // A promised assertion fails its test only if the test waits for it.
  const { type: use = '' } = assertion.parent ?? {};
  const isReturned = use === 'arrow_function' && /\b(?:resolves|rejects|eventually)\b/.test(assertion.text);
  const guards = isReturned || AWAITS.includes(use) ? [] : ['not awaited'];
  for (let [inner, node] = [assertion, assertion.parent]; node; [inner, node] = [node, node.parent]) {
    if (node.type.startsWith('try') && node.namedChildren.some(({ type }) => HANDLERS.includes(type)))
      guards.push('try');
    if (BRANCHES.includes(node.type) || LOOPS.includes(node.type)) guards.push(headingOf(node, inner));
    if (node.childrenForFieldName('alternative').some(({ id }) => id === inner.id)) guards.push('else');
    if (functions.includes(node.type)) guards.push(ownerOf(node));
  }
  return { text: normalised(assertion), guards };
}

/** A function's name, or the call that it is passed to. */
function ownerOf(definition: Node): string {
  const { parent } = definition;
  if (parent?.parent && CALLS.includes(parent.parent.type)) {
    // A test goes by its title alone, since a change to `test.serial` may well be the fix.
    const title = parent.namedChildren.find(({ type }) => type.includes('string'));
    return title ? normalised(title) : calleeOf(parent.parent).replace(/^.*\W/, '');
  }
  const name = definition.childForFieldName('name') ?? definition.childForFieldName('declarator');
  return `function ${name?.text ?? (parent && BINDINGS.includes(parent.type) ? boundBy(parent) : '')}`;
}

/** A value that no call computes is data. One that is named as the expected result counts however it is made. */
export function findValues(root: Node, asserted: ReadonlySet<string>): Value[] {
  return root.descendantsOfType(BINDINGS).flatMap((binding) => {
    const [name, value] = [boundBy(binding), binding.childForFieldName('value') ?? binding.childForFieldName('right')];
    if (!value || !asserted.has(name)) return [];
    const isData = value.descendantsOfType(CREATIONS).length === 0;
    return isData || EXPECTED_VALUE.test(name) ? [{ name, text: normalised(value) }] : [];
  });
}
