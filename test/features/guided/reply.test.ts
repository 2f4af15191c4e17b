import fc from 'fast-check';
import { fenced, readReply } from '../../../src/features/guided/sample.ts';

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

test('a call to `submit` will do', () => {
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
