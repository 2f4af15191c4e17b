import type { LookupAddress } from 'node:dns';
import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { isPublicAddress } from './addresses.ts';
import type { Keyring } from './keyring.ts';
import { type Destination, judge, type Policy, type Verdict } from './policy.ts';
import { isExempt, tunnelThrough, type Upstream } from './upstream.ts';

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
