import fc from 'fast-check';
import { decode } from '../../../src/agent/text/encoding.ts';
import { readIssue } from '../../../src/codemap/issue.ts';
import { qualifiedName } from '../../../src/codemap/types.ts';
import { replace } from '../../../src/features/guided/replacement.ts';
import { findTestSite, withTest } from '../../../src/features/guided/reproduce.ts';
import { fenced, readReply } from '../../../src/features/guided/sample.ts';
import { linesIn, splice } from '../../../src/features/guided/source-file.ts';
import { definitionsIn } from '../../../src/features/guided/suspects.ts';

const read = (text, cutOff = false) => readReply({ role: 'assistant', text, calls: [] }, cutOff);
const submitted = (json) => readReply({ text: '', calls: [{ name: 'submit', arguments: json }] }, false);

test.each([
  ['Off by one.\r\n```js\r\na()\r\n```\r\nUse it so:\r\n~~~\r\nb()\r\n~~~', ['a()', 'b()'], 'Off by one.'],
  ['\uFEFFa()', ['a()'], ''],
  ['```\na()', ['a()'], ''],
  ['```\nelsewhere()\n```', ['elsewhere()'], ''],
  ['  ', [], ''],
])('code is read from %j', (text, blocks, remark) => {
  expect(read(text)).toEqual({ type: 'code', blocks, remark });
});

test('of an answer that was cut off, only closed blocks count', () => {
  expect(read('```\na()\n```\n```\nb(', true).blocks).toEqual(['a()']);
  expect(read('a(', true).blocks).toEqual([]);
});

test.each([
  ['This one is sound.\n**Elsewhere:** `Cart.total`', 'elsewhere', '`Cart.total`'],
  ['```\nELSEWHERE: total\n```', 'elsewhere', 'total'],
  ['wrong_test - It expects 4.', 'wrong-test', 'It expects 4.'],
  ['UNTESTABLE', 'untestable', ''],
])('an objection is read from %j', (text, type, remark) => {
  expect(read(text)).toMatchObject({ type, remark: expect.stringContaining(remark.replace(/^`/, '')) });
});

test('a call to `submit` is accepted', () => {
  expect(submitted('{"code":"a()","summary":"Why."}')).toEqual({ type: 'code', blocks: ['a()'], remark: 'Why.' });
  expect(submitted('{"code":').blocks).toEqual([]);
});

test('whatever is fenced is read back', () => {
  const lines = fc.array(fc.constantFrom('```', '````js', '~~~', 'a()', '', '  b'));
  fc.assert(
    fc.property(lines, (some) => {
      const code = ['x', ...some, 'y'].join('\n');
      expect(read(fenced(code)).blocks).toEqual([code]);
    }),
    { seed: 1 },
  );
});

/** The file's new text, or the problem. */
async function replaced(path, content, name, code) {
  const file = { ...decode(Buffer.from(content)), path };
  const neighbours = await definitionsIn(file);
  const definition = neighbours.find((each) => qualifiedName(each) === name);
  const trees = { overwrite: async (_, __, bytes) => bytes.toString() };
  const { tree, problem } = await replace(trees, { name, file, definition, neighbours }, code);
  return tree ?? problem;
}

describe('a replacement', () => {
  test.each([
    [
      'keeps the BOM, CRLF, trailing space and a missing last newline',
      ['a.js', '\uFEFFfunction f() { \r\n  return 1;\r\n}', 'f', 'function f() {\n  a();\n  return 2;\n}\n'],
      '\uFEFFfunction f() { \r\n  a();\r\n  return 2;\r\n}',
    ],
    [
      'gets back its comment and `export`, with a helper above them',
      ['a.ts', '/** Doc. */\nexport function f() {}\n', 'f', 'function g() {}\n\nfunction f() { g(); }'],
      'function g() {}\n\n/** Doc. */\nexport function f() { g(); }\n',
    ],
    [
      'gets back its comma',
      ['a.js', 'x = {\n  f() {\n    a();\n  },\n  g() {},\n};\n', 'f', 'f() {\n  b();\n}'],
      'x = {\n  f() {\n    b();\n  },\n  g() {},\n};\n',
    ],
    [
      'is indented into its class, and its import goes below the docstring',
      [
        'a.py',
        '"""Doc."""\nclass A:\n    @cache\n    def f(s):\n        pass\n',
        'A.f',
        'import re\ndef f(s):\n    re.x()',
      ],
      '"""Doc."""\nimport re\nclass A:\n    @cache\n    def f(s):\n        re.x()\n',
    ],
    [
      'may have lost the indentation of its first line alone',
      ['a.py', 'class A:\n    def f(s):\n        pass\n', 'A.f', 'def f(s):\n        g()'],
      'class A:\n    def f(s):\n        g()\n',
    ],
    [
      'takes tabs, and only the imports that the file lacks',
      [
        'a.go',
        'package a\n\nimport "io"\n\nfunc f() {\n\ta()\n}\n',
        'f',
        'package a\nimport (\n\t"io"\n\t"os"\n)\nfunc f() {\n    b()\n}',
      ],
      'package a\n\nimport "io"\nimport (\n\t"os"\n)\n\nfunc f() {\n\tb()\n}\n',
    ],
    ['must parse', ['a.js', 'function f() {}\n', 'f', 'function f() {'], 'It does not parse.'],
    ['must keep its name', ['a.js', 'function f() {}\n', 'f', 'f(1);'], 'It does not define f.'],
    [
      'must not copy its neighbours',
      ['a.py', 'def f(): 1\ndef g(): 1\n', 'f', 'def f(): 2\ndef g(): 1'],
      'It defines g a second time.',
    ],
  ])('%s', async (_, given, expected) => {
    expect(await replaced(...given)).toBe(expected);
  });

  test.each([
    ['"fmt"|"os"', '"io"|"strings"|"os"', '"fmt"|"io"|"os"|"strings"'],
    ['"os"||"x.org/b"', 'a "x.org/a"|"sort"', '"os"|"sort"||a "x.org/a"|"x.org/b"'],
    ['"os"', '"x.org/a"', '"os"||"x.org/a"'],
    ['"x.org/a"', '"os"', '"os"||"x.org/a"'],
  ])('in Go, with the imports %s, adds %s to their block', async (had, given, merged) => {
    const block = (specs) => `import (${`|${specs}`.replaceAll(/\|(?!\|)/g, '\n\t').replaceAll('|', '\n')}\n)\n`;
    const file = (specs) => `package a\n\n${block(specs)}\nfunc f() {}\n`;
    expect(await replaced('a.go', file(had), 'f', `${block(given)}func f() {}`)).toBe(file(merged));
  });

  test('of lines by themselves changes no byte', () => {
    const lines = fc.array(fc.constantFrom('a\n', 'a \r\n', '\tb\r\n', '\n'), { minLength: 1 });
    fc.assert(
      fc.property(lines, fc.constantFrom('', 'c'), fc.nat(), fc.nat(), (some, last, start, length) => {
        const [text, from] = [some.join('') + last, 1 + (start % some.length)];
        const range = { from, to: from + (length % 5) };
        expect(splice(text, range, linesIn(text, range))).toBe(text);
      }),
      { seed: 1 },
    );
  });
});

const PYTHON = 'class T(TestCase):\n    def test_total(self):\n        pass\n';

test.each([
  [
    'a.test.js',
    "import { a } from 'a';\ndescribe('total', () => {\n  for (const x of y) {\n    it('adds', () => {});\n  }\n@});\nit('greets', () => {});\n",
    "import { a, b } from 'a';\nit('new', () => {});",
    "\n  it('new', () => {});\n",
    ["'a';\n", "'a';\nimport { b } from 'a';\n"],
  ],
  ['test_a.py', `${PYTHON}@`, 'def test_new(self):\n    a()', '\n    def test_new(self):\n        a()\n'],
  ['test_a.py', `${PYTHON}x = 1\n@`, 'def test_new():\n    a()', '\n\ndef test_new():\n    a()\n'],
  ['a_test.go', 'package a\nfunc TestTotal() {}\n@func help() {}\n', 'func TestNew() {}', '\nfunc TestNew() {}\n'],
  [
    'a.rs',
    'mod tests {\n    #[test]\n    fn total() {}\n@}\n',
    '#[test]\nfn new() {}',
    '\n    #[test]\n    fn new() {}\n',
  ],
  [
    'ATest.java',
    'class ATest {\n  void total() {}\n  void testA() {}\n@}\n',
    'void testB() {}',
    '\n  void testB() {}\n',
  ],
])('a new test joins %s at the @', async (path, marked, code, added, [from, to] = ['', '']) => {
  const file = { path, text: marked.replace('@', '') };
  const site = await findTestSite(file, readIssue({ title: 'The total is wrong', body: '' }));

  expect(await withTest(file, site, code)).toBe(marked.replace('@', added).replace(from, to));
});
