import { globSync, writeFileSync } from 'node:fs';
import { symbolTool } from '../../src/agent/tools/symbol.ts';
import { useMapper } from './tree.ts';

const map = useMapper();

test('a new tree reads only the blobs that are new', async () => {
  await map({ 'one.js': 'first', 'two.js': 'second', 'image.bin': '\0' });
  await map({ 'moved.js': 'first', 'two.js': 'changed', 'copy.js': 'changed', 'image.bin': '\0' });
  expect(map.read).toEqual(['two.js']);
});

test('a damaged cache is built again', async () => {
  await map({ 'one.js': 'first' });
  for (const file of globSync(`${map.cacheDir}/*`)) writeFileSync(file, 'not a database'.repeat(100));
  expect(await (await map({ 'one.js': 'first' })).rank({ title: 'first', body: '', limit: 1 })).toHaveLength(1);
});

test('a cancelled task stops mapping', async () => {
  await expect(map({ 'one.js': 'never seen' }, AbortSignal.abort(new Error('stopped')))).rejects.toThrow('stopped');
});

test('the nearest test is the one named after the located file, with its closest case', async () => {
  const files = {
    'cart.py': 'def total(): pass',
    'tests/test_cart.py': 'def test_empty(): pass\n\ndef test_total(): total()',
    'tests/test_order.py': 'def test_total(): total()',
  };
  const search = { title: 'Wrong total', body: '', near: ['cart.py'], among: Object.keys(files).slice(1), limit: 5 };
  const [first, second] = await (await map(files)).nearestTests(search);
  expect([first.path, first.places[0].symbol, second.path]).toEqual([
    'tests/test_cart.py',
    'test_total',
    'tests/test_order.py',
  ]);
});

describe('the symbol tool', () => {
  const files = {
    'tests/test_cart.py': 'def test_it():\n    Cart().all()\n',
    'cart.py': '\uFEFFclass Cart:\r\n    # 表😀\r\n    def all(self):\r\n        return "all"  # all\r\n',
    'order.py': 'class Order:\n    def all(self):\n        return self.cart.all() + overall\n',
    'view.rb': 'cart.all\n',
  };
  const ask = async (name) => symbolTool(async (wanted) => (await map(files)).lookUp(wanted)).run({ name });

  test('shows the code, and uses outside comments and strings, source first', async () => {
    expect(await ask('Cart.all()')).toBe(
      [
        'Cart.all is defined at cart.py:2-4',
        '2:     # 表😀',
        '3:     def all(self):',
        '4:         return "all"  # all',
        '',
        'Used at:',
        'order.py:3: return self.cart.all() + overall  (in Order.all)',
        'view.rb:1: cart.all',
        'tests/test_cart.py:2: Cart().all()  (in test_it)',
      ].join('\n'),
    );
  });

  test('shows every definition of a bare name, and says when there is none', async () => {
    expect((await ask('all')).match(/is defined at/g)).toHaveLength(2);
    for (const name of ['missing', '.', '(']) expect(await ask(name)).toMatch(/No code has that name/);
  });
});
