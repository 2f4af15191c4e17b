import { BlockList, isIP } from 'node:net';
import { UsageError } from '../../lib/usage-error.ts';

const WEB_PORTS: readonly number[] = [80, 443];
const MAX_AUTHORITY_LENGTH = 260;
const AUTHORITY = /^([\w.-]+|\[[\da-f:.]+\])(?::(\d{1,5}))?$/i;

export interface Destination {
  /** In lower case, with no brackets and no final dot. */
  readonly host: string;
  readonly port: number;
}

export interface AllowRule {
  readonly host: string;
  /** Matches the names below `host` instead of `host` itself. */
  readonly subdomains: boolean;
  readonly ports: readonly number[];
}

export interface Policy {
  readonly registries: readonly Destination[];
  readonly allowed: readonly AllowRule[];
}

/** A registry may be on the operator's own network. Any other host must turn out to have public addresses. */
export type Verdict = 'registry' | 'if-public' | 'refused';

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

export function judge(policy: Policy, { host, port }: Destination): Verdict {
  if (policy.registries.some((registry) => registry.host === host && registry.port === port)) return 'registry';
  const matches = (rule: AllowRule): boolean =>
    rule.ports.includes(port) && (rule.subdomains ? host.endsWith(`.${rule.host}`) : host === rule.host);
  return policy.allowed.some(matches) ? 'if-public' : 'refused';
}

export function parseAllowRule(entry: string): AllowRule {
  const text = entry.trim();
  const subdomains = text.startsWith('*.');
  const authority = parseAuthority(subdomains ? text.slice(2) : text);
  if (!authority) {
    throw new UsageError(`AGENT_EGRESS_ALLOW holds ${JSON.stringify(entry)}: write host, host:port or *.domain.`);
  }
  return { host: authority.host, subdomains, ports: authority.port === null ? WEB_PORTS : [authority.port] };
}

/** Reads `host` or `host:port`. */
export function parseAuthority(text: string): { host: string; port: number | null } | null {
  const [, name, digits] = (text.length <= MAX_AUTHORITY_LENGTH && AUTHORITY.exec(text)) || [];
  const url = name ? URL.parse(`http://${name}`) : null;
  const port = digits ? Number(digits) : null;
  if (!url || port === 0 || (port ?? 0) > 65_535) return null;
  const { host } = destinationOf(url);
  return host ? { host, port } : null;
}

export function destinationOf(url: URL): Destination {
  const host = url.hostname.replace(/^\[|\]$|\.$/g, '');
  return { host, port: Number(url.port) || (url.protocol === 'https:' ? 443 : 80) };
}

export function authorityOf({ host, port }: Destination): string {
  return `${host.includes(':') ? `[${host}]` : host}:${port}`;
}

/** As the operator would write it in AGENT_EGRESS_ALLOW. */
export function nameOf(destination: Destination): string {
  return WEB_PORTS.includes(destination.port) ? destination.host : authorityOf(destination);
}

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
