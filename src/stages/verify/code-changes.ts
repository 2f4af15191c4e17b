import { linesWithoutComments } from '../../codemap/syntax.ts';
import type { Project } from '../../languages/project.ts';
import { type FileChange, type Hunk, linesOf, type Trees } from '../../workspace/trees.ts';
import { splitTests } from '../shared/test-hunks.ts';

const REGULAR_FILE = /^100/;

/** A source file that the change adds or edits. */
export interface CodeFile {
  readonly path: string;
  /** Empty for a new file. */
  readonly before: Buffer;
  readonly after: Buffer;
  readonly isNew: boolean;
  /** Those that change more than comments and blank lines. */
  readonly hunks: readonly Hunk[];
  /** The rows of those hunks that hold code. A hunk that only removes code has the row that follows it. */
  readonly rows: readonly number[];
}

/** A change, taken apart into its tests, its code and the rest. */
export interface ChangeParts {
  readonly tree: string;
  /** The base commit with the change's tests. */
  readonly withTests: string;
  readonly code: readonly CodeFile[];
  /** Data, settings, documentation and deleted files. */
  readonly other: readonly FileChange[];
}

export async function partsOf(trees: Trees, project: Project, base: string, tree: string): Promise<ChangeParts> {
  const { tree: withTests, rest } = await splitTests(trees, project, base, tree);
  const isCode = ({ path, after }: FileChange): boolean =>
    REGULAR_FILE.test(after?.mode ?? '') && project.isSource(path);
  const code: CodeFile[] = [];
  for (const change of rest.filter(isCode)) {
    code.push(await readCode(trees, change, await trees.hunks(withTests, tree, change.path)));
  }
  return { tree, withTests, code, other: rest.filter((change) => !isCode(change)) };
}

async function readCode(trees: Trees, change: FileChange, allHunks: readonly Hunk[]): Promise<CodeFile> {
  const { path } = change;
  const [before, after] = [await trees.content(change.before), await trees.content(change.after)];
  const [oldCode, newCode] = [await linesWithoutComments(path, before), await linesWithoutComments(path, after)];
  const hunks = allHunks.filter((hunk) => codeIn(oldCode, hunk.before) !== codeIn(newCode, hunk.after));
  const rows = hunks.flatMap(({ after: { start, count } }) => {
    const added = Array.from({ length: count }, (_, i) => start + i).filter((row) => newCode[row]);
    return added.length > 0 ? added : [start];
  });
  return { path, before, after, isNew: change.before === null, hunks, rows };
}

function codeIn(lines: readonly string[], { start, count }: Hunk['after']): string {
  return lines
    .slice(start, start + count)
    .filter(Boolean)
    .join('\n');
}

/** The file as the change leaves it, except for these hunks. */
export function withoutHunks({ before, after }: CodeFile, hunks: readonly Hunk[]): Buffer {
  const old = linesOf(before);
  const lines = hunks.reduceRight(
    (now, hunk) => [
      ...now.slice(0, hunk.after.start),
      ...old.slice(hunk.before.start, hunk.before.start + hunk.before.count),
      ...now.slice(hunk.after.start + hunk.after.count),
    ],
    linesOf(after),
  );
  return Buffer.concat(lines);
}

export interface FileContent {
  readonly path: string;
  /** Null leaves the file as it is. */
  readonly content: Buffer | null;
}

/** Returns the tree with new content in some of its files. */
export async function rewrite(trees: Trees, tree: string, files: readonly FileContent[]): Promise<string> {
  let rewritten = tree;
  for (const { path, content } of files) if (content) rewritten = await trees.overwrite(rewritten, path, content);
  return rewritten;
}
