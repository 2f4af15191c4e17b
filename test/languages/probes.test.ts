import fc from 'fast-check';
import { firstSyntaxError, linesWithoutComments } from '../../src/codemap/syntax.ts';
import { findGrammar } from '../../src/languages/index.ts';
import { findTests, markLines, mutantsOf, plantCanaries, withComment } from '../../src/languages/probes.ts';

// Each has a function with a condition on the line that ends in `here`, and a test named `adds` after it.
const SAMPLES = {
  'a.js': `#!/usr/bin/env node\n'use strict'\nconst f = (a) => {\n  if (a && é) log() // here\n}\nit('adds', () => assert.equal(f(), 1))\ntest.each([1])('n %d', async () => { expect(f()).not.toBe(2) })\n`,
  'a.ts': `class A extends B {\n  constructor(private a: number) {\n    super();\n    if (a && é) log(); // here\n  }\n}\ntest(\`adds\`, function () { assert.ok(new A(1)) });\n`,
  'a.py': `from __future__ import annotations\ndef f(a):\n    """Doc."""\n    if a and é: log()  # here\n\nclass T(TestCase):\n    @mark\n    def test_adds(self):\n        self.assertEqual(f(), '''\n1''')\n`,
  'a.go': `package a\n\nimport "testing"\n\nfunc f(a bool) {\n\tif a && é { log() } // here\n}\n\nfunc TestAdds(t *testing.T) {}\n`,
  'a.rs': `fn f(a: bool) {\n    #![allow(unused)]\n    if a && é { log(); } // here\n}\n\n#[test]\nfn adds() { assert_eq!(f(true), ()) }\n`,
  'a.c': `void f(int a) {\n  if (a && é) { log(); } // here\n}\nstatic void adds(void) { assert(f(1)); }\n`,
  'a.cpp': `void A::f(bool a) const {\n  if (a && é) { log(); } // here\n}\nTEST(A, adds) { EXPECT_TRUE(f(1)); }\n`,
  'A.java': `class A {\n  A(boolean a) {\n    this();\n    if (a && é) { log(); } // here\n  }\n  @Test void adds() { Assert.assertEquals(1, f()); }\n}\n`,
};

describe.each(Object.entries(SAMPLES))('%s', (path, text) => {
  const row = text.split('\n').findIndex((line) => line.endsWith('here'));

  test.each([
    ['LF', text],
    ['CRLF and a BOM', `${text.startsWith('#!') ? '' : '\ufeff'}${text.replaceAll('\n', '\r\n')}`],
  ])('with %s, a mark and a canary leave it valid', async (_, source) => {
    const marked = await markLines(path, Buffer.from(source), [row], '/ran');
    const planted = await plantCanaries(path, Buffer.from(source), () => true);

    expect([marked.isComplete, String(marked.content).split('"/ran"').length - 1]).toEqual([true, 1]);
    expect(planted.titles).toEqual([expect.stringMatching(/adds$/i)]);
    expect(String(planted.content)).toContain('"reen-canary"');
    for (const { content } of [marked, planted]) expect(await firstSyntaxError(path, content)).toBeNull();
  });

  test('the statement and each side of its condition can be left out', async () => {
    const mutants = await mutantsOf(path, Buffer.from(text), { start: row, end: row + 1 });

    expect(mutants.slice(0, 3).map(({ removed }) => removed.slice(0, 2))).toEqual(['if', 'a', 'é']);
    for (const { content } of mutants) expect(await firstSyntaxError(path, content())).toBeNull();
  });

  test('no text escapes from an appended comment', async () => {
    const pieces = fc.constantFrom('*/', '/*', '*', '/', "'", "'''", '"""', '\\', '\n', 'x');
    const property = fc.asyncProperty(fc.array(pieces), async (parts) => {
      const quoted = withComment(path, Buffer.from(text), Buffer.from(parts.join('')));
      const code = (await linesWithoutComments(path, quoted)).slice(text.split('\n').length).join('');
      expect(await firstSyntaxError(path, quoted)).toBeNull();
      expect(code).toMatch(path.endsWith('.py') ? /^r'''/ : /^$/);
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });
});

test('a declaration of a compiled language, and a constant function, cannot be marked', async () => {
  const marks = async (path, text) => (await markLines(path, Buffer.from(text), [1], '/ran')).isComplete;
  expect(await marks('a.go', 'package a\nconst a = 1\n')).toBe(false);
  expect(await marks('a.rs', 'const fn a() -> u8 {\n1\n}\n')).toBe(false);
  expect(await marks('a.js', '\nconst a = 1\n')).toBe(true);
});

test("a test's extent includes its attributes and decorators", async () => {
  expect(await findTests('a.rs', Buffer.from(SAMPLES['a.rs']))).toMatchObject([{ start: 5, end: 7 }]);
  expect(await findTests('a.py', Buffer.from(SAMPLES['a.py']))).toMatchObject([{ start: 6, end: 10 }]);
});

test.each([
  ['a.js', "SyntaxError: The requested module './sum.js' does not provide an export named 'total'"],
  ['a.js', 'TypeError: (0 , _sum.total) is not a function'],
  ['a.js', "Error: Cannot find module '../src/total.js'"],
  ['a.py', "ImportError: cannot import name 'total' from 'calc'"],
  ['a.py', "ModuleNotFoundError: No module named 'calc.total'"],
  ['a.go', './a_test.go:6:12: undefined: calc.total'],
  ['a.go', 'c.total undefined (type Calc has no field or method total)'],
  ['a.rs', 'error[E0425]: cannot find function `total` in crate `calc`'],
  ['a.rs', 'error[E0599]: no method named `total` found for struct `Calc`'],
  ['A.java', 'A.java:[5,9] cannot find symbol\nsymbol:   method total(int)'],
])('%s reads the missing name in: %s', (path, message) => {
  const names = findGrammar(path).probes.missingName.flatMap((pattern) => [...message.matchAll(pattern)]);
  expect(names.map(([, name]) => name)).toEqual(['total']);
});
