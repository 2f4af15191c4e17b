import { once } from 'node:events';
import http from 'node:http';
import { addAbortSignal } from 'node:stream';
import { CappedOutput } from '../capped-output.ts';
import { dial, type Route } from './dial.ts';
import { redirectOf } from './forward.ts';
import { type Destination, destinationOf } from './policy.ts';
import type { RegistrySettings } from './registry-settings.ts';

const ASK_TIMEOUT_MS = 15_000;
const MAX_ANSWER_BYTES = 1024 * 1024;

/**
 * Where the registries keep their files: the host that each names for its sample download, and the one that a
 * registry then redirects to. No command has a say in these requests, so the hosts are trusted like the registries.
 */
export async function findDownloadHosts(route: Route, registries: readonly RegistrySettings[]): Promise<Destination[]> {
  const samples = registries.flatMap((registry) => registry.samples ?? []);
  const found = samples.map(async (sample) => {
    const file = sample.downloadIn((await ask(route, 'GET', sample.url)).text);
    if (!file) return [];
    const redirect = await ask(route, 'HEAD', file).then(({ redirect }) => redirect);
    return (redirect ? [file, redirect] : [file]).map(destinationOf);
  });
  return (await Promise.all(found)).flat();
}

/** A host that the route refuses, or that fails, has answered nothing. */
async function ask(route: Route, method: string, url: URL): Promise<{ text: string; redirect: URL | null }> {
  const signal = AbortSignal.timeout(ASK_TIMEOUT_MS);
  const nothing = { text: '', redirect: null };
  const via = url.protocol === 'https:' ? route : { ...route, upstream: null };
  const socket = await dial(via, destinationOf(url), signal).catch(() => null);
  if (!socket) return nothing;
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
    return nothing;
  } finally {
    socket.destroy();
  }
}
