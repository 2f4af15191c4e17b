import parseDiff from 'parse-diff';
import type { TreeFiles } from '../lib/files.ts';
import { CACHEABLE, type Git } from './git.ts';
import { listTree, readTree } from './tree-files.ts';

export interface TreeEntry {
  readonly mode: string;
  readonly blob: string;
}

/** One path that differs between two trees. A rename is a removal and an addition. */
export interface FileChange {
  readonly path: string;
  readonly before: TreeEntry | null;
  readonly after: TreeEntry | null;
  /** Lines added and removed. Both are 0 for a binary file. */
  readonly added: number;
  readonly removed: number;
}

/** A run of changed lines, with no context. `start` counts from 0. */
export interface Hunk {
  readonly before: { readonly start: number; readonly count: number };
  readonly after: { readonly start: number; readonly count: number };
}

export const SUBMODULE_MODE = '160000';
const ABSENT_MODE = '000000';
const DIFF = ['diff-tree', '-r', '--no-renames', '--no-ext-diff', '--no-textconv'];

/** Reads, compares and builds trees in a mirror, with no work tree. Objects are named by id; a commit may replace a tree. */
export class Trees {
  readonly #git: Git;

  constructor(git: Git) {
    this.#git = git;
  }

  of(commit: string): Promise<string> {
    return this.#git.line(['rev-parse', '--verify', `${commit}^{tree}`], CACHEABLE);
  }

  async files(treeish: string): Promise<TreeFiles> {
    return readTree(this.#git, await this.of(treeish));
  }

  /** The path of each file, link and submodule, as git has it. */
  async paths(treeish: string): Promise<readonly string[]> {
    return (await listTree(this.#git, await this.of(treeish))).paths;
  }

  /** Empty for a side of a change that is absent or a submodule. */
  async content(entry: TreeEntry | null): Promise<Buffer> {
    return entry && entry.mode !== SUBMODULE_MODE
      ? this.#git.bytes(['cat-file', 'blob', entry.blob], CACHEABLE)
      : Buffer.alloc(0);
  }

  async changes(from: string, to: string): Promise<FileChange[]> {
    if (from === to) return [];
    // First two fields for each path (modes and ids, then the path), then one for each (its line counts).
    const fields = await this.#git.fields([...DIFF, '-z', '--raw', '--numstat', '--no-abbrev', from, to], CACHEABLE);
    const count = fields.length / 3;
    return Array.from({ length: count }, (_, i) => {
      const [oldMode, newMode, oldBlob, newBlob] = (fields[2 * i] ?? '').slice(1).split(' ');
      const [added, removed] = (fields[2 * count + i] ?? '').split('\t').map((lines) => Number(lines) || 0);
      const [before, after] = [entry(oldMode, oldBlob), entry(newMode, newBlob)];
      return { path: fields[2 * i + 1] ?? '', before, after, added: added ?? 0, removed: removed ?? 0 };
    });
  }

  /** A unified diff for people and models, of everything or of the given paths. */
  async diff(from: string, to: string, paths: readonly string[] = [], contextLines: number = 10): Promise<string> {
    const diff = await this.#git.bytes([...DIFF, '-p', `-U${contextLines}`, from, to, '--', ...paths], CACHEABLE);
    return diff.toString().replaceAll(/^index \w+\.\.\w+( \d+)?\n/gm, '');
  }

  async hunks(from: string, to: string, path: string): Promise<Hunk[]> {
    const diff = await this.#git.bytes([...DIFF, '-p', '-U0', from, to, '--', path], CACHEABLE);
    return parseDiff(diff.toString('latin1'))
      .flatMap(({ chunks }) => chunks)
      .map((hunk) => ({ before: range(hunk.oldStart, hunk.oldLines), after: range(hunk.newStart, hunk.newLines) }));
  }

  patch(from: string, to: string): Promise<Buffer> {
    return this.#git.bytes([...DIFF, '-p', '--binary', '--full-index', from, to], CACHEABLE);
  }

  apply(tree: string, patch: Uint8Array): Promise<string> {
    if (patch.length === 0) return this.of(tree);
    return this.#git.editIndex(tree, ['apply', '--cached', '--whitespace=nowarn'], patch);
  }

  /** Returns the tree with the given paths set or removed. */
  async graft(treeish: string, changes: readonly Pick<FileChange, 'path' | 'after'>[]): Promise<string> {
    const tree = await this.of(treeish);
    if (changes.length === 0) return tree;
    const removal = { mode: '0', blob: '0'.repeat(tree.length) };
    const lines = changes.map(({ path, after }) => `${(after ?? removal).mode} ${(after ?? removal).blob}\t${path}\0`);
    return this.#git.editIndex(tree, ['update-index', '-z', '--index-info'], lines.join(''));
  }

  /** Returns the tree with new content in one of its files, which keeps its mode. */
  async overwrite(tree: string, path: string, content: Uint8Array): Promise<string> {
    const [listed = ''] = await this.#git.fields(['ls-tree', '-z', tree, '--', path], CACHEABLE);
    const [mode = ''] = listed.split(' ', 1);
    return this.graft(tree, [{ path, after: { mode, blob: await this.store(content) } }]);
  }

  /** Returns the tree with these text files added or replaced. */
  async withFiles(
    tree: string,
    files: readonly { readonly path: string; readonly content: string }[],
  ): Promise<string> {
    const entryOf = async (content: string): Promise<TreeEntry> => ({
      mode: content.startsWith('#!') ? '100755' : '100644',
      blob: await this.store(Buffer.from(content)),
    });
    return this.graft(
      tree,
      await Promise.all(files.map(async ({ path, content }) => ({ path, after: await entryOf(content) }))),
    );
  }

  store(content: Uint8Array): Promise<string> {
    return this.#git.line(['hash-object', '-w', '--no-filters', '--stdin'], { input: content });
  }

  /** Whether a file of the tree has this word. */
  async hasWord(treeish: string, word: string): Promise<boolean> {
    return (await this.#git.attempt(['grep', '-qIwF', '-e', word, treeish, '--'])).exitCode === 0;
  }

  /** Returns the paths that the tree's `.gitattributes` assign to Git LFS. */
  lfsPaths(tree: string, paths: readonly string[]): Promise<string[]> {
    return this.#withAttribute(tree, paths, 'filter', ['lfs']);
  }

  /** Returns the paths that the tree's `.gitattributes` mark as generated. */
  generatedPaths(tree: string, paths: readonly string[]): Promise<string[]> {
    return this.#withAttribute(tree, paths, 'linguist-generated', ['set', 'true']);
  }

  async #withAttribute(tree: string, paths: readonly string[], name: string, values: string[]): Promise<string[]> {
    const input = paths.map((path) => `${path}\0`).join('');
    const output = await this.#git.readIndex(tree, ['check-attr', '--cached', '-z', '--stdin', name], input);
    const fields = output.toString().split('\0');
    return paths.filter((_, i) => values.includes(fields[3 * i + 2] ?? ''));
  }
}

function entry(mode: string | undefined, blob: string | undefined): TreeEntry | null {
  return mode && blob && mode !== ABSENT_MODE ? { mode, blob } : null;
}

/**
 * Converts a hunk header's range to count from 0. A header names a run's first line, or the line before an empty run.
 */
function range(line: number, count: number): Hunk['before'] {
  return { start: count === 0 ? line : line - 1, count };
}

/** A file's lines with their endings, so that joining them restores every byte. */
export function linesOf(content: Buffer): Buffer[] {
  const lines: Buffer[] = [];
  for (let start = 0; start < content.length; ) {
    const end = content.indexOf('\n', start) + 1 || content.length;
    lines.push(content.subarray(start, end));
    start = end;
  }
  return lines;
}
