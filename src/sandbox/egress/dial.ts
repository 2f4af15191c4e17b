import type { LookupAddress } from 'node:dns';
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { connect, type Socket } from 'node:net';
import { unescape as decode } from 'node:querystring';
import { addAbortSignal } from 'node:stream';
import { type Proxies, proxyFor } from '../../lib/proxy.ts';
import { CappedOutput } from '../capped-output.ts';
import { redirectOf } from './forward.ts';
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
import { basicAuthorization, type RegistrySettings } from './registry-settings.ts';

export interface Route {
  readonly policy: Policy;
  /** The proxies through which the operator's own machine reaches the outside. */
  readonly upstreams: Proxies;
  readonly keyring?: Keyring;
  /**
   * Returns the registries' download hosts. That takes requests, so it is called only for a host that would be refused.
   */
  downloadHosts?(): Promise<readonly Destination[]>;
  resolve(host: string): Promise<LookupAddress[]>;
}

const SAMPLE_TIMEOUT_MS = 15_000;
const MAX_ANSWER_BYTES = 1024 * 1024;

/**
 * Connects if the policy allows it, or returns null. A refused name is not resolved, since a DNS query can leak data.
 */
export async function dial(route: Route, target: URL, signal: AbortSignal): Promise<Socket | null> {
  const destination = destinationOf(target);
  const verdict = await verdictOn(route, destination);
  if (verdict === 'refused') return null;
  const upstream = proxyFor(route.upstreams, target);
  if (upstream && verdict === 'registry') return tunnelThrough(upstream, destination, signal);

  // Tolerate a failed lookup behind an upstream proxy, where outside names often do not resolve.
  const addresses = await route.resolve(destination.host).catch((error) => (upstream ? [] : Promise.reject(error)));
  const isPublic = addresses.every(({ address }) => isPublicAddress(address));
  if (verdict === 'if-public' && !isPublic && !(await isDownloadHost(route, destination))) return null;
  if (upstream) return tunnelThrough(upstream, destination, signal);

  const socket = connect({
    ...destination,
    signal,
    autoSelectFamily: true,
    // Connect to the addresses that were checked, since a second lookup could return different ones.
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

/**
 * Tunnels plain HTTP too. A proxy that is sent the request itself may quote it in an error page, and the command would
 * read the proxy's password there.
 */
async function tunnelThrough(url: URL, destination: Destination, signal: AbortSignal): Promise<Socket> {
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
    throw new Error(`Proxy response (${response.statusCode}) to CONNECT`);
  }
  socket.unshift(head);
  return socket;
}

/**
 * Finds the registries' download hosts: the host that each names for its sample download, and the one that a
 * registry then redirects to. No command can influence these requests, so the hosts are trusted like the registries.
 */
export async function findDownloadHosts(route: Route, registries: readonly RegistrySettings[]): Promise<Destination[]> {
  const samples = registries.flatMap((registry) => registry.samples ?? []);
  const found = samples.map(async (sample) => {
    const file = sample.downloadIn((await fetchSample(route, 'GET', sample.url)).text);
    if (!file) return [];
    const redirect = await fetchSample(route, 'HEAD', file).then(({ redirect }) => redirect);
    return (redirect ? [file, redirect] : [file]).map(destinationOf);
  });
  return (await Promise.all(found)).flat();
}

/** Returns an empty answer for a host that is refused or that fails. */
async function fetchSample(route: Route, method: string, url: URL): Promise<{ text: string; redirect: URL | null }> {
  const signal = AbortSignal.timeout(SAMPLE_TIMEOUT_MS);
  const emptyAnswer = { text: '', redirect: null };
  const socket = await dial(route, url, signal).catch(() => null);
  if (!socket) return emptyAnswer;
  try {
    addAbortSignal(signal, socket).on('error', () => {});
    const authorization = route.keyring?.authorizationFor(method, url);
    const request = http.request({
      createConnection: () => route.keyring?.secure(socket, url) ?? socket,
      method,
      path: url.pathname + url.search,
      headers: { host: url.host, ...(authorization && { authorization }) },
    });
    const [answer] = (await once(request.on('error', () => {}).end(), 'response')) as [http.IncomingMessage];
    const body = new CappedOutput(MAX_ANSWER_BYTES);
    for await (const chunk of answer) body.add(chunk);
    return { text: body.toBuffer().toString(), redirect: redirectOf(answer, url) };
  } catch {
    return emptyAnswer;
  } finally {
    socket.destroy();
  }
}
