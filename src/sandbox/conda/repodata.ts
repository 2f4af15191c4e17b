// A channel lists its builds in one JSON file for each platform. That file has hundreds of megabytes, so it is read as
// a stream, once, into a database from which one package's builds can be read.
import { createReadStream } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { pipeline } from 'node:stream/promises';
import { createZstdDecompress, deflateRawSync, inflateRawSync } from 'node:zlib';
import { z } from 'zod';

const MAX_RECORD_BYTES = 1024 ** 2;
const MAX_LISTING_BYTES = 4 * 1024 ** 3;
const [QUOTE, BACKSLASH, OPEN, CLOSE] = Buffer.from('"\\{}');
/** A record is in a section, which is in the document. */
const RECORD_DEPTH = 3;

const buildSchema = z.object({
  file: z.string().regex(/^\w[\w.+!-]*\.(conda|tar\.bz2)$/),
  subdir: z.string(),
  name: z.string(),
  version: z.string().regex(/^\w[\w.+!]*$/),
  build: z.string(),
  build_number: z.int().nonnegative(),
  sha256: z.hash('sha256').toLowerCase(),
  depends: z.array(z.string()).default([]),
  constrains: z.array(z.string()).optional(),
  track_features: z.string().nullish(),
  timestamp: z.int().optional(),
  noarch: z.union([z.string(), z.boolean()]).nullish(),
  python_site_packages_path: z.string().nullish(),
});
/** One archive of a package, under the field names of conda's format. */
export type Build = z.infer<typeof buildSchema>;

export interface Listing {
  readonly subdir: string;
  /** JSON, which is compressed if the name ends in `.zst`. */
  readonly file: string;
}

/** Leaves out a build whose record is malformed or has no checksum. */
export async function writeIndex({ file, listings }: { file: string; listings: readonly Listing[] }): Promise<void> {
  using index = new DatabaseSync(file);
  index.exec('BEGIN; CREATE TABLE packages (name TEXT, versions TEXT, builds BLOB)');
  const insert = index.prepare('INSERT INTO packages VALUES (?, ?, ?)');
  // A listing is sorted by file name, so a package's builds come in a few runs. Each run is one row.
  let run: Build[] = [];
  const endRun = (): void => {
    const versions = [...new Set(run.map(({ version }) => version))].join(' ');
    if (run[0]) insert.run(run[0].name, versions, deflateRawSync(JSON.stringify(run), { level: 1 }));
    run = [];
  };
  for (const { subdir, file: listing } of listings) {
    const add = async (chunks: AsyncIterable<Buffer>): Promise<void> => {
      for await (const [name, record] of recordsIn(chunks)) {
        const { data: build } = buildSchema.safeParse(Object.assign(record, { file: name, subdir }));
        if (build?.name !== run[0]?.name) endRun();
        if (build) run.push(build);
      }
    };
    const source = createReadStream(listing);
    await (listing.endsWith('.zst') ? pipeline(source, createZstdDecompress(), add) : pipeline(source, add));
  }
  endRun();
  index.exec('CREATE INDEX by_name ON packages (name); COMMIT');
}

/** The newest is first. */
export function readVersions(file: string, name: string): string[] {
  using index = new DatabaseSync(file, { readOnly: true });
  const rows = index.prepare('SELECT versions FROM packages WHERE name = ?').all(name);
  const versions = [...new Set(rows.flatMap((row) => String(row.versions).split(' ')))];
  // A dash sorts before a dot, which puts 3.14.0rc1 before 3.14.0.
  const keyed = versions.map((version) => ({ version, key: `${version.replace(/(?<=\d)(?=[a-z])/, '-')}.` }));
  const { compare } = new Intl.Collator('en', { numeric: true });
  return keyed.sort((a, b) => compare(b.key, a.key)).map(({ version }) => version);
}

/** Returns the builds of the packages that the specs name, and with `dependencies`, of all that those depend on. */
export function readCandidates(file: string, specs: readonly string[], dependencies: boolean): Build[] {
  using index = new DatabaseSync(file, { readOnly: true });
  const select = index.prepare('SELECT builds FROM packages WHERE name = ?');
  const names = new Set(specs.map(nameIn));
  const candidates: Build[][] = [];
  for (const name of names) {
    const builds = select.all(name).flatMap((row): Build[] => JSON.parse(`${inflateRawSync(row.builds as Buffer)}`));
    if (!dependencies) for (const build of builds) build.depends = [];
    for (const dependency of builds.flatMap(({ depends }) => depends)) names.add(nameIn(dependency));
    candidates.push(builds);
  }
  return candidates.flat();
}

export function nameIn(spec: string): string {
  return /^[\w.-]*/.exec(spec)?.[0] ?? '';
}

/** Yields each object that is two levels down in a JSON document, with its key. Throws unless the document is whole. */
export async function* recordsIn(chunks: AsyncIterable<Buffer>): AsyncGenerator<[string, object]> {
  const scanner = new Scanner();
  for await (const chunk of chunks) yield* scanner.read(chunk);
  if (!scanner.isComplete) throw new SyntaxError('it is not a whole JSON document');
}

class Scanner {
  isComplete = false;
  #bytes = 0;
  #depth = 0;
  #isInString = false;
  #isEscaped = false;
  /** What has been read of the current record, from its key on. */
  #unfinished: Buffer = Buffer.alloc(0);

  read(chunk: Buffer): [string, object][] {
    this.#bytes += chunk.length;
    if (this.#bytes > MAX_LISTING_BYTES || this.#unfinished.length > MAX_RECORD_BYTES) {
      throw new RangeError('it is too large');
    }
    const text = Buffer.concat([this.#unfinished, chunk]);
    const records: [string, object][] = [];
    let start = 0;
    for (let at = this.#unfinished.length; at < text.length; at++) {
      const token = this.#tokenOf(text[at]);
      if (token === QUOTE && this.#depth < RECORD_DEPTH) start = at;
      else if (token === OPEN) this.#depth++;
      else if (token === CLOSE && this.#close()) {
        records.push(...Object.entries<object>(JSON.parse(`{${text.toString('utf8', start, at + 1)}}`)));
      }
    }
    this.#unfinished = text.subarray(start);
    return records;
  }

  /** Returns null for the inside and the end of a string. */
  #tokenOf(byte: number | undefined): number | null | undefined {
    if (!this.#isInString) {
      this.#isInString = byte === QUOTE;
      return byte;
    }
    this.#isInString = this.#isEscaped || byte !== QUOTE;
    this.#isEscaped = !this.#isEscaped && byte === BACKSLASH;
    return null;
  }

  /** Returns whether the brace ends a record. */
  #close(): boolean {
    this.isComplete = this.#depth === 1;
    return this.#depth-- === RECORD_DEPTH;
  }
}
