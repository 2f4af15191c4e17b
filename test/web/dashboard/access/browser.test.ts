import fc from 'fast-check';
import { returnPath } from '../../../../src/web/auth/browser.ts';
import { addressOf } from '../../../../src/web/dashboard/access/guesses.ts';

test('the way back after signing in never leaves the dashboard', () => {
  const piece = fc.constantFrom(
    '/',
    '\\',
    '..',
    '/dashboard',
    'https:',
    'javascript:',
    'a.test',
    '@',
    '?',
    '\r\n',
    '%2e',
    '表',
  );
  const isInside = (pieces) => /^\/dashboard([/?][!-~]*)?$/.test(returnPath(pieces.join('')));
  expect(fc.check(fc.property(fc.array(piece), isInside), { seed: 1, numRuns: 2000 }).counterexample).toBeNull();
});

test.each([
  ['203.0.113.9', '192.0.2.1', '203.0.113.9'],
  ['::ffff:172.18.0.1', '192.0.2.1, 198.51.100.2', '198.51.100.2'],
  ['::1', undefined, '::1'],
  ['', '192.0.2.1', ''],
])('a request from %s, forwarded for %s, counts against %s', (peer, forwarded, address) => {
  expect(addressOf({ peer, headers: { 'x-forwarded-for': forwarded } })).toBe(address);
});
