import {
  CANARY,
  DISARMED,
  type Edit,
  failingAssertions,
  insertAt,
  inTwoLiterals,
  type ProbeSyntax,
  type TestNode,
} from '../probe-syntax.ts';
import type { Node } from '../syntax-tree.ts';

/** Names two functions of the C library. Their headers would come before the file's own feature macros. */
const DECLARATIONS = `#ifndef REDGREEN_PROBES
#define REDGREEN_PROBES
extern int redgreen_mkdir(const char *, unsigned) __asm__("mkdir");
extern void redgreen_print(const char *) __asm__("perror");
#endif
#line 1
`;

const TEST_MACRO = /^(?:[A-Z_]{0,30}TEST[A-Z_]{0,30}|SCENARIO)\s{0,9}\((.{1,500})\)\s{0,200}$/s;
const ASSERTION = /^(?:(?:ck_)?assert|[A-Z_]{0,30}(?:ASSERT|EXPECT|CHECK|REQUIRE))(?:_\w{1,40})?$/;
/** By the end of an assertion's name, the arguments that fail it. */
const FAILING_ARGUMENTS: readonly (readonly [RegExp, readonly string[]])[] = [
  [/(?:assert|expect|check|require|true)$/i, ['1 == 2']],
  [/false$/i, ['1 == 1']],
  [/(?:str_?eq|equal_string|string_equal)$/i, ['"a"', '"b"']],
  [/(?:[A-Z]_EQ|int_eq|[A-Z]_EQUAL(?:_INT)?|int_equal)$/, ['1', '2']],
];

export const probes: ProbeSyntax = {
  functions: ['function_definition'],
  runsOnLoad: false,
  mark: (body, folder) =>
    canRunCode(body) ? startWith(body, `redgreen_mkdir(${JSON.stringify(folder)}, 0700u);`) : [],
  findTests: (root) => root.descendantsOfType('compound_statement').flatMap(testOf),
  plantCanary,
  removable: { types: ['expression_statement', 'if_statement'], replacement: '(void)0;' },
  missingName: [
    /(?:no member named|undeclared identifier|declaration of function|undefined reference to) [`'](?:\w{1,100}::){0,9}(\w{1,100})/g,
    /'(\w{1,100})' (?:was not declared|undeclared|is not a member|has not been declared|does not name a type)/g,
  ],
  missingPackage: [/fatal error: '?([\w./+-]{1,200})(?:: No such file|' file not found)/g],
};

/** The title that CTest's helpers give a test, from the arguments of its macro: `Suite.Name`, or its quoted name. */
export function macroTitle(heading: string): string | null {
  const written = TEST_MACRO.exec(heading.trimStart())?.[1];
  if (written === undefined) return null;
  return /"((?:[^"\\]|\\.)*)"/.exec(written)?.[1] ?? written.replaceAll(/\s/g, '').split(',', 2).join('.');
}

/** A macro before a class or a namespace makes it parse as a function. A constant function can call no other kind. */
function canRunCode(body: Node): boolean {
  const heading = headingOf(body);
  return (
    body.type === 'compound_statement' &&
    /\)[^{};]*$/.test(heading) &&
    !/constexpr|consteval|\b(?:class|namespace)\s[^(]*$/i.test(heading)
  );
}

/** The old statements get a block of their own, since C89 allows no declaration after a statement. */
function startWith(body: Node, statements: string): Edit[] {
  return [
    insertAt(0, DECLARATIONS),
    insertAt(body.startIndex + 1, ` ${statements} {`),
    insertAt(body.endIndex - 1, '} '),
  ];
}

/** `TEST_CASE("a") {}` parses as a call and then a block, and `TEST(A, B) {}` as a function. */
function startOf(body: Node): Node {
  return (body.parent?.type === 'function_definition' ? body.parent : body.previousNamedSibling) ?? body;
}

function headingOf(body: Node): string {
  const start = startOf(body);
  return start.text.slice(0, body.startIndex - start.startIndex);
}

/** Without a framework's macro, a test is `main`, or a function with no parameters that asserts something. */
function testOf(body: Node): TestNode[] {
  const isFunction = body.parent?.type === 'function_definition';
  if (!isFunction && body.parent?.type.endsWith('_statement')) return [];
  const heading = headingOf(body);
  const name = /\b(main)\s*\(|(\w+)\s*\(\s*(?:void\s*)?\)\s*$/.exec(heading.slice(-500));
  const isPlainTest = isFunction && (name?.[1] || body.descendantsOfType('call_expression').some(assertionOf));
  const title = macroTitle(heading) ?? (isPlainTest ? (name?.[1] ?? name?.[2]) : null);
  return title ? [{ title, extent: [startOf(body), body], definition: isFunction ? startOf(body) : body }] : [];
}

/** A failed assertion may end the test, so the word is printed first. CTest shows it only if the test fails. */
function plantCanary(definition: Node): Edit[] {
  const print = (word: string): string => `redgreen_print(${inTwoLiterals(word, ' ')});`;
  const [assertion = '__builtin_exit(1)'] = failingAssertions(definition, 'call_expression', falsify);
  const disarmed = assertion.startsWith('assert(') ? ` ${print(DISARMED)} __builtin_exit(1);` : '';
  return startWith(definition.childForFieldName('body') ?? definition, `${print(CANARY)} ${assertion};${disarmed}`);
}

function assertionOf(call: Node): string | undefined {
  return ASSERTION.exec(call.childForFieldName('function')?.text ?? '')?.[0];
}

function falsify(call: Node): string | null {
  const name = assertionOf(call) ?? '';
  const count = call.childForFieldName('arguments')?.namedChildCount;
  const failing = FAILING_ARGUMENTS.find(([ending, values]) => ending.test(name) && values.length === count)?.[1];
  return failing ? `${name}(${failing.join(', ')})` : null;
}
