import { BlockList, isIP } from 'node:net';

const INTERNAL_RANGES: readonly (readonly [string, number])[] = [
  ['0.0.0.0', 8], // this host
  ['10.0.0.0', 8],
  ['100.64.0.0', 10], // carrier-grade NAT, and many VPNs
  ['127.0.0.0', 8],
  ['169.254.0.0', 16], // link-local, where clouds serve credentials
  ['172.16.0.0', 12],
  ['192.0.0.0', 24],
  ['192.168.0.0', 16],
  ['198.18.0.0', 15],
  ['224.0.0.0', 3], // multicast, reserved and broadcast
  ['::', 96], // unspecified, loopback and IPv4-compatible
  ['64:ff9b:1::', 48], // a site's own NAT64
  ['2002::', 16], // 6to4, which can wrap any IPv4 address
  ['fc00::', 7],
  ['fe80::', 9], // link-local and site-local
  ['ff00::', 8],
];

const NAT64_PREFIX = '64:ff9b::';
const NAT64_PREFIX_BITS = 96;

/** False for loopback, link-local and private addresses in any spelling, and for whatever is not an address. */
export function isPublicAddress(address: string): boolean {
  const version = isIP(address);
  if (version === 0 || address.includes('%')) return false;
  return !internalAddresses().check(address, version === 4 ? 'ipv4' : 'ipv6');
}

/** A `BlockList` matches IPv4-mapped addresses against its IPv4 rules by itself. */
function internalAddresses(): BlockList {
  const list = new BlockList();
  for (const [network, bits] of INTERNAL_RANGES) {
    if (isIP(network) === 6) {
      list.addSubnet(network, bits, 'ipv6');
    } else {
      list.addSubnet(network, bits, 'ipv4');
      list.addSubnet(NAT64_PREFIX + network, NAT64_PREFIX_BITS + bits, 'ipv6');
    }
  }
  return list;
}
