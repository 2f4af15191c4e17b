import {
  CANARY,
  DISARMED,
  type Edit,
  insertAt,
  inTwoLiterals,
  type ProbeSyntax,
  type TestNode,
} from '../probe-syntax.ts';
import type { Node } from '../syntax-tree.ts';

const TEST_PARAMETER = /^\((\w+) \*testing\.T\)$/;
const IMPORTS_TESTIFY = /^\s*(?:import )?"github\.com\/stretchr\/testify\/assert"/m;

export const probes: ProbeSyntax = {
  functions: ['function_declaration', 'method_declaration', 'func_literal'],
  runsOnLoad: false,
  mark,
  findTests: (root) => root.descendantsOfType('function_declaration').flatMap(testOf),
  plantCanary,
  removable: { types: ['expression_statement', 'assignment_statement', 'if_statement'], replacement: '' },
  missingName: [/undefined: (?:\w{1,100}\.)?(\w{1,100})/g, /(?:has no field or method|unknown field) '?(\w{1,100})/g],
  missingPackage: [/no required module provides package ([\w./~-]{1,200})/g],
};

function mark(body: Node, folder: string): Edit[] {
  const clause = body.tree.rootNode.children.find(({ type }) => type === 'package_clause');
  if (!clause) return [];
  return [
    insertAt(clause.endIndex, '; import redgreenos "os"'),
    insertAt(body.startIndex + 1, ` _ = redgreenos.Mkdir(${JSON.stringify(folder)}, 0700);`),
  ];
}

function testOf(definition: Node): TestNode[] {
  const title = definition.childForFieldName('name')?.text ?? '';
  return title.startsWith('Test') && parameterOf(definition)
    ? [{ title, extent: [definition, definition], definition }]
    : [];
}

function parameterOf(definition: Node): string | undefined {
  return TEST_PARAMETER.exec(definition.childForFieldName('parameters')?.text ?? '')?.[1];
}

function plantCanary(definition: Node, source: string): Edit[] {
  const [body, t] = [definition.childForFieldName('body'), parameterOf(definition)];
  if (!body || t === '_') return [];
  const testify = IMPORTS_TESTIFY.test(source)
    ? `if assert.Equal(${t}, 1, 2) { ${t}.Error(${inTwoLiterals(DISARMED)}) }; `
    : '';
  return [insertAt(body.startIndex + 1, ` ${testify}${t}.Error(${inTwoLiterals(CANARY)});`)];
}
