import fc from 'fast-check';
import { isPublicAddress } from '../../../src/sandbox/egress/policy.ts';

test.each([
  ...['0.0.0.0', '127.8.9.1', '10.1.2.3', '172.31.255.255', '192.168.0.1', '169.254.1.1', '100.64.0.1', '224.0.0.1'],
  ...['::', '::1', 'fe80::1', 'fe80::1%eth0', 'FD00::1', '::ffff:7f00:1', '2002:a00:1::', '', 'localhost', '127.1'],
])('%j is not public', (address) => {
  expect(isPublicAddress(address)).toBe(false);
});

test.each(['203.0.113.7', '172.32.0.1', '100.128.0.1', '2001:db8::1'])('%s is public', (address) => {
  expect(isPublicAddress(address)).toBe(true);
});

test('an IPv4 address is judged the same inside an IPv6 one', () => {
  const property = fc.property(fc.ipV4(), fc.constantFrom('::ffff:', '64:ff9b::'), (address, prefix) => {
    expect(isPublicAddress(prefix + address)).toBe(isPublicAddress(address));
  });
  fc.assert(property, { seed: 1 });
});
