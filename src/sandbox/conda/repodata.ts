// A channel lists its builds in one JSON file for each platform. That file has hundreds of megabytes, so it is read as
// a stream, once, into a database from which one package's builds can be read.
import { createReadStream } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { pipeline } from 'node:stream/promises';
import { createZstdDecompress, deflateRawSync, inflateRawSync } from 'node:zlib';
import { z } from 'zod';
import { MemberScanner } from './json-members.ts';

/** Raise it when the table changes. */
export const INDEX_FORMAT = 1;
const CHUNK_BYTES = 512 * 1024;
const MAX_RUN_LENGTH = 2000;
const MAX_KEY_BYTES = 256;
/** A record's key is its archive's file name, which is made of the package's name, its version and its build. */
const KEY = /^"(\w[\w.-]*)-(\w[\w.+!]*)-[\w.+]+\.(?:conda|tar\.bz2)"/;
const BY_NUMBERS = new Intl.Collator('en', { numeric: true });
const COMMA = Buffer.from(',');

const buildSchema = z.object({
  file: z.string(),
  subdir: z.string(),
  name: z.string(),
  version: z.string(),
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

/** Records of one package, as they are written in a listing. */
interface Run {
  readonly name: string;
  readonly versions: Set<string>;
  readonly records: Buffer[];
}

export async function writeIndex({ file, listings }: { file: string; listings: readonly Listing[] }): Promise<void> {
  using index = new DatabaseSync(file);
  index.exec('BEGIN; CREATE TABLE packages (name TEXT, subdir TEXT, versions TEXT, records BLOB)');
  const insert = index.prepare('INSERT INTO packages VALUES (?, ?, ?, ?)');
  for (const { subdir, file: listing } of listings) {
    const add = async (chunks: AsyncIterable<Buffer>): Promise<void> => {
      for await (const { name, versions, records } of runsIn(chunks)) {
        const text = Buffer.concat(records.flatMap((record) => [COMMA, record]).slice(1));
        insert.run(name, subdir, [...versions].join(' '), deflateRawSync(text, { level: 1 }));
      }
    };
    const source = createReadStream(listing, { highWaterMark: CHUNK_BYTES });
    if (listing.endsWith('.zst')) await pipeline(source, createZstdDecompress({ chunkSize: CHUNK_BYTES }), add);
    else await pipeline(source, add);
  }
  index.exec('CREATE INDEX by_name ON packages (name); COMMIT');
}

/** A listing is sorted by file name, so a package's records come in a few runs. */
async function* runsIn(chunks: AsyncIterable<Buffer>): AsyncGenerator<Run> {
  const scanner = new MemberScanner();
  const runs: Run[] = [];
  for await (const chunk of chunks) {
    for (const record of scanner.read(chunk)) addToRuns(runs, record);
    yield* runs.splice(0, runs.length - 1);
  }
  if (!scanner.isComplete) throw new SyntaxError('it is not a whole JSON document');
  yield* runs;
}

function addToRuns(runs: Run[], record: Buffer): void {
  const [, name, version] = KEY.exec(record.toString('latin1', 0, MAX_KEY_BYTES)) ?? [];
  if (!name || !version) return;
  const last = runs.at(-1);
  if (last?.name === name && last.records.length < MAX_RUN_LENGTH) {
    last.versions.add(version);
    last.records.push(record);
  } else runs.push({ name, versions: new Set([version]), records: [record] });
}

/** The newest is first. */
export function readVersions(file: string, name: string): string[] {
  using index = new DatabaseSync(file, { readOnly: true });
  const rows = index.prepare('SELECT versions FROM packages WHERE name = ?').all(name);
  const versions = [...new Set(rows.flatMap((row) => String(row.versions).split(' ')))];
  // A dash sorts before a dot, which puts 3.14.0rc1 before 3.14.0.
  const keyed = versions.map((version) => ({ version, key: `${version.replace(/(?<=\d)(?=[a-z])/, '-')}.` }));
  return keyed.sort((a, b) => BY_NUMBERS.compare(b.key, a.key)).map(({ version }) => version);
}

/** Returns the builds of the packages that the specs name, and with `dependencies`, of all that those depend on. */
export function readCandidates(file: string, specs: readonly string[], dependencies: boolean): Build[] {
  using index = new DatabaseSync(file, { readOnly: true });
  const select = index.prepare('SELECT subdir, records FROM packages WHERE name = ?');
  const names = new Set(specs.map(nameIn));
  const candidates: Build[][] = [];
  for (const name of names) {
    const builds = select.all(name).flatMap(buildsIn);
    // What a build expects of the system, such as `__win`, still decides whether it fits.
    if (!dependencies) for (const build of builds) build.depends = build.depends.filter((it) => it.startsWith('__'));
    for (const dependency of builds.flatMap(({ depends }) => depends)) names.add(nameIn(dependency));
    candidates.push(builds);
  }
  return candidates.flat();
}

export function nameIn(spec: string): string {
  return /^[\w.-]*/.exec(spec)?.[0] ?? '';
}

/** Leaves out a build whose record is malformed or has no checksum. */
function buildsIn({ subdir, records }: Record<string, unknown>): Build[] {
  const byFile = Object.entries<object>(JSON.parse(`{${inflateRawSync(records as Buffer)}}`));
  return byFile.flatMap(([file, record]) => buildSchema.safeParse({ ...record, file, subdir }).data ?? []);
}
