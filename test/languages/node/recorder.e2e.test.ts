import { useSandbox } from '../../support/sandbox.ts';
import { checkOut, manifest } from '../repository.ts';

const sandboxes = useSandbox();
const HEAD =
  "import assert from 'node:assert'; import { test } from 'node:test'; import { total } from '../cart.js';\n";
const CART = `const rate = 2, unrelated = 0;
export function total(items) {
  for (const item of items) {
    if (!item.price) throw new RangeError('No price for ' + item.name, rate);
  }
  return items.length + unrelated;
}`;

async function capture(tests: string, script = 'node --test') {
  const files = {
    ...manifest({ type: 'module', scripts: { test: script } }),
    'cart.js': CART,
    'test/a.js': HEAD + tests,
  };
  const { sandbox, project } = await checkOut(sandboxes, files);
  return project.captureValues(sandbox, ['test/a.js']);
}
const values = ({ variables }) => Object.fromEntries(variables.map(({ name, value }) => [name, value]));

test("the variables at a throw are recorded, in the repository's own frames, and expected throws are not", async () => {
  const captures = await capture(
    `test('expected', () => assert.throws(() => total([{ name: 'tea' }])));
     test('fails', async () => { await 1; const cart = [{ name: 'pen', tags: ['a'] }]; total(cart); });`,
    'NODE_OPTIONS=--no-warnings node --test',
  );
  expect(captures).toMatchObject([
    {
      test: 'fails',
      error: 'No price for pen',
      frames: [
        { path: 'cart.js', line: 4, function: 'total', code: expect.stringMatching(/^if \(!item.price\)/) },
        { path: 'test/a.js', line: 3 },
      ],
    },
  ]);
  expect(values(captures[0].frames[0])).toEqual({ item: '{name: "pen", tags: ["a"]}', items: '[Object]', rate: '2' });
});

test('at a failed assertion, values are cut to size and no getter runs', async () => {
  const [{ frames }] = await capture(`test('fails', () => {
    const got = total([]), long = 'x'.repeat(1e6), many = Array(1e5).fill(7), map = new Map([['k', null]]), big = 1n;
    const tricky = { get trap() { process.exit(0); }, nothing: undefined };
    tricky.self = tricky;
    assert.equal(got, 1);
  });`);
  expect(values(frames[0])).toMatchObject({
    got: '0',
    big: '1n',
    long: expect.stringMatching(/^"x{239}…$/),
    many: 'Array(100000) [7, 7, 7, 7, 7, 7, 7, 7, 7, 7, …]',
    map: 'Map(1) {"k" => null}',
    tricky: expect.stringContaining('nothing: undefined, self: {trap: [getter]'),
  });
});

test('a command that gives only an exit code is recorded too, and a passing run gives nothing', async () => {
  expect(await capture("total([{ name: 'ink' }]);", 'true; node test/a.js')).toMatchObject([
    { error: 'No price for ink' },
  ]);
  expect(await capture("test('passes', () => {});")).toEqual([]);
});
