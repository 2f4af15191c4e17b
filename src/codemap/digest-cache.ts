import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { deserialize, serialize } from 'node:v8';
import { DIGEST_VERSION, type Digest } from './digest.ts';

const BUSY_TIMEOUT_MS = 60_000;
/** SQLite's codes for a damaged file, and for one that is no database. */
const DAMAGED = new Set([11, 26]);

/** One repository's digests, by key. Several threads and processes may use it at once. Null stands for an unreadable file. */
export class DigestCache implements Disposable {
  readonly #db: DatabaseSync;

  private constructor(file: string) {
    this.#db = new DatabaseSync(file, { timeout: BUSY_TIMEOUT_MS });
  }

  /** A damaged cache is thrown away, and the work is done on an empty one. */
  static use<T>(dir: string, work: (cache: DigestCache) => T): T {
    const file = join(dir, `codemap-${DIGEST_VERSION}.sqlite`);
    const attempt = (): T => {
      mkdirSync(dir, { recursive: true, mode: 0o700 });
      using cache = new DigestCache(file);
      cache.#db.exec(
        'pragma page_size = 16384; pragma mmap_size = 1073741824; pragma synchronous = off; create table if not exists digests (key text primary key, digest blob)',
      );
      return work(cache);
    };
    try {
      return attempt();
    } catch (error) {
      if (!(error instanceof Error && 'errcode' in error && DAMAGED.has(Number(error.errcode)))) throw error;
      for (const suffix of ['', '-journal']) rmSync(file + suffix, { force: true });
      return attempt();
    }
  }

  missing(keys: readonly string[]): string[] {
    const query = 'select value from json_each(?) where value not in (select key from digests)';
    const rows = this.#db.prepare(query).all(JSON.stringify(keys));
    return rows.map(({ value }) => String(value));
  }

  read(keys: readonly string[]): Map<string, Digest | null> {
    const query = 'select key, digest from digests where key in (select value from json_each(?))';
    const rows = this.#db.prepare(query).iterate(JSON.stringify(keys));
    return new Map(rows.map(({ key, digest }) => [String(key), deserialize(digest as Uint8Array) as Digest | null]));
  }

  write(digests: ReadonlyMap<string, Digest | null>): void {
    const rows = [...digests].map(([key, digest]) => [key, serialize(digest)] as const);
    const insert = this.#db.prepare('insert or ignore into digests values (?, ?)');
    this.#db.exec('begin immediate');
    for (const row of rows) insert.run(...row);
    this.#db.exec('commit');
  }

  [Symbol.dispose](): void {
    this.#db.close();
  }
}
