import { createHash } from 'node:crypto';
import { rename, stat, utimes } from 'node:fs/promises';
import path from 'node:path';
import pLimit from 'p-limit';
import { ServiceError } from '../../lib/http.ts';
import { nullOn } from '../host-files.ts';
import { type Download, download } from './download.ts';
import { type Build, INDEX_FORMAT, type Listing } from './repodata.ts';
import type { SharedFolder } from './shared-folder.ts';
import type { RunJob } from './threads.ts';

const HOUR_MS = 3_600_000;
export const INDEX_LIFE_MS = 24 * HOUR_MS;
const RETRIES = 2;
const STALL_MS = 30_000;
const DOWNLOADS_AT_ONCE = 4;
const MAX_DOWNLOAD_BYTES = 1024 ** 3;

export interface ChannelOptions {
  readonly folder: SharedFolder;
  readonly mirror: string | null;
  /** In conda's words, as in `linux-64`. */
  readonly platform: string;
  readonly run: RunJob;
}

/** conda-forge, or the operator's mirror of it. */
export class Channel {
  readonly #options: ChannelOptions;
  readonly #indexName: string;
  #url: string | null;

  constructor(options: ChannelOptions) {
    const mirror = URL.parse(options.mirror ?? '');
    this.#options = options;
    this.#indexName = `index-${digest([INDEX_FORMAT, options.platform, mirror?.origin, mirror?.pathname])}`;
    this.#url = options.mirror;
  }

  /** Calls `read` with the file of the channel's index, which is fetched first if it is missing or a day old. */
  async withIndex<T>(signal: AbortSignal, read: (file: string) => T | Promise<T>): Promise<T> {
    const { folder } = this.#options;
    const file = path.join(folder.dir, this.#indexName);
    using _claim = await folder.claim(this.#indexName, signal);
    if ((await stateOf(file)) !== 'fresh') {
      await folder.fill(this.#indexName, signal, (scratch) => this.#refresh(file, scratch, signal));
    }
    return await read(file);
  }

  /** Saves each archive in `target` under its own name. No download is still running when it returns or throws. */
  async fetchArchives(builds: readonly Build[], target: string, signal: AbortSignal): Promise<void> {
    const failure = new AbortController();
    const shared = AbortSignal.any([signal, failure.signal]);
    await pLimit(DOWNLOADS_AT_ONCE).map(builds, ({ subdir, file, sha256 }) =>
      this.#download({ path: `${subdir}/${file}`, target: path.join(target, file), sha256 }, RETRIES, shared).catch(
        (error) => failure.abort(error),
      ),
    );
    shared.throwIfAborted();
  }

  async #refresh(file: string, scratch: string, signal: AbortSignal): Promise<void> {
    const state = await stateOf(file);
    if (state === 'fresh') return;
    const [next, retries] = [path.join(scratch, 'index'), state === 'missing' ? RETRIES : 0];
    try {
      const listings: Listing[] = [];
      for (const subdir of [this.#options.platform, 'noarch']) {
        listings.push(await this.#fetchListing(subdir, scratch, retries, signal));
      }
      const explain = (reason: string): Error =>
        new ServiceError(`Could not read the index of conda-forge: ${reason}. Check AGENT_RUNTIME_MIRROR.`);
      await this.#options.run('writeIndex', { file: next, listings }, signal, explain);
      await rename(next, file);
    } catch (error) {
      if (state === 'missing' || !(error instanceof ServiceError)) throw error;
      // Go on with the old index, and ask again in an hour.
      const time = new Date(Date.now() - INDEX_LIFE_MS + HOUR_MS);
      await utimes(file, time, time);
    }
  }

  async #fetchListing(subdir: string, scratch: string, retries: number, signal: AbortSignal): Promise<Listing> {
    const fetchAs = async (name: string): Promise<Listing> => {
      const file = path.join(scratch, `${subdir}-${name}`);
      await this.#download({ path: `${subdir}/${name}`, target: file }, retries, signal);
      return { subdir, file };
    };
    return fetchAs('repodata.json.zst').catch((error) => {
      // Some mirrors keep only the uncompressed file.
      if (error instanceof ServiceError && error.status === 404) return fetchAs('repodata.json');
      throw error;
    });
  }

  async #download(file: Omit<Download, 'maxBytes'>, retries: number, signal: AbortSignal): Promise<void> {
    this.#url ??= await this.#options.run('defaultChannel', undefined, signal, (reason) => new Error(reason));
    await download({ url: this.#url, retries, stallMs: STALL_MS }, { ...file, maxBytes: MAX_DOWNLOAD_BYTES }, signal);
  }
}

async function stateOf(index: string): Promise<'missing' | 'old' | 'fresh'> {
  const found = await stat(index).catch(nullOn('ENOENT'));
  if (!found) return 'missing';
  return Math.abs(Date.now() - found.mtimeMs) < INDEX_LIFE_MS ? 'fresh' : 'old';
}

/** It is short, because a prefix's path must fit in the room that a package has left for it. */
export function digest(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 20);
}
