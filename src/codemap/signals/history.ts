import type { PastChange } from '../../domain/location.ts';
import type { Atlas, MappedFile } from '../atlas.ts';
import { Tally } from '../tally.ts';

/** A commit that changes more is a sweep, and says nothing about any one file. */
const MAX_CHANGED_FILES = 30;
/** Added to a file's commits, so that a single one proves little. */
const DOUBT = 2;

/** The share of these files' commits in which another file changed too. The first file counts most. */
export function changedWith(
  atlas: Atlas,
  history: readonly PastChange[],
  files: readonly MappedFile[],
): Tally<MappedFile> {
  const byPath = new Map(atlas.files.map((file) => [file.path, file]));
  const tally = new Tally<MappedFile>();
  for (const [rank, file] of files.entries()) {
    const own = history.filter(({ paths }) => paths.length <= MAX_CHANGED_FILES && paths.includes(file.path));
    for (const other of own.flatMap(({ paths }) => paths.flatMap((path) => byPath.get(path) ?? []))) {
      if (other !== file) tally.add(other, 1 / (1 + rank) / (own.length + DOUBT), file.path);
    }
  }
  return tally;
}
