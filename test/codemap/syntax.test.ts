import { firstSyntaxError, linesWithoutComments } from '../../src/codemap/syntax.ts';
import { MAX_PARSED_BYTES } from '../../src/languages/syntax-tree.ts';

const check = (path, text) => firstSyntaxError(path, Buffer.from(text));

test.each([
  ['a.js', 'const a = <b />;\n', 'let c = (1;\n'],
  ['A.TS', '\uFEFFconst a = <number>größe;\r\n', 'let c: = 1;\r\n'],
  ['a.tsx', 'const a: A = <b />;\n', 'let c = (1;\n'],
  ['a.py', 'a = 1\n', 'def f(:\n    pass\n'],
  ['a.go', 'package a\n', 'func f( {}\n'],
  ['a.rs', 'fn a() {}\n', 'fn b() { let = ; }\n'],
  ['A.java', 'class A {}\n', 'class B { int x }\n'],
])('%s', async (path, sound, broken) => {
  expect(await check(path, sound)).toBeNull();
  expect(await check(path, sound + broken)).toEqual({ line: 2 });
});

test('other languages and oversized files are not judged', async () => {
  expect(await check('notes.md', '(((')).toBeNull();
  expect(await check('a.js', '('.repeat(MAX_PARSED_BYTES + 1))).toBeNull();
});

test('deep nesting does not overflow the stack', async () => {
  expect(await check('a.js', `${'['.repeat(20_000)}1 1${']'.repeat(20_000)}`)).toEqual({ line: 1 });
});

test.each([
  ['a.go', 'func f(p *int) { // é\n\t*p = 1\n\t/* a\n\t * b */\n}', ['func f(p *int) {', '\t*p = 1', '', '', '}']],
  ['a.rs', '/// 😀\n#[inline]\nfn a() {} /* b */', ['', '#[inline]', 'fn a() {}']],
  ['a.py', '# a\r\nb = "# c"\r\n', ['', 'b = "# c"', '']],
  ['a.c', '#define A 1', ['#define A 1']],
])('the code of %s is separated from its comments', async (path, text, lines) => {
  expect(await linesWithoutComments(path, Buffer.from(text))).toEqual(lines);
});
