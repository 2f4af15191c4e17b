import { turnToSpawn } from '../../src/lib/turn-to-spawn.ts';

test('the event loop turns between two starts, and a lone start does not wait for it', async () => {
  const order = [];
  const start = async (name) => {
    await turnToSpawn();
    order.push(name);
    setImmediate(() => order.push(`turn after ${name}`));
  };
  setImmediate(() => order.push('first turn'));

  await Promise.all(['a', 'b', 'c'].map(start));

  expect(order).toEqual(['a', 'first turn', 'turn after a', 'b', 'turn after b', 'c']);
});
