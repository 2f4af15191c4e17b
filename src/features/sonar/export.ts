import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { TreeFile, TreeFiles } from '../../lib/files.ts';
import { ServiceError } from '../../lib/http.ts';

const MAX_FILE_BYTES = 1024 * 1024;
const MAX_FILES = 50_000;
const MAX_TOTAL_BYTES = 500 * 1024 * 1024;

/** Languages that SonarQube analyses from their text, with no build. */
const SOURCE = /\.(?:[cm]?[jt]s|[jt]sx|vue|css|scss|less|html|py|go|java|kt|scala|rb|php)$/i;
/** Covers `..` and `.git`, tools' hidden settings, and packages that an analyser might load. */
const UNWANTED_SEGMENT = /^(?:\.|node_modules$|$)|[\\\p{Cc}]/iu;

/**
 * Only source text is handed to the scanner. Its own properties, manifests, build files and wrappers are not: from
 * those, it and its analysers take programs to run and further paths to read.
 */
export function isExported({ path, size }: TreeFile): boolean {
  return size <= MAX_FILE_BYTES && SOURCE.test(path) && !path.split('/').some((part) => UNWANTED_SEGMENT.test(part));
}

/** Writes plain files that cannot be executed, and never a link, into a new folder. */
export async function exportSources(files: TreeFiles, folder: string, signal: AbortSignal): Promise<void> {
  const sources = files.entries.filter((file) => !file.isLinked && isExported(file));
  if (sources.length > MAX_FILES || sources.reduce((sum, { size }) => sum + size, 0) > MAX_TOTAL_BYTES) {
    throw new ServiceError(
      `SonarQube is given at most ${MAX_FILES} source files and ${MAX_TOTAL_BYTES / 2 ** 20} MB, and this repository has more.`,
    );
  }
  await mkdir(folder);
  for await (const { file, bytes } of files.readMany(sources)) {
    signal.throwIfAborted();
    const path = join(folder, file.path);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, bytes, { mode: 0o600 });
  }
}
