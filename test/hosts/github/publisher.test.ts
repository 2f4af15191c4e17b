import { Publisher } from '../../../src/hosts/github/publish/publisher.ts';
import { useStore } from '../../store/database.ts';

const held = useStore();
const BAD_GATEWAY = { status: 502, message: 'Server Error' };

/** A thing on a GitHub that takes a moment to create it, and fails as `faults` say. */
function slowResource(faults = []) {
  const made = [];
  const repository = { key: crypto.randomUUID() };
  const resource = {
    key: 'thing',
    find: async () => made[0] ?? null,
    async create() {
      const { error, takesEffect = !error } = faults.shift() ?? {};
      await new Promise((resolve) => setTimeout(resolve, 50));
      if (takesEffect) made.push(made.length + 1);
      if (error) throw error;
      return made.length;
    },
  };
  const ensure = () => new Publisher(repository, { store: held.store, secrets: [] }).ensure(resource);
  const intent = () => held.store.publications.get(repository.key, resource.key);
  const intend = (digest) => held.store.publications.set(repository.key, resource.key, { remoteId: null, digest });
  return { made, ensure, intent, intend };
}

test('workers that ensure one thing at once create it once', async () => {
  const { made, ensure } = slowResource();
  expect([await Promise.all([ensure(), ensure(), ensure()]), made]).toEqual([[1, 1, 1], [1]]);
});

test('of workers that find the intent of a dead one, one creates the thing', async () => {
  const { made, ensure, intend } = slowResource();
  await intend(new Date(0).toISOString());
  expect([await Promise.all([ensure(), ensure()]), made]).toEqual([[1, 1], [1]]);
});

test.each([true, false])(
  'a write that fails is looked for before it is repeated (took effect: %s)',
  async (takesEffect) => {
    const { made, ensure } = slowResource([{ error: BAD_GATEWAY, takesEffect }]);
    expect([await ensure(), made]).toEqual([1, [1]]);
  },
);

test('a worker that gives up keeps no other waiting', async () => {
  const { ensure, intent } = slowResource([{ error: { status: 422, message: 'No.' } }]);
  await expect(ensure()).rejects.toMatchObject({ status: 422 });
  expect(await intent()).toEqual({ remoteId: null, digest: null });
});
