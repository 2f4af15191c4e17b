import type { LookupAddress } from 'node:dns';
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { connect, type Socket } from 'node:net';
import { unescape as decode } from 'node:querystring';
import { UsageError } from '../../lib/usage-error.ts';
import type { Keyring } from './keyring.ts';
import {
  authorityOf,
  type Destination,
  destinationOf,
  isPublicAddress,
  judge,
  type Policy,
  type Verdict,
} from './policy.ts';
import { basicAuthorization } from './registry-settings.ts';

export interface Route {
  readonly policy: Policy;
  readonly upstream: Upstream | null;
  readonly keyring?: Keyring;
  /** Where the registries keep their files. Finding out takes requests, so it is asked only of a refused host. */
  downloadHosts?(): Promise<readonly Destination[]>;
  resolve(host: string): Promise<LookupAddress[]>;
}

/** Connects if the policy allows it, and else returns null. A refused name is not even looked up: DNS carries data. */
export async function dial(route: Route, destination: Destination, signal: AbortSignal): Promise<Socket | null> {
  const verdict = await verdictOn(route, destination);
  if (verdict === 'refused') return null;
  const upstream = route.upstream && !isExempt(route.upstream, destination) ? route.upstream : null;
  if (upstream && verdict === 'registry') return tunnelThrough(upstream, destination, signal);

  // Behind a proxy, outside names often do not resolve at all.
  const addresses = await route.resolve(destination.host).catch((error) => (upstream ? [] : Promise.reject(error)));
  const isPublic = addresses.every(({ address }) => isPublicAddress(address));
  if (verdict === 'if-public' && !isPublic && !(await isDownloadHost(route, destination))) return null;
  if (upstream) return tunnelThrough(upstream, destination, signal);

  const socket = connect({
    ...destination,
    signal,
    autoSelectFamily: true,
    // The addresses that were checked, not those of a second answer.
    lookup: (_host, _options, found) => process.nextTick(found, null, addresses),
  });
  await once(socket, 'connect');
  return socket;
}

async function verdictOn(route: Route, destination: Destination): Promise<Verdict> {
  const verdict = judge(route.policy, destination);
  return verdict === 'refused' && (await isDownloadHost(route, destination)) ? 'registry' : verdict;
}

async function isDownloadHost({ downloadHosts }: Route, destination: Destination): Promise<boolean> {
  return judge({ registries: (await downloadHosts?.()) ?? [], allowed: [] }, destination) === 'registry';
}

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
