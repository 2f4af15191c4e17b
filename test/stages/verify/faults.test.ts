import fc from 'fast-check';
import { fingerprint } from '../../../src/stages/verify/problems.ts';

const message = (actual, n) =>
  `expected 6, got {"total":${actual}} (${n}.5 ms) in /tmp/run${n}/a at 0x${n}f on localhost:${n}
2026-01-01T00:00:${n}Z src/sum.js:${n}:7
    at frame${n} (a.js)`;

test('two failures are the same exactly when their values are', () => {
  const property = fc.property(fc.nat(3), fc.nat(3), fc.nat(9999), fc.nat(9999), (a, b, noise, other) => {
    const isSame = fingerprint(['first', message(a, noise)]) === fingerprint([message(b, other), 'first']);
    expect(isSame).toBe(a === b);
  });
  fc.assert(property, { seed: 1 });
});
