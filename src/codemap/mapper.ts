import { availableParallelism } from 'node:os';
import { extname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Piscina } from 'piscina';
import { grammarOf } from '../languages/index.ts';
import type { TreeFile, TreeFiles } from '../lib/files.ts';
import { CodeMap, type RunJob } from './code-map.ts';
import { isSearchable, kindOf } from './file-kinds.ts';
import type { CachedFile } from './jobs.ts';

const MAX_TREE_BYTES = 400 * 1024 * 1024;
const BATCH_BYTES = 1024 * 1024;
const THREADS = Math.min(availableParallelism(), 4);
/** An idle thread ends after this long, because it holds the parser's memory while it lives. */
const IDLE_MS = 20_000;
/** A thread costs about 70 MB, so a small job waits this long for the one before it, and only then takes another. */
const QUEUE_WAIT_MS = 1000;

type Batch = (CachedFile & { bytes: Uint8Array })[];

/** Builds code maps on worker threads: a blocked event loop would miss its heartbeats, and lose its task. */
export class Mapper implements AsyncDisposable {
  readonly #pool = new Piscina({
    filename: new URL(`jobs${extname(import.meta.url)}`, import.meta.url).href,
    minThreads: 0,
    maxThreads: THREADS,
    idleTimeout: IDLE_MS,
  });
  #lastInTurn: Promise<unknown> = Promise.resolve();
  readonly #runNow: RunJob = (name, job) => this.#pool.run(job, { name });
  readonly #run: RunJob = (name, job) => {
    const turn = Promise.race([this.#lastInTurn, sleep(QUEUE_WAIT_MS, null, { ref: false })]);
    const result = turn.then(() => this.#runNow(name, job));
    this.#lastInTurn = result.catch(() => {});
    return result;
  };

  /** Reads only the blobs that the cache in `cacheDir` does not know. No two repositories may share that folder. */
  async map(files: TreeFiles, cacheDir: string, signal: AbortSignal): Promise<CodeMap> {
    const chosen = withinBudget(files.entries.filter(isSearchable));
    const tree = { cacheDir, entries: chosen.map(entryOf) };
    const missing = new Set(await this.#run('missing', tree));
    const batches = inBatches(
      files,
      chosen.filter((file) => missing.delete(entryOf(file).key)),
    );
    const lanes = Array.from({ length: THREADS }, async () => {
      for await (const batch of batches) {
        signal.throwIfAborted();
        await this.#summarize(cacheDir, batch);
      }
    });
    await Promise.all(lanes);
    return new CodeMap(tree, files, this.#run);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#pool.destroy();
  }

  /** A file that crashes the parser is found by bisection, and read as text. */
  async #summarize(cacheDir: string, files: Batch): Promise<void> {
    const isFull = files.reduce((size, { bytes }) => size + bytes.length, 0) >= BATCH_BYTES;
    try {
      await (isFull ? this.#runNow : this.#run)('summarizeFiles', { cacheDir, files, asText: false });
    } catch {
      if (files.length === 1) return this.#run('summarizeFiles', { cacheDir, files, asText: true });
      const middle = files.length >> 1;
      for (const half of [files.slice(0, middle), files.slice(middle)]) await this.#summarize(cacheDir, half);
    }
  }
}

function entryOf({ path, blob }: TreeFile): CachedFile {
  return { path, key: `${blob} ${grammarOf(path)}` };
}

/** Limits the size of a large tree, and prefers its source files. */
function withinBudget(files: readonly TreeFile[]): TreeFile[] {
  const { source = [], rest = [] } = Object.groupBy(files, ({ path }) =>
    kindOf(path) === 'source' ? 'source' : 'rest',
  );
  let bytes = 0;
  return [...source, ...rest].filter(({ size }) => {
    bytes += size;
    return bytes <= MAX_TREE_BYTES;
  });
}

async function* inBatches(files: TreeFiles, wanted: readonly TreeFile[]): AsyncGenerator<Batch> {
  let [batch, size]: [Batch, number] = [[], 0];
  for await (const { file, bytes } of files.readMany(wanted)) {
    // Copy the bytes, or the whole buffer behind this view would be sent to the thread.
    batch.push({ ...entryOf(file), bytes: new Uint8Array(bytes) });
    size += bytes.length;
    if (size < BATCH_BYTES) continue;
    yield batch;
    [batch, size] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}
