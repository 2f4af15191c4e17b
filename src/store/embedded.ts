import { closeSync, existsSync, fsyncSync, openSync, readdirSync, writeSync } from 'node:fs';
import { rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { PGlite } from '@electric-sql/pglite';
import { NodeFS } from '@electric-sql/pglite/nodefs';

/** WebAssembly takes all of the default 128 MB at once, and the system caches the same files anyway. */
const SMALL_CACHE = ['-c', 'shared_buffers=32MB'];
/** Drops `-F`, which turns syncing off, and syncs the WAL with `fsync`, as the default `fdatasync` does nothing. */
const START_PARAMS = [
  ...PGlite.defaultStartParams.filter((param) => param !== '-F'),
  ...['-c', 'wal_sync_method=fsync'],
  ...SMALL_CACHE,
];
/** This file records that the whole folder has been synced once. From then on PostgreSQL syncs what it changes. */
const SYNCED_MARKER = 'redgreen-synced';
/** Some file systems cannot sync a folder, and the data folder's parent may be read-only or another user's. */
const IGNORED_SYNC_ERRORS = ['EINVAL', 'EROFS', 'EACCES'];

/** The parts of Emscripten's NODEFS that PGlite's types leave out. */
interface NodeFileSystem {
  readonly stream_ops: { fsync?(stream: { readonly nfd: number }): void };
  /** Turns Node's errors into errno values. */
  tryFSOperation(operation: () => void): void;
}

/** Adds `fsync` to NODEFS, which has none. Emscripten would report success without syncing. */
class SyncingFS extends NodeFS {
  override async init(...args: Parameters<NodeFS['init']>): ReturnType<NodeFS['init']> {
    const { emscriptenOpts } = await super.init(...args);
    const addFsync = ({ NODEFS }: { NODEFS: object }): void => {
      const nodefs = NODEFS as NodeFileSystem;
      nodefs.stream_ops.fsync = ({ nfd }) => nodefs.tryFSOperation(() => fsyncSync(nfd));
    };
    const preRun = [...(emscriptenOpts.preRun ?? []), addFsync];
    return { emscriptenOpts: { ...emscriptenOpts, preRun, onAbort: () => exitAfterPanic(this.rootDir) } };
  }
}

/** Opens the database in that folder, or creates it. A commit returns only once it is on disk. */
export async function openEmbedded(dir: string): Promise<PGlite> {
  using _unoptimised = withoutOptimisingCompiler();
  if (!existsSync(dir)) {
    // A kill or a power cut during initdb would leave a folder that cannot be opened, so it is built elsewhere.
    const staging = `${dir}.new`;
    await rm(staging, { recursive: true, force: true });
    await (await PGlite.create(staging, { initDbStartParams: SMALL_CACHE })).close();
    await syncOnce(staging);
    await rename(staging, dir);
  }
  await syncOnce(dir);
  // Sync both parents, because the directory entries for this folder and for the data folder may be new.
  for (const parent of [dirname(dir), dirname(dirname(dir))]) syncPath(parent);
  return await PGlite.create({ fs: new SyncingFS(dir), startParams: START_PARAMS });
}

/**
 * V8 takes 600 MB and seconds of CPU to optimise one of the functions that PostgreSQL first runs while it starts. It
 * never optimises a WebAssembly function that first runs under this filter, since function 0 is an import. The filter is
 * then lifted, because it applies to the whole process, and the code map's parsers do gain from being optimised.
 */
function withoutOptimisingCompiler(): Disposable {
  setFlagsFromString('--wasm-tier-up-filter=0');
  return { [Symbol.dispose]: () => setFlagsFromString('--wasm-tier-up-filter=-1') };
}

/** Syncs every file in the folder once, because neither PGlite's initdb nor release 0.1.0 synced what it wrote. */
async function syncOnce(dir: string): Promise<void> {
  const marker = join(dir, SYNCED_MARKER);
  if (existsSync(marker)) return;
  for (const name of ['.', ...readdirSync(dir, { recursive: true, encoding: 'utf8' })]) syncPath(join(dir, name));
  await writeFile(marker, '');
}

function syncPath(path: string): void {
  try {
    using file = new DisposableStack();
    fsyncSync(file.adopt(openSync(path, 'r'), closeSync));
  } catch (error) {
    if (!IGNORED_SYNC_ERRORS.includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
  }
}

/**
 * Exits when PostgreSQL aborts because it cannot write or sync its WAL. It recovers at the next start. PGlite would
 * otherwise catch the abort, and then block the event loop for ever in the next query.
 */
function exitAfterPanic(dir: string): never {
  try {
    writeSync(
      process.stderr.fd,
      `The embedded database in ${dir} had to stop. Check that its disk works and has free space, then start Redgreen again.\n`,
    );
  } finally {
    process.exit(1);
  }
}
