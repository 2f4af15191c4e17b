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

const TEST_ANNOTATION = /@(?:[\w.]{1,100}\.)?(?:Test|ParameterizedTest|RepeatedTest)\b/;
const ASSERTION_CLASS = /^(?:[\w.]{1,100}\.)?(?:Assert|Assertions)$/;

/** The arguments that fail each assertion of JUnit and TestNG. */
const FAILING_ARGUMENTS = tableOf({
  'assertEquals assertSame': '"a", "b"',
  'assertNotEquals assertNotSame': '"a", "a"',
  assertArrayEquals: 'new int[] {1}, new int[] {2}',
  assertTrue: 'false',
  assertFalse: 'true',
  assertNull: '"a"',
  assertNotNull: '(Object) null',
  assertThrows: 'IllegalStateException.class, () -> {}',
  fail: '"a"',
});

export const probes: ProbeSyntax = {
  functions: ['method_declaration', 'constructor_declaration', 'compact_constructor_declaration'],
  runsOnLoad: false,
  mark,
  findTests: (root) => root.descendantsOfType('method_declaration').flatMap(testOf),
  plantCanary,
  removable: { types: ['expression_statement', 'if_statement'], replacement: ';' },
  missingName: [/symbol: {1,9}(?:method|class|variable) (\w{1,100})/g],
  missingPackage: [/package ([\w.]{1,200}) does not exist/g],
};

function mark(body: Node, folder: string): Edit[] {
  const delegation = statementsOf(body).find(({ type }) => type === 'explicit_constructor_invocation');
  return [
    insertAt(delegation?.endIndex ?? body.startIndex + 1, ` new java.io.File(${JSON.stringify(folder)}).mkdir();`),
  ];
}

/** JUnit 3 goes by the name alone. */
function testOf(definition: Node): TestNode[] {
  const title = definition.childForFieldName('name')?.text ?? '';
  const modifiers = definition.children.find(({ type }) => type === 'modifiers')?.text ?? '';
  const isTest = TEST_ANNOTATION.test(modifiers) || (title.startsWith('test') && modifiers === 'public');
  return isTest ? [{ title, extent: [definition, definition], definition }] : [];
}

function plantCanary(definition: Node): Edit[] {
  const body = definition.childForFieldName('body');
  if (!body) return [];
  const tries = failingAssertions(definition, 'method_invocation', falsify).map(
    (assertion) =>
      `try { ${assertion}; redgreenWord = ${inTwoLiterals(DISARMED)}; } catch (Throwable redgreenError) {}`,
  );
  const planted = [
    `String redgreenWord = ${inTwoLiterals(CANARY)};`,
    ...tries,
    'if (true) throw new AssertionError(redgreenWord);',
  ];
  return [insertAt(body.startIndex + 1, ' try {'), insertAt(body.endIndex - 1, `} finally { ${planted.join(' ')} } `)];
}

function falsify(call: Node): string | null {
  const [owner, name = ''] = ['object', 'name'].map((field) => call.childForFieldName(field)?.text);
  if (name === 'isEqualTo' && owner?.startsWith('assertThat(')) return 'assertThat("a").isEqualTo("b")';
  const failing = FAILING_ARGUMENTS.get(name);
  if (failing === undefined || (owner !== undefined && !ASSERTION_CLASS.test(owner))) return null;
  return `${owner === undefined ? '' : `${owner}.`}${name}(${failing})`;
}
