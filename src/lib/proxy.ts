// The operator's own proxy, through which this machine reaches the outside.

import { unescape as decode } from 'node:querystring';
import ipaddr from 'ipaddr.js';
import { UsageError } from './usage-error.ts';

export const PROXY_VARIABLES = ['HTTPS_PROXY', 'HTTP_PROXY', 'NO_PROXY'];
/** No proxy can reach these for us. */
const ALWAYS_DIRECT = [
  ...['localhost', '127.0.0.1', '127.0.0.0/8', '::1'],
  // A container's own host.
  ...['host.docker.internal', 'host.containers.internal'],
  // Where a cloud gives this machine its credentials.
  '169.254.169.254',
];
const HOST_AND_PORT = /^\[?(.+?)\]?:(\d+)$/;

type Variables = Readonly<Record<string, string | undefined>>;

export interface Proxies {
  /** For `https:` addresses. */
  readonly https: URL | null;
  /** For `http:` addresses. */
  readonly http: URL | null;
  /** What is reached directly: `*`, a name with those below it, an address or a range. A name may have a port. */
  readonly exceptions: readonly string[];
}

/** As in curl, a variable in lower case wins. Throws a UsageError, which never shows a value. */
export function readProxies(variables: Variables): Proxies {
  const read = (name: string): string => (variables[name.toLowerCase()] || variables[name] || '').trim();
  const entries =
    read('NO_PROXY')
      .toLowerCase()
      .match(/[^\s,]+/g) ?? [];
  return {
    https: parseProxyUrl('HTTPS_PROXY', read('HTTPS_PROXY')),
    http: parseProxyUrl('HTTP_PROXY', read('HTTP_PROXY')),
    exceptions: [...new Set([...entries.map((entry) => entry.replace(/^\*?\.|^\[(.*)\]$/, '$1')), ...ALWAYS_DIRECT])],
  };
}

/** Returns the proxy for an address, or null if it is reached directly. */
export function proxyFor({ https, http, exceptions }: Proxies, target: URL): URL | null {
  const host = target.hostname.replace(/^\[|\]$|\.$/g, '');
  if (exceptions.some((entry) => covers(entry, host, portOf(target)))) return null;
  return target.protocol === 'https:' ? https : http;
}

/** The same settings for other programs, each of which knows only some of the spellings. */
export function proxyVariables({ https, http, exceptions }: Proxies): Record<string, string> {
  // The port is always written, because curl takes 1080 for a proxy that names none.
  const format = (url: URL): string =>
    `${url.protocol}//${url.username && `${url.username}:${url.password}@`}${url.hostname}:${portOf(url)}`;
  const variables = Object.entries({
    ...(https && { HTTPS_PROXY: format(https) }),
    ...(http && { HTTP_PROXY: format(http) }),
    ...((https || http) && { NO_PROXY: exceptions.includes('*') ? '*' : exceptions.join(',') }),
  });
  return Object.fromEntries([...variables, ...variables.map(([name, value]) => [name.toLowerCase(), value])]);
}

export function portOf({ port, protocol }: URL): number {
  return Number(port) || (protocol === 'https:' ? 443 : 80);
}

function parseProxyUrl(name: string, setting: string): URL | null {
  if (!setting) return null;
  const url = URL.parse(setting.includes('://') ? setting : `http://${setting}`);
  if (!url || !/^https?:$/.test(url.protocol) || url.pathname + url.search + url.hash !== '/') {
    throw new UsageError(
      `${name} must be a URL such as http://user:password@proxy.example.com:3128, with any #, / or ? in the password percent-encoded. SOCKS proxies and PAC files are not supported.`,
    );
  }
  // Encode what is left, since some clients throw on a `%` that starts no escape.
  url.username = encodeURIComponent(decode(url.username));
  url.password = encodeURIComponent(decode(url.password));
  return url;
}

function covers(entry: string, host: string, port: number): boolean {
  if (ipaddr.isValidCIDR(entry)) {
    const [address, range] = [ipaddr.isValid(host) && ipaddr.parse(host), ipaddr.parseCIDR(entry)];
    return address && address.kind() === range[0].kind() && address.match(range);
  }
  const [, name = entry, onlyPort = port] = (!ipaddr.isValid(entry) && HOST_AND_PORT.exec(entry)) || [];
  return Number(onlyPort) === port && (name === '*' || host === name || host.endsWith(`.${name}`));
}
