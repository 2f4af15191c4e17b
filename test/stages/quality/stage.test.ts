import fc from 'fast-check';
import { newErrors } from '../../../src/stages/quality/new-errors.ts';
import { quality } from '../../../src/stages/quality/stage.ts';
import { InstallError } from '../../../src/workspace/checkout-factory.ts';
import { change, pinsAt } from '../../core/pipeline/simulation.ts';

test('an install that fails after verification is an error to retry, and does not fail the task', async () => {
  const step = { ok: false, command: 'npm ci', output: '503', refusedHosts: [] };
  const checkouts = {
    project: async () => ({ analysers: [{ command: 'eslint .' }] }),
    installed: () => Promise.reject(new InstallError('import', 'It does not install', step)),
  };
  const state = { pins: pinsAt('c0'), candidate: { change: change('tree'), verdicts: {} } };

  expect(await quality.run({ state, checkouts, mirror: { trees: { of: async () => 'base' } } })).toEqual({
    status: 'errored',
    reason: 'It does not install: `npm ci` failed.',
  });
});

const old = { path: 'a.js', line: 3, rule: 'eqeqeq', message: 'Use ===.', code: 'a == b', isOnChangedLine: false };
const changed = { ...old, isOnChangedLine: true };

test.each([
  ['has shifted', old, { ...old, line: 30 }],
  ['was edited', changed, { ...changed, code: 'a == c' }],
  ['has moved to another file', changed, { ...changed, path: 'b.js' }],
  ['is quoted in its message', { ...old, message: 'See line 3.' }, { ...old, message: 'See line 4.' }],
])('an error whose line %s is not new', (_, before, after) => {
  expect(newErrors([before], [after])).toEqual([]);
});

test('of two errors that look alike, the one on the added line is new', () => {
  expect(newErrors([old], [changed, { ...old, line: 9 }])).toEqual([changed]);
});

test('fixing one error does not excuse another', () => {
  const others = [
    { ...changed, rule: 'no-var' },
    { ...changed, path: 'b.js', code: 'x == y' },
  ];
  expect(newErrors([changed], others)).toEqual(others);
});

test('however old errors shift, exactly as many are new as were added', () => {
  const word = fc.constantFrom('a', 'b');
  const errors = fc.array(
    fc.record({ path: word, line: fc.nat(), rule: word, message: word, code: word, isOnChangedLine: fc.boolean() }),
  );
  const property = fc.property(errors, errors, (before, added) => {
    const after = [...added, ...before.map((error) => ({ ...error, line: error.line + 7 }))];
    expect(newErrors(before, after)).toHaveLength(added.length);
  });
  fc.assert(property, { seed: 1 });
});
