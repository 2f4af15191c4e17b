import { settingsSchema } from '../../src/core/task/settings.ts';
import { MIN_FILES_FOR_SNAPSHOT } from '../../src/workspace/bare-sandbox.ts';
import { CheckoutFactory } from '../../src/workspace/checkout-factory.ts';
import { neverAborted, sh, useSandbox } from '../support/sandbox.ts';
import { Repository } from './repository.ts';

const sandboxes = useSandbox();
const repository = new Repository();

async function startTask(files, provider = sandboxes) {
  const tree = await repository.tree(files);
  const state = { pins: { base: repository.tip(), start: repository.tip() } };
  const task = { repositoryId: 'a', settings: settingsSchema.parse({}), state };
  const checkouts = new CheckoutFactory({ task, mirror: repository.mirror, sandboxes: provider, signal: neverAborted });
  return { tree, checkouts };
}

test('a checkout for reading runs nothing until it is read, and gets its files once', async () => {
  let commands = 0;
  const open = async (signal) => {
    const sandbox = await sandboxes.open(signal);
    return { ...sandbox, run: (command) => sandbox.run(command).finally(() => commands++) };
  };
  const { tree, checkouts } = await startTask({ a: '1', b: '2' }, { open });
  await using checkout = await checkouts.bare(tree);
  expect(commands).toBe(0);

  const read = await Promise.all([sh(checkout.sandbox, 'cat a'), sh(checkout.sandbox, 'cat b')]);
  expect(read.map(({ stdout }) => stdout)).toEqual(['1', '2']);
  expect(commands).toBe(3);
});

test("a large repository's checkouts share a snapshot, and each has its own tree and nothing of another's", async () => {
  const many = Object.fromEntries(Array.from({ length: MIN_FILES_FOR_SNAPSHOT }, (_, i) => [`many/${i}`, '']));
  const first = await startTask({ ...many, changed: 'old', removed: '' });
  await using earlier = await first.checkouts.bare(first.tree);
  const writtenAt = (await sh(earlier.sandbox, 'touch stray; date -r many/0 +%s%N')).stdout;

  const second = await startTask({ ...many, changed: 'new', added: '' });
  await using later = await second.checkouts.bare(second.tree);
  const { stdout } = await sh(later.sandbox, 'date -r many/0 +%s%N; ls; git status --short; cat changed');
  expect(stdout).toBe(`${writtenAt}added\nchanged\nmany\nnew`);
});
