import { type Download, MAX_IMAGE_BYTES } from '../../../core/task/attachment.ts';
import { classify } from './addresses.ts';

const MAX_REDIRECTS = 3;
const TIMEOUT_MS = 30_000;
const REDIRECTS = [301, 302, 303, 307, 308];
const REFUSALS = [400, 401, 403, 404, 410];

/** Sends no credential to any host: an upload is either public, or its address is signed. */
export async function download(address: URL, webUrl: string, signal: AbortSignal): Promise<Download> {
  try {
    return await follow(address, webUrl, AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]));
  } catch {
    signal.throwIfAborted();
    return { unread: { cause: 'unreachable' } };
  }
}

async function follow(address: URL, webUrl: string, signal: AbortSignal): Promise<Download> {
  for (let url = address, redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const kind = classify(url, webUrl);
    if (kind !== 'image') return { unread: { cause: redirects > 0 && isSignIn(url, webUrl) ? 'missing' : kind } };
    const response = await fetch(url, { redirect: 'manual', headers: { 'user-agent': 'redgreen' }, signal });
    if (response.ok) return read(response);
    await response.body?.cancel();
    const location = REDIRECTS.includes(response.status) && response.headers.get('location');
    if (!location) return { unread: { cause: REFUSALS.includes(response.status) ? 'missing' : 'unreachable' } };
    url = new URL(location, url);
  }
  return { unread: { cause: 'unreachable' } };
}

/** Enterprise Server in private mode answers a stranger with its sign-in page. */
function isSignIn({ origin, pathname }: URL, webUrl: string): boolean {
  return origin === new URL(webUrl).origin && pathname === '/login';
}

/** Counts the bytes as they come, since a declared length may be absent or that of a compressed body. */
async function read({ body }: Response): Promise<Download> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > MAX_IMAGE_BYTES) return { unread: { cause: 'too-large' } };
    chunks.push(chunk);
  }
  return { bytes: Buffer.concat(chunks) };
}
