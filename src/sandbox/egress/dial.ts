import type { LookupAddress } from 'node:dns';
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { connect, type Socket } from 'node:net';
import { unescape as decode } from 'node:querystring';
import { addAbortSignal } from 'node:stream';
import { UsageError } from '../../lib/usage-error.ts';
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
  readonly upstream: Upstream | null;
  readonly keyring?: Keyring;
  /**
   * Returns the registries' download hosts. That takes requests, so it is called only for a host that would be refused.
   */
  downloadHosts?(): Promise<readonly Destination[]>;
  resolve(host: string): Promise<LookupAddress[]>;
}

/** The proxy through which the operator's own machine reaches the outside. */
export interface Upstream {
  readonly url: URL;
  /** The entries of NO_PROXY. */
  readonly exceptions: readonly string[];
}

const SAMPLE_TIMEOUT_MS = 15_000;
const MAX_ANSWER_BYTES = 1024 * 1024;

/**
 * Connects if the policy allows it, or returns null. A refused name is not resolved, since a DNS query can leak data.
 */
export async function dial(route: Route, destination: Destination, signal: AbortSignal): Promise<Socket | null> {
  const verdict = await verdictOn(route, destination);
  if (verdict === 'refused') return null;
  const upstream = route.upstream && !isExempt(route.upstream, destination) ? route.upstream : null;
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

async function tunnelThrough({ url }: Upstream, destination: Destination, signal: AbortSignal): Promise<Socket> {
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
  const via = url.protocol === 'https:' ? route : { ...route, upstream: null };
  const socket = await dial(via, destinationOf(url), signal).catch(() => null);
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
