import fc from 'fast-check';
import { outlineTests } from '../../../src/languages/rust/inline-tests.ts';

const TESTS = [
  '#[test]\nfn adds() {\n    assert!(true);\n}',
  '/// Waits.\n#[tokio::test(flavor = "multi_thread")]\nasync fn waits() {}',
  '#[cfg(test)]\nmod tests {\n    #[test]\n    fn inner() {}\n}',
  '#[cfg(all(unix, test))]\nuse std::fs;',
];
const CODE = [
  'pub fn total() -> u8 {\n    0\n}',
  'const TEXT: &str = "\n#[test]\nfn quoted() {}\n";',
  '/* #[cfg(test)] */\nstruct Commented;',
  '#[cfg(not(test))]\nfn real() {}',
  '#[cfg(any(test, unix))]\nfn both() {}',
];

test('the blocks of a file are its tests and nothing else, each under a name of its own', async () => {
  const items = fc.array(fc.constantFrom(...TESTS, ...CODE), { maxLength: 8 });
  const property = fc.asyncProperty(
    items,
    fc.boolean(),
    fc.constantFrom('\n', '\r\n'),
    async (chosen, isNested, end) => {
      const body = chosen.join('\n\n');
      const lines = (isNested ? `mod outer {\n${body}\n}` : body).split('\n');

      const { blocks } = await outlineTests('lib.rs', Buffer.from(lines.join(end) + end));

      const texts = blocks.map((block) => lines.slice(block.start, block.end).join('\n').trim());
      expect(texts).toEqual(chosen.filter((item) => TESTS.includes(item)));
      expect(new Set(blocks.map(({ name }) => name)).size).toBe(blocks.length);
    },
  );
  await fc.assert(property, { seed: 1 });
});

test('the blocks of a broken file are in order and never overlap', async () => {
  const piece = fc.oneof(fc.constantFrom(...TESTS, ...CODE, '{', '}', '"', '/*', '#[test]', '\n'), fc.string());
  const property = fc.asyncProperty(fc.array(piece), async (pieces) => {
    const { blocks } = await outlineTests('lib.rs', Buffer.from(pieces.join('\n')));

    const bounds = blocks.flatMap(({ start, end }) => [start, end]);
    expect(bounds).toEqual(bounds.toSorted((a, b) => a - b));
  });
  await fc.assert(property, { seed: 1 });
});
