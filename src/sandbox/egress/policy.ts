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
