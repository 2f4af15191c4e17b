import { posix } from 'node:path';
import { kindOf } from '../file-kinds.ts';
import type { CodeGraph, MappedFile } from '../graph.ts';
import type { Issue, IssueText } from '../issue.ts';
import { Tally } from '../tally.ts';

const MAX_MENTIONS = 500;
/** A name that fits more files than this, such as `index.js`, points at none of them. */
const MAX_NAMESAKES = 4;

/** A run of path characters, then a frame's line as JavaScript, Python, IPython or C# give it, or else a link's. */
const PATH_AND_LINE =
  /([\w\p{sc=Latin}\p{sc=Cyrillic}@./\\-]+)(?:(?::|", line |:line )(\d{1,7})|( in )\S{1,80}\(|#L(\d{1,7}))?/gu;

export interface Mentions {
  /** Files that the text names by path. */
  readonly paths: Tally<MappedFile>;
  /** Files in its stack traces. Inner frames count more. */
  readonly frames: Tally<MappedFile>;
  /** The line that is named in each, by the innermost frame. */
  readonly lines: ReadonlyMap<MappedFile, number>;
}

type PathAndKind = Pick<MappedFile, 'path' | 'kind'>;

interface Mention<File> {
  /** The files that it may mean. */
  readonly fits: readonly File[];
  /** Zero where it gives none. */
  readonly line: number;
}

export function findMentions({ files }: CodeGraph, issue: Issue): Mentions {
  const { trace, others } = mentionsIn(files, issue);
  const [paths, frames] = [new Tally<MappedFile>(), new Tally<MappedFile>()];
  for (const { fits } of others) for (const file of fits) paths.raise(file, 1 / fits.length);
  const innermostFirst = [...new Set(trace.flatMap(({ fits }) => fits))];
  for (const [depth, file] of innermostFirst.entries()) frames.raise(file, 1 / (1 + depth));
  const lines = [...trace, ...others].flatMap(({ fits, line }) =>
    fits.filter(({ summary }) => line > 0 && line <= summary.lineCount).map((file) => [file, line] as const),
  );
  return { paths, frames, lines: new Map(lines.reverse()) };
}

/**
 * Returns the paths that a text names unambiguously: those outside its stack traces, then those in them, innermost
 * first.
 */
export function namedPaths(paths: readonly string[], text: IssueText): string[] {
  const { trace, others } = mentionsIn(
    paths.map((path) => ({ path, kind: kindOf(path) })),
    text,
  );
  return [
    ...new Set([...others, ...trace].flatMap(({ fits }) => (fits.length === 1 ? fits.map(({ path }) => path) : []))),
  ];
}

/** Finds the files that a text mentions. It compares the ends of paths, since the reporter's paths have other roots. */
function mentionsIn<File extends PathAndKind>(
  files: readonly File[],
  { title, body }: IssueText,
): Record<'trace' | 'others', Mention<File>[]> {
  const byName = Map.groupBy(files, ({ path }) => posix.basename(path).toLowerCase());
  const named = `${title}\n${body}`
    .matchAll(PATH_AND_LINE)
    .map(([, path = '', line, inFunction, linked]) => ({
      parts: partsOf(path.replace(/\.{1,3}$/, '')),
      isFrame: Boolean(line ?? inFunction),
      line: Number(line ?? linked ?? 0),
    }))
    .filter(({ parts: [name = ''] }) => name.includes('.') && byName.has(name))
    .take(MAX_MENTIONS)
    .map((mention) => ({ ...mention, fits: bestFits(mention.parts, byName.get(mention.parts[0] ?? '') ?? []) }))
    .toArray();

  const trace = named.filter(({ isFrame, fits }) => isFrame && fits[0]?.kind === 'source');
  // Python prints the innermost frame last.
  if (trace[0]?.parts[0]?.endsWith('.py')) trace.reverse();
  return { trace, others: named.filter((mention) => !trace.includes(mention)) };
}

/** The file's name first, then its folders outward. */
function partsOf(path: string): string[] {
  return path.toLowerCase().split(/[\\/]/).filter(Boolean).reverse();
}

function bestFits<File extends PathAndKind>(written: readonly string[], namesakes: readonly File[]): File[] {
  const fits = namesakes.flatMap((file) => {
    const parts = partsOf(file.path);
    const differs = parts.findIndex((part, index) => part !== written[index]);
    const shared = differs === -1 ? parts.length : differs;
    // A file of the same name in another folder belongs to some library, unless ours is a root such as `src`.
    return shared === 1 && written.length > 1 && parts.length > 2 ? [] : [{ file, shared }];
  });
  const most = fits.reduce((max, { shared }) => Math.max(max, shared), 0);
  const closest = fits.filter(({ shared }) => shared === most).map(({ file }) => file);
  const sources = closest.filter(({ kind }) => kind === 'source');
  const chosen = sources.length > 0 ? sources : closest;
  return chosen.length > MAX_NAMESAKES ? [] : chosen;
}
