import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import type { Socket } from 'node:net';
import { unescape as decode } from 'node:querystring';
import { UsageError } from '../../lib/usage-error.ts';
import { basicAuthorization } from './credentials.ts';
import { authorityOf, type Destination, destinationOf } from './policy.ts';

/** The proxy through which the operator's own machine reaches the outside. */
export interface Upstream {
  readonly url: URL;
  /** The entries of NO_PROXY. */
  readonly exceptions: readonly string[];
}

export function findUpstream(hostEnv: NodeJS.ProcessEnv): Upstream | null {
  const setting = (hostEnv.https_proxy || hostEnv.HTTPS_PROXY)?.trim();
  if (!setting) return null;
  const url = URL.parse(setting.includes('://') ? setting : `http://${setting}`);
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    throw new UsageError('HTTPS_PROXY is not an http:// or https:// URL: correct it or unset it.');
  }
  const exceptions = (hostEnv.no_proxy || hostEnv.NO_PROXY || '').toLowerCase().split(/[\s,]+/);
  return { url, exceptions: exceptions.filter(Boolean) };
}

export function isExempt({ exceptions }: Upstream, destination: Destination): boolean {
  const names = [destination.host, authorityOf(destination)];
  return exceptions.some((entry) => {
    const domain = entry.replace(/^\*?\./, '');
    return entry === '*' || names.some((name) => name === domain || name.endsWith(`.${domain}`));
  });
}

export async function tunnelThrough({ url }: Upstream, destination: Destination, signal: AbortSignal): Promise<Socket> {
  const authority = authorityOf(destination);
  const credential = basicAuthorization(decode(url.username), decode(url.password));
  const request = (url.protocol === 'https:' ? https : http).request({
    ...destinationOf(url),
    method: 'CONNECT',
    path: authority,
    headers: { host: authority, ...(url.username && { 'proxy-authorization': credential }) },
    agent: false,
    signal,
  });
  const [response, socket, head] = (await once(request.end(), 'connect')) as [http.IncomingMessage, Socket, Buffer];
  if (response.statusCode !== 200) {
    socket.destroy();
    throw new Error(`HTTPS_PROXY answered ${response.statusCode}`);
  }
  socket.unshift(head);
  return socket;
}
