import { Publisher } from '../../../src/hosts/github/publish/publisher.ts';
import { useStore } from '../../store/database.ts';

const held = useStore();
const BLANK = { remoteId: null, contentHash: null, reservedUntil: null };
const BAD_GATEWAY = { status: 502, message: 'Server Error' };

/** A resource that takes a moment to create, and fails once for each of `errors`. */
function slowResource(errors = []) {
  const made = [];
  const repository = { key: crypto.randomUUID() };
  const resource = {
    key: 'comment',
    find: async () => made[0] ?? null,
    async create() {
      const { error, takesEffect = !error } = errors.shift() ?? {};
      await new Promise((resolve) => setTimeout(resolve, 50));
      if (takesEffect) made.push(made.length + 1);
      if (error) throw error;
      return made.length;
    },
  };
  const ensure = () => new Publisher(repository, { store: held.store, secrets: [] }).ensure(resource);
  const stored = () => held.store.publications.get(repository.key, resource.key);
  const reserve = (reservedUntil) =>
    held.store.publications.set(repository.key, resource.key, { ...BLANK, reservedUntil });
  return { made, ensure, stored, reserve };
}

test('workers that ensure one resource at once create it once', async () => {
  const { made, ensure } = slowResource();
  expect([await Promise.all([ensure(), ensure(), ensure()]), made]).toEqual([[1, 1, 1], [1]]);
});

test("only one worker takes over a crashed worker's reservation", async () => {
  const { made, ensure, reserve } = slowResource();
  await reserve(new Date(0));
  expect([await Promise.all([ensure(), ensure()]), made]).toEqual([[1, 1], [1]]);
});

test.each([true, false])(
  'a write that fails is looked for before it is repeated (took effect: %s)',
  async (takesEffect) => {
    const { made, ensure } = slowResource([{ error: BAD_GATEWAY, takesEffect }]);
    expect([await ensure(), made]).toEqual([1, [1]]);
  },
);

test('a worker that gives up releases its reservation', async () => {
  const { ensure, stored } = slowResource([{ error: { status: 422, message: 'No.' } }]);
  await expect(ensure()).rejects.toMatchObject({ status: 422 });
  expect(await stored()).toEqual(BLANK);
});

test('a publication is stored as last written, for one repository', async () => {
  const { publications } = held.store;
  const written = { ...BLANK, remoteId: '7', contentHash: 'abc' };
  await publications.set('1', 'status', BLANK);
  await publications.set('1', 'status', written);
  expect([await publications.get('1', 'status'), await publications.get('2', 'status')]).toEqual([written, null]);
});
