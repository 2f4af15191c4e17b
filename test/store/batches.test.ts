import { setImmediate as turn } from 'node:timers/promises';
import { inBatches } from '../../src/store/batches.ts';

function heldWrites() {
  const writes = [];
  const add = inBatches((items) => {
    writes.push({ items: [...items], ...Promise.withResolvers() });
    return writes.at(-1).promise;
  });
  return { add, writes };
}

test('those that come during a write share the next, and each settles as its own write does', async () => {
  const { add, writes } = heldWrites();
  const first = add('a');
  await turn();
  const outcomes = Promise.allSettled([first, add('b'), add('c')]);
  writes[0].reject(new Error('Down'));
  await turn();
  writes[1].resolve();

  expect((await outcomes).map(({ status }) => status)).toEqual(['rejected', 'fulfilled', 'fulfilled']);
  expect(writes.map(({ items }) => items)).toEqual([['a'], ['b', 'c']]);
});

test('a write that hangs does not hold up the next for good', async () => {
  const add = inBatches(([item]) => (item === 'hangs' ? new Promise(() => {}) : Promise.resolve()));
  void add('hangs');
  await turn();
  await expect(add('next')).resolves.toBeUndefined();
});

test('a burst is written in order, in batches of a limited size', async () => {
  const batches = [];
  const add = inBatches(async (items) => void batches.push(items));
  const items = Array.from({ length: 70 }, (_, i) => i);
  await Promise.all(items.map(add));
  expect([batches.flat(), batches.map(({ length }) => length)]).toEqual([items, [32, 32, 6]]);
});
