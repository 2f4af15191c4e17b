import { posix } from 'node:path';

const MAX_MENTIONS = 200;
/** A name that fits more files than this, such as `index.js`, points at none of them. */
const MAX_NAMESAKES = 3;

/** A run of path characters, then the line as JavaScript, Python, C# or a GitHub link gives it. */
const PATH_AND_LINE = /([\p{L}\p{N}_@./\\-]+)(?:(?::|", line |:line |#L|\()(\d{1,7}))?/gu;

export interface Mention {
  /** From 0 to 1: how surely the text means this file. */
  readonly strength: number;
  readonly line: number | null;
}

/** The files that a text names, by path or in a stack frame. The reporter's paths start elsewhere, so tails are compared. */
export function findMentions(text: string, paths: readonly string[]): Map<string, Mention> {
  const byName = Map.groupBy(paths, (path) => posix.basename(path).toLowerCase());
  const mentions = new Map<string, Mention>();
  const named = text
    .matchAll(PATH_AND_LINE)
    .map(([, path = '', line]) => ({ parts: partsOf(path.replace(/\.{1,3}$/, '')), line: line ? Number(line) : null }))
    .filter(({ parts }) => parts[0]?.includes('.') && byName.has(parts[0]))
    .take(MAX_MENTIONS);

  for (const { parts, line } of named) {
    const fits = bestFits(parts, byName.get(parts[0] ?? '') ?? []);
    for (const { path, whole } of fits) {
      const earlier = mentions.get(path);
      const strength = Math.max((whole ? 1 : 0.5) / fits.length, earlier?.strength ?? 0);
      mentions.set(path, { strength, line: earlier?.line ?? line });
    }
  }
  return mentions;
}

/** The file's name first, then its folders outward. */
function partsOf(path: string): string[] {
  return path.toLowerCase().split(/[\\/]/).filter(Boolean).reverse();
}

function bestFits(written: readonly string[], namesakes: readonly string[]): { path: string; whole: boolean }[] {
  const fits = namesakes.map((path) => {
    const parts = partsOf(path);
    const differs = parts.findIndex((part, index) => part !== written[index]);
    const shared = differs === -1 ? parts.length : differs;
    return { path, shared, whole: shared === parts.length || shared === written.length };
  });
  const most = fits.reduce((max, { shared }) => Math.max(max, shared), 0);
  const best = fits.filter(({ shared }) => shared === most);
  return best.length > MAX_NAMESAKES ? [] : best;
}
