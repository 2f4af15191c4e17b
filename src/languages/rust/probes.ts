import {
  CANARY,
  DISARMED,
  type Edit,
  failingAssertions,
  insertAt,
  inTwoLiterals,
  type ProbeSyntax,
  type TestNode,
  tableOf,
} from '../probe-syntax.ts';
import type { Node } from '../syntax-tree.ts';

const TEST_ATTRIBUTE = /^#\[(?:\w+::){0,4}(?:test|rstest)[(\]]/;
/** Works in a `no_std` crate too. */
const STD = 'extern crate std as redgreen_std;';
const FAILING_ARGUMENTS = tableOf({ assert: 'false', assert_eq: '1, 2', assert_ne: '1, 1' });

export const probes: ProbeSyntax = {
  functions: ['function_item'],
  runsOnLoad: false,
  mark,
  findTests: (root) => root.descendantsOfType('function_item').flatMap(testOf),
  plantCanary,
  removable: { types: ['expression_statement'], replacement: '' },
  missingName: [
    /cannot find [\w ,]{1,60} `(\w{1,100})`/g,
    /unresolved imports? `(?:\w{1,100}::){1,20}(\w{1,100})`/g,
    /no (?:[\w ,]{1,60} named|field) `(\w{1,100})`/g,
  ],
  missingPackage: [/(?:undeclared crate or module|unlinked crate|can't find crate for) `(\w{1,100})`/g],
};

function mark(body: Node, folder: string): Edit[] {
  const modifiers = body.parent?.children.find(({ type }) => type === 'function_modifiers');
  if (/\bconst\b/.test(modifiers?.text ?? '')) return [];
  return [insertAt(startOf(body), ` { ${STD} let _ = redgreen_std::fs::create_dir(${JSON.stringify(folder)}); }`)];
}

/** Inner attributes must come first in a block. */
function startOf(body: Node): number {
  return body.children.findLast(({ type }) => type === 'inner_attribute_item')?.endIndex ?? body.startIndex + 1;
}

function attributesOf(definition: Node): Node[] {
  const attributes: Node[] = [];
  for (let node = definition.previousSibling; node?.type === 'attribute_item'; node = node.previousSibling) {
    attributes.unshift(node);
  }
  return attributes;
}

function testOf(definition: Node): TestNode[] {
  const attributes = attributesOf(definition);
  if (!attributes.some(({ text }) => TEST_ATTRIBUTE.test(text))) return [];
  const title = definition.childForFieldName('name')?.text ?? null;
  return [{ title, extent: [attributes[0] ?? definition, definition], definition }];
}

function plantCanary(definition: Node): Edit[] {
  const body = definition.childForFieldName('body');
  if (!body || attributesOf(definition).some(({ text }) => text.includes('should_panic'))) return [];
  const fail = (word: string): string => `{ panic!("{}{}", ${inTwoLiterals(word, ', ')}); }`;
  const tries = failingAssertions(definition, 'macro_invocation', falsify).map(
    (assertion) => `if redgreen_std::panic::catch_unwind(|| { ${assertion}; }).is_ok() ${fail(DISARMED)}`,
  );
  return [insertAt(startOf(body), ` { ${STD} ${tries.join(' ')} if redgreen_std::process::id() > 0 ${fail(CANARY)} }`)];
}

function falsify(call: Node): string | undefined {
  const name = call.childForFieldName('macro')?.text ?? '';
  const failing = FAILING_ARGUMENTS.get(name);
  return failing && `${name}!(${failing})`;
}
