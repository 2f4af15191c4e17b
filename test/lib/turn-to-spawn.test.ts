import { setTimeout as sleep } from 'node:timers/promises';
import { aheadOfSpawns, turnToSpawn } from '../../src/lib/turn-to-spawn.ts';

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

test('a start waits for urgent work, but not for ever', async () => {
  const order = [];
  await Promise.all([
    aheadOfSpawns(sleep(15).then(() => order.push('urgent'))),
    turnToSpawn().then(() => order.push('start')),
  ]);
  const stuck = Promise.withResolvers();
  const failing = aheadOfSpawns(stuck.promise);
  await turnToSpawn();
  stuck.reject(new Error('Down'));

  await expect(failing).rejects.toThrow('Down');
  expect(order).toEqual(['urgent', 'start']);
});
