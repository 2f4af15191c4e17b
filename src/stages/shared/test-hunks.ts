import type { InlineTests, Project, TestOutline } from '../../languages/project.ts';
import { type FileChange, linesOf, type TreeEntry, type Trees } from '../../workspace/trees.ts';

const NEWLINE = Buffer.from('\n');
const REGULAR_FILE = /^100/;

/** A change in two steps. A file that holds both tests and code may be in both. */
interface Split {
  /** The old tree plus only the test hunks. */
  readonly tree: string;
  /** From the old tree to that one. */
  readonly tests: FileChange[];
  /** From that one to the new tree. */
  readonly rest: FileChange[];
}

interface FileVersion extends TestOutline {
  readonly lines: readonly Buffer[];
}

/** Whether a change to this file can be a change to tests, in whole or in part. */
export function mayHoldTests(project: Project, path: string): boolean {
  return project.isTest(path) || (project.inlineTests?.mayBeIn(path) ?? false);
}

/** Separates the test hunks of a change from the rest. */
export async function splitTests(trees: Trees, project: Project, from: string, to: string): Promise<Split> {
  const { inlineTests } = project;
  const grafts: Pick<FileChange, 'path' | 'after'>[] = [];
  for (const change of await trees.changes(from, to)) {
    if (project.isTest(change.path)) grafts.push(change);
    else if (inlineTests?.mayBeIn(change.path))
      grafts.push({ path: change.path, after: await withTestHunks(trees, inlineTests, change) });
  }
  const tree = await trees.graft(from, grafts);
  return { tree, tests: await trees.changes(from, tree), rest: await trees.changes(tree, to) };
}

/** Applies only a file's test changes. If the file is added or deleted with code in it, its tests count as code. */
async function withTestHunks(trees: Trees, inlineTests: InlineTests, change: FileChange): Promise<TreeEntry | null> {
  const { path, before, after } = change;
  const modes = new Set([before, after].flatMap((entry) => entry?.mode ?? []));
  if (modes.size > 1 || !REGULAR_FILE.test([...modes].join())) return before;
  const read = async (entry: TreeEntry | null): Promise<FileVersion> => {
    const content = await trees.content(entry);
    return { ...(await inlineTests.outline(path, content)), lines: linesOf(content) };
  };
  const [old, current] = [await read(before), await read(after)];
  if (old.blocks.length + current.blocks.length === 0) return before;
  if (codeOf(old) === codeOf(current) && testsOf(old) !== testsOf(current)) return after;
  if (!before || !after) return before;
  return { mode: before.mode, blob: await trees.store(transplant(old, current)) };
}

function codeOf({ lines, blocks }: FileVersion): string {
  const gaps = [0, ...blocks.map(({ end }) => end)].flatMap((start, index) => lines.slice(start, blocks[index]?.start));
  return gaps
    .map((line) => line.toString('latin1').trimEnd())
    .filter(Boolean)
    .join('\n');
}

function testsOf({ lines, blocks }: FileVersion): string {
  return Buffer.concat(blocks.flatMap(({ start, end }) => lines.slice(start, end))).toString('latin1');
}

/**
 * Returns the old code with the current tests. Blocks are matched by name, since a line diff may confuse the closing
 * brace of a function with that of a test. A new block goes to the end of its scope, and is left out if the scope is
 * new too.
 */
function transplant(old: FileVersion, current: FileVersion): Buffer {
  const slots: Buffer[][] = [...old.lines.map((line) => [line]), []];
  const places = new Map<string, number>();
  for (const { scope, name, start, end } of old.blocks) {
    for (let line = start; line < end; line++) slots[line] = [];
    places.set(`${scope}/${name}`, start);
  }
  const inserts = slots.map((): Buffer[] => []);
  for (const { scope, name, start, end } of current.blocks) {
    const place = places.get(`${scope}/${name}`) ?? (scope === '' ? old.lines.length : old.scopeEnds.get(scope));
    if (place !== undefined) inserts[place]?.push(Buffer.concat(current.lines.slice(start, end)));
  }
  const pieces = slots.flatMap((slot, line) => [...(inserts[line] ?? []), ...slot]);
  const lacksNewline = (piece: Buffer, index: number): boolean =>
    index < pieces.length - 1 && piece.at(-1) !== NEWLINE[0];
  return Buffer.concat(pieces.flatMap((piece, index) => (lacksNewline(piece, index) ? [piece, NEWLINE] : [piece])));
}
