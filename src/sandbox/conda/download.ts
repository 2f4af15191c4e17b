import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';
import { unescape as decode } from 'node:querystring';
import pRetry from 'p-retry';
import { basic, ServiceError } from '../../lib/http.ts';
import { explainNetworkRefusal } from '../../lib/network-refusal.ts';

const MAX_DOWNLOAD_MS = 30 * 60_000;
const RETRY_MS = 250;
const RETRY_LATER = 'Try again later, or set AGENT_RUNTIME_MIRROR to a mirror that this machine reaches.';

export interface Channel {
  /** It may hold credentials, so it is never shown. */
  readonly url: string;
  readonly retries: number;
  /** An attempt fails when nothing arrives for this long. */
  readonly stallMs: number;
}

export interface Download {
  /** Below the channel's address. */
  readonly path: string;
  readonly target: string;
  readonly maxBytes: number;
  readonly sha256?: string;
}

/** Why one attempt failed, with the remedy. */
interface Failure {
  readonly reason: string;
  readonly status?: number;
  readonly isFinal?: boolean;
}

/** Throws a `ServiceError`. It uses this thread's `fetch`, which follows the operator's proxy and authorities. */
export async function download(channel: Channel, file: Download, signal: AbortSignal): Promise<void> {
  let failure: Failure | null = null;
  const attemptOrThrow = async (): Promise<void> => {
    failure = null;
    failure = await attempt(channel, file, signal);
    if (failure)
      throw new ServiceError(`Could not fetch ${file.path} of conda-forge. ${failure.reason}`, failure.status);
  };
  const shouldRetry = (): boolean => failure !== null && !failure.isFinal;
  await pRetry(attemptOrThrow, { retries: channel.retries, minTimeout: RETRY_MS, factor: 4, shouldRetry, signal });
}

async function attempt({ url, stallMs }: Channel, file: Download, signal: AbortSignal): Promise<Failure | null> {
  const { origin, pathname, username, password } = new URL(url);
  await using target = await open(file.target, 'w');
  const tooSlow = new AbortController();
  using stall = setTimeout(() => tooSlow.abort(), stallMs);
  using _deadline = setTimeout(() => tooSlow.abort(), MAX_DOWNLOAD_MS);
  try {
    // Mirrors redirect to their storage, and `fetch` sends no credentials to another origin.
    const response = await fetch(`${origin}${pathname.replace(/\/$/, '')}/${file.path}`, {
      headers: username || password ? { authorization: basic(decode(username), decode(password)) } : {},
      signal: AbortSignal.any([signal, tooSlow.signal]),
    });
    if (!response.ok) {
      await response.body?.cancel();
      return failureOfStatus(response.status);
    }
    return await save(response, file, async (chunk) => {
      await target.appendFile(chunk);
      stall.refresh();
    });
  } catch (error) {
    signal.throwIfAborted();
    if (tooSlow.signal.aborted) return { reason: `The download stalled or took too long. ${RETRY_LATER}` };
    // A fault of the network is a TypeError. Any other, such as a full disk, is not the channel's.
    if ((error as Error).name !== 'TypeError') throw error;
    const refusal = explainNetworkRefusal(error);
    if (refusal) return { reason: refusal, isFinal: true };
    return { reason: `The connection failed or was cut off. ${RETRY_LATER}` };
  }
}

async function save(
  { body }: Response,
  { maxBytes, sha256 }: Download,
  write: (chunk: Uint8Array) => Promise<void>,
): Promise<Failure | null> {
  const hash = createHash('sha256');
  let bytes = 0;
  for await (const chunk of body ?? []) {
    bytes += chunk.length;
    if (bytes > maxBytes) return { reason: `It is larger than ${maxBytes} bytes. Check the mirror.`, isFinal: true };
    hash.update(chunk);
    await write(chunk);
  }
  if (sha256 === undefined || hash.digest('hex') === sha256) return null;
  return { reason: "Its SHA-256 is not the one in the channel's index. Check the mirror and any proxy before it." };
}

function failureOfStatus(status: number): Failure {
  const answer = `The server answered HTTP ${status}.`;
  if (status >= 500 || status === 408 || status === 429) return { reason: `${answer} ${RETRY_LATER}`, status };
  const remedy = 'Set AGENT_RUNTIME_MIRROR to the address of a whole mirror, with `user:password@` if it wants them.';
  return { reason: `${answer} ${remedy}`, status, isFinal: true };
}
