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

const CALLBACKS = ['arrow_function', 'function_expression'];
const MAX_CALLEE_CHARS = 100;
const TEST_CALL =
  /^(?:\w+\.)?(?:it|test|tape|specify)(?:\.(?:only|concurrent|serial|sequential|cb))*(?:$|\.(each|for)\b)/;
/** These must stay first in their block. */
const PROLOGUE = /^(?:#!|(['"])use [\w ]{1,20}\1;?$|super\()/;

/** The arguments that fail each function of `node:assert`, of chai's `assert`, and of Deno's. */
const FAILING_ARGUMENTS = tableOf({
  'equal strictEqual deepEqual deepStrictEqual partialDeepStrictEqual assertEquals assertStrictEquals': '1, 2',
  'notEqual notStrictEqual notDeepEqual notDeepStrictEqual assertNotEquals': '1, 1',
  'assert ok isOk isTrue': 'Boolean(0)',
  'isFalse isNotOk assertFalse': 'Boolean(1)',
  match: '"a", /b/',
  doesNotMatch: '"a", /a/',
  'throws assertThrows': '() => {}',
});

/** For each matcher, the value to expect things of, and the argument that fails it. */
const FAILING_MATCHES = tableOf({
  'toBe toEqual toStrictEqual toBeCloseTo toBeGreaterThan to.be to.equal to.eql to.deep.equal to.be.equal': ['1', '2'],
  'not.toBe not.toEqual not.toStrictEqual to.not.equal not.to.equal': ['1', '1'],
  'toBeFalse toBeFalsy toBeNull toBeUndefined toBeNaN': ['1', ''],
  'toBeTrue toBeTruthy toBeDefined': ['undefined', ''],
  'toMatch toContain to.contain to.include': ['"a"', '"b"'],
  'not.toMatch not.toContain': ['"a"', '"a"'],
  'toHaveLength to.have.length': ['"a"', '2'],
  toMatchObject: ['{ a: 1 }', '{ a: 2 }'],
  'toThrow toThrowError to.throw': ['() => {}', ''],
  'not.toThrow not.toThrowError to.not.throw': ['() => { throw new Error(); }', ''],
});

export const probes: ProbeSyntax = {
  functions: [
    ...CALLBACKS,
    'function_declaration',
    'generator_function',
    'generator_function_declaration',
    'method_definition',
  ],
  runsOnLoad: true,
  mark,
  findTests: (root) => root.descendantsOfType('call_expression').flatMap(testOf),
  plantCanary,
  removable: { types: ['expression_statement', 'if_statement'], replacement: ';' },
  missingName: [
    /(?:provide an export named|Named export|has no exported member(?: named)?) '([\w$]{1,100})'/g,
    /([\w$]{1,100})\)? is not (?:a function|a constructor|defined)/g,
    /Property '([\w$]{1,100})' does not exist/g,
    /(?:Cannot find module|Failed to (?:resolve import|load url)) ['"]?(?![\w@-]+['"])(?:[^'"\s]{0,300}\/)?([\w-]{1,100})/g,
  ],
  missingPackage: [/Cannot find (?:module|package) '((?:@[\w.-]{1,100}\/)?\w[\w.-]{0,100})'/g],
};

/** The mark needs no import and no types, so it suits modules, scripts and TypeScript alike. */
function mark(body: Node, folder: string): Edit[] {
  const builtin = 'Reflect.get(globalThis, String("process")).getBuiltinModule("fs")';
  // Before Node 20.16, only CommonJS can reach `fs` without an import.
  const fs = `(() => { try { return ${builtin}; } catch (_) { return eval("require")("fs"); } })()`;
  const call = `(() => { try { ${fs}.mkdirSync(${JSON.stringify(folder)}, { recursive: true }); } catch (_) {} })()`;
  if (body.parent && body.type !== 'statement_block') {
    return [insertAt(body.startIndex, `(${call}, `), insertAt(body.endIndex, ')')];
  }
  const first = statementsOf(body).find(({ text }) => !PROLOGUE.test(text));
  const end = body.parent ? body.endIndex - 1 : null;
  const offset = first?.startIndex ?? end;
  return offset === null ? [] : [insertAt(offset, `;${call};`)];
}

function testOf(call: Node): TestNode[] {
  const callee = TEST_CALL.exec(call.childForFieldName('function')?.text.slice(0, MAX_CALLEE_CHARS) ?? '');
  const [name, ...rest] = call.childForFieldName('arguments')?.namedChildren ?? [];
  const definition = rest.findLast(({ type }) => CALLBACKS.includes(type));
  if (!callee || !name || !definition) return [];
  const isLiteral =
    !callee[1] && /^['"`]/.test(name.text) && name.type.endsWith('string') && !/\\|\$\{/.test(name.text);
  const statement = call.parent?.type === 'expression_statement' ? call.parent : call;
  return [{ title: isLiteral ? name.text.slice(1, -1) : null, extent: [statement, statement], definition }];
}

/** The case runs after the test's own code, which may be what disarms an assertion. */
function plantCanary(definition: Node, source: string): Edit[] {
  const body = definition.childForFieldName('body');
  if (!body) return [];
  const parameters = (definition.childForFieldName('parameters') ?? definition.childForFieldName('parameter'))?.text;
  // Where `assert` is the test's parameter, as in tape and QUnit, a failed assertion does not throw.
  const isSoft = /\bassert\b/.test(parameters ?? '');
  const assertions = isSoft ? [] : failingAssertions(definition, 'call_expression', (call) => falsify(call, source));
  const fail = (word: string): string => `throw new Error(${inTwoLiterals(word)});`;
  const tries = assertions.map(
    (assertion) =>
      `if ((() => { try { void ${assertion}; return true; } catch (_) { return false; } })()) ${fail(DISARMED)}`,
  );
  // What is thrown after `t.end()`, or after the last planned assertion, is not charged to the test.
  if (body.type === 'statement_block' && endsItself(body, parameters))
    return [insertAt(body.startIndex + 1, ` if (Boolean(1)) ${fail(CANARY)}`)];
  const ending = `} finally { (() => { ${[...tries, fail(CANARY)].join(' ')} })(); }`;
  return body.type === 'statement_block'
    ? [insertAt(body.startIndex + 1, ' try {'), insertAt(body.endIndex - 1, `${ending} `)]
    : [insertAt(body.startIndex, '{ try { return ('), insertAt(body.endIndex, `); ${ending} }`)];
}

function endsItself(body: Node, parameters = ''): boolean {
  const [name] = /\w+/.exec(parameters) ?? [];
  return name !== undefined && new RegExp(`\\b${name}\\.(?:end|plan)\\b`).test(body.text);
}

function falsify(call: Node, source: string): string | null {
  const callee = call.childForFieldName('function')?.text.replaceAll(/\s/g, '') ?? '';
  if (callee.startsWith('expect(')) {
    const matcher = callee.slice(callee.lastIndexOf(')') + 2);
    const [value, argument] = FAILING_MATCHES.get(matcher) ?? [];
    return value === undefined ? null : `expect(${value}).${matcher}(${argument})`;
  }
  const failing = FAILING_ARGUMENTS.get(callee.slice(callee.lastIndexOf('.') + 1));
  if (failing === undefined) return null;
  const isAssertion =
    /^(?:t\.(?=assert\.))?assert(?:\.strict)?(?:\.\w+)?$/.test(callee) || importedFromAssert(source).includes(callee);
  return isAssertion ? `${callee}(${failing})` : null;
}

function importedFromAssert(source: string): string[] {
  const [, names = ''] =
    /\{([\w\s,]{1,300})\}\s{0,9}(?:from|= ?require\() ?['"](?:node:|(?:jsr:)?@std\/)?assert\b/.exec(source) ?? [];
  return names.split(/[\s,]+/);
}
