import { outlineOf } from '../../src/codemap/outline.ts';
import { qualifiedName } from '../../src/codemap/types.ts';

test.each([
  [
    'a.js',
    '/** Doc. */\nModel.prototype.save = function inner() {\n  new Query();\n};\nexports.load = () => {};\nconst LIMITS = {};',
    ['Model.save 1-4', 'load 5-5', 'LIMITS 6-6'],
  ],
  [
    'a.ts',
    'interface I {}\nexport abstract class A {\n  m() {}\n  p = () => 2;\n}\nexport const k = function z() {};',
    ['I 1-1', 'A 2-5', 'A.m 3-3', 'A.p 4-4', 'k 6-6'],
  ],
  ['b.js', '/**\n * Doc.\n */\n\nfunction a() {}\n// Aside.\n\nfunction b() {}', ['a 1-5', 'b 8-8']],
  ['a.tsx', 'const App = () => <b />;', ['App 1-1']],
  ['a.py', 'X = 1\nclass A(B):\n    @cached\n    def module(self):\n        pass', ['X 1-1', 'A 2-5', 'A.module 3-5']],
  ['a.go', 'package a\ntype S struct{}\n// M does it.\nfunc (s *S[T]) M() {}', ['S 2-2', 'S.M 3-4']],
  ['a.rs', 'struct S;\nimpl<T> Show for S<T> {\n    #[inline]\n    fn f() {}\n}', ['S 1-1', 'S 2-5', 'S.f 3-4']],
  ['A.java', '@Entity class A {\n  @Test void m() {}\n  @Test void n() {}\n}', ['A 1-4', 'A.m 2-2', 'A.n 3-3']],
])('the definitions of %s', async (path, text, expected) => {
  const { definitions } = await outlineOf(path, text);
  expect(definitions.map((each) => `${qualifiedName(each)} ${each.from}-${each.to}`)).toEqual(expected);
});

test('another language has no outline', async () => {
  expect(await outlineOf('a.rb', 'def a; end')).toBeNull();
});
