import { kindOf } from '../../codemap/file-kinds.ts';
import { best, Tally } from '../../codemap/tally.ts';

const LIKELY_FILES = 5;
/** What a path counts for when the issue names it, where the most related work's files count 1. */
const NAMED_WEIGHT = 1.2;
/** Nearly every change brings a test or a changelog entry. */
const NOT_SOURCE_FACTOR = 0.3;

export interface Work {
  readonly paths: readonly string[];
  readonly relatedness: number;
}

/** `named` is surest first. Only files that exist today are given. */
export function likelyFiles(
  related: readonly Work[],
  named: readonly string[],
  existing: ReadonlySet<string>,
): string[] {
  const top = Math.max(...related.map(({ relatedness }) => relatedness));
  const tally = new Tally<string>();
  for (const { paths, relatedness } of related) {
    const sources = Math.max(paths.filter((path) => kindOf(path) === 'source').length, 1);
    for (const path of paths) tally.add(path, (relatedness / top) ** 2 / Math.sqrt(sources));
  }
  for (const [rank, path] of named.entries()) tally.add(path, NAMED_WEIGHT / Math.sqrt(1 + rank));
  const weightOf = (path: string): number => tally.of(path) * (kindOf(path) === 'source' ? 1 : NOT_SOURCE_FACTOR);
  return best(
    tally.keys().filter((path) => existing.has(path)),
    weightOf,
    LIKELY_FILES,
  );
}
