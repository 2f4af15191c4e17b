import fc from 'fast-check';
import { Declarations } from '../../../src/stages/shared/test-results.ts';

const result = (file, name) => ({ id: `${file} > ${name}`, file, name, status: 'passed', failure: null });
const TESTS = [
  result('a.js', 'works'),
  result('a.js', 'still works'),
  result('a.js', 'sum > is quick'),
  result('a.js', 'mean > is quick'),
  result('a.js', 'mean > rounds'),
  result('b.js', 'works'),
  result('c.py', 'TestSum > test_sum[1]'),
  result('c.py', 'TestSum > test_summary'),
  result(null, 'Orphan > passes'),
];
const named = (id, tests = TESTS) => new Declarations([{ id, reason: '' }]).namedAmong(tests).map((test) => test.id);

test.each([
  ['a.js > works', ['a.js > works']],
  [' ./a.js  ›  still  works\r\n', ['a.js > still works']],
  ['a.js > rounds', ['a.js > mean > rounds']],
  ['a.js > mean', ['a.js > mean > is quick', 'a.js > mean > rounds']],
  ['still works', ['a.js > still works']],
  ['c.py::TestSum::test_sum', ['c.py > TestSum > test_sum[1]']],
  ['d.java > passes', ['null > Orphan > passes']],
  ['works', []],
  ['a.js > is quick', []],
  ['b.js > still works', []],
  ['a.js > work', []],
  ['a.js', []],
  ['', []],
])('"%s" names %j', (id, expected) => {
  expect(named(id)).toEqual(expected);
});

test('the id of a test names that test, and none with another title or file', () => {
  const title = fc
    .array(fc.constantFrom('a', 'b', 'ab'), { minLength: 1, maxLength: 3 })
    .map((words) => words.join(' '));
  const tests = fc.uniqueArray(
    fc.tuple(fc.constantFrom('a.js', 'aa.js'), title).map(([file, name]) => result(file, name)),
    {
      selector: ({ id }) => id,
    },
  );
  fc.assert(
    fc.property(tests, (all) => {
      for (const { id } of all) expect(named(id, all)).toEqual([id]);
    }),
    { seed: 15 },
  );
});
