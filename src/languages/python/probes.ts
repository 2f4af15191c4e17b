import {
  CANARY,
  DISARMED,
  type Edit,
  failingAssertions,
  insertAt,
  inTwoLiterals,
  type ProbeSyntax,
  statementsOf,
  type TestNode,
  tableOf,
} from '../probe-syntax.ts';
import type { Node } from '../syntax-tree.ts';

/** The arguments that fail each of unittest's assertions, and `pytest.raises`. */
const FAILING_ARGUMENTS = tableOf({
  'assertEqual assertIs assertAlmostEqual assertGreater assertGreaterEqual': '1, 2',
  'assertNotEqual assertIsNot assertLess': '1, 1',
  'assertListEqual assertCountEqual assertSequenceEqual': '[1], [2]',
  assertTrue: 'False',
  'assertFalse assertIsNone': 'True',
  assertIsNotNone: 'None',
  'assertIn assertRegex assertMultiLineEqual': '"a", "b"',
  assertNotIn: '"a", "a"',
  assertIsInstance: '1, str',
  'assertRaises raises': 'ValueError, int, 1',
});

export const probes: ProbeSyntax = {
  functions: ['function_definition'],
  runsOnLoad: true,
  isInert: isDocstring,
  mark,
  findTests: (root) => root.descendantsOfType('function_definition').flatMap(testOf),
  plantCanary,
  removable: { types: ['expression_statement', 'if_statement'], replacement: 'pass' },
  missingName: [
    /(?:cannot import name|has no attribute|unexpected keyword argument|NameError: name) '(\w{1,100})'/g,
    /No module named '[\w.]{1,200}\.(\w{1,100})'/g,
  ],
  missingPackage: [/No module named '(\w{1,100})'/g],
};

function isDocstring(node: Node): boolean {
  return node.type === 'expression_statement' && node.firstChild?.type === 'string';
}

function mark(body: Node, folder: string, source: string): Edit[] {
  const first = statementsOf(body).find((node) => !isDocstring(node) && node.type !== 'future_import_statement');
  if (!first) return [];
  const indent = indentOf(first, source);
  const call = `__import__("os").makedirs(${JSON.stringify(folder)}, exist_ok=True)`;
  return [insertAt(first.startIndex, indent === null ? `${call}; ` : `${call}\n${indent}`)];
}

function testOf(definition: Node): TestNode[] {
  const title = definition.childForFieldName('name')?.text ?? '';
  const whole = definition.parent?.type === 'decorated_definition' ? definition.parent : definition;
  const isNested = whole.parent?.parent?.type === 'function_definition';
  return title.startsWith('test') && !isNested ? [{ title, extent: [whole, whole], definition }] : [];
}

/** The case goes after the test's own code, which may be what disarms an assertion, unless the test can return early. */
function plantCanary(definition: Node, source: string): Edit[] {
  const body = definition.childForFieldName('body');
  const [first] = body ? statementsOf(body) : [];
  const indent = first ? indentOf(first, source) : null;
  if (!body || !first || indent === null) return [];
  const disarmed = `raise AssertionError(${inTwoLiterals(DISARMED)})`;
  const lines = [
    ...failingAssertions(definition, 'call', falsify).flatMap((assertion) => [
      `try: ${assertion}`,
      'except BaseException: pass',
      `else: ${disarmed}`,
    ]),
    `assert 0, ${inTwoLiterals(CANARY)}`,
    disarmed,
  ].join(`\n${indent}`);
  return body.descendantsOfType('return_statement').length > 0
    ? [insertAt(first.startIndex, `${lines}\n${indent}`)]
    : [insertAt(body.endIndex, `\n${indent}${lines}`)];
}

function falsify(call: Node): string | undefined {
  const [callee, name = ''] = /^(?:self|pytest)\.(\w+)$/.exec(call.childForFieldName('function')?.text ?? '') ?? [];
  const failing = FAILING_ARGUMENTS.get(name);
  return failing && `${callee}(${failing})`;
}

/** Null if other code comes before the node on its line. */
function indentOf({ startIndex, startPosition }: Node, source: string): string | null {
  const before = source.slice(startIndex - startPosition.column, startIndex);
  return before.trim() === '' ? before : null;
}
