import type { TreeFiles } from '../lib/files.ts';
import { readableText } from './file-kinds.ts';
import type * as jobs from './jobs.ts';
import type { NearTest, Search, TestSearch } from './rank.ts';
import type { RankedFile } from './types.ts';
import { type Definition, qualifiedName } from './types.ts';

/** How many files are read to look up a name. Further files are only counted. */
const MAX_LOOKUP_FILES = 60;
/** How many of the likeliest files are read to put them in their final order. */
const RERANKED_FILES = 20;
const ATTRIBUTES_FILE = /(^|\/)\.gitattributes$/;
const MAX_ATTRIBUTES_FILES = 100;

type Jobs = typeof jobs;
export type RunJob = <Name extends keyof Jobs>(
  name: Name,
  job: Parameters<Jobs[Name]>[0],
) => Promise<Awaited<ReturnType<Jobs[Name]>>>;

/** A name in one file. */
export interface Occurrences {
  readonly path: string;
  readonly lines: readonly string[];
  readonly definitions: readonly Definition[];
  readonly references: readonly { readonly line: number; readonly within: string | null }[];
}

export interface Lookup {
  readonly files: readonly Occurrences[];
  /** Further files that have the word, and were not read. */
  readonly unread: number;
}

/** Answers questions about one tree. */
export class CodeMap {
  readonly #tree: jobs.Tree;
  readonly #files: TreeFiles;
  readonly #run: RunJob;

  constructor(tree: jobs.Tree, files: TreeFiles, run: RunJob) {
    this.#tree = tree;
    this.#files = files;
    this.#run = run;
  }

  async rank(search: Search): Promise<RankedFile[]> {
    const paths = this.#tree.entries.map(({ path }) => path).filter((path) => ATTRIBUTES_FILE.test(path));
    const attributes = await this.texts(paths.slice(0, MAX_ATTRIBUTES_FILES));
    const limit = Math.max(search.limit, RERANKED_FILES);
    const ranked = await this.#run('rank', { ...this.#tree, ...search, limit, attributes });
    const texts = await this.texts(ranked.slice(0, RERANKED_FILES).map(({ path }) => path));
    return (await this.#run('rerank', { ...search, ranked, texts: [...texts.values()] })).slice(0, search.limit);
  }

  nearestTests(search: TestSearch): Promise<NearTest[]> {
    return this.#run('nearestTests', { ...this.#tree, ...search });
  }

  importers(paths: readonly string[]): Promise<string[]> {
    return this.#run('importers', { ...this.#tree, paths });
  }

  /** A name may be qualified, as in `Model.save`. That narrows its definitions, and not its references. */
  async lookUp(rawName: string): Promise<Lookup> {
    const [name = '', owner] = rawName
      .replace(/\(.*/s, '')
      .split(/\.prototype\.|\.|::/)
      .map((part) => part.trim())
      .reverse();
    if (!name) return { files: [], unread: 0 };
    const candidates = await this.#run('filesWithName', { ...this.#tree, name });
    const texts = await this.texts(candidates.slice(0, MAX_LOOKUP_FILES).map(({ path }) => path));
    const usages = await this.#run('references', { name, files: [...texts].map(([path, text]) => ({ path, text })) });

    const isNamed = (each: Definition): boolean => each.name === name && each.kind !== 'block';
    const isOwned = candidates.some(({ definitions }) =>
      definitions.some((each) => isNamed(each) && each.owner === owner),
    );
    const files = candidates.slice(0, MAX_LOOKUP_FILES).map(({ path, definitions }, index) => ({
      path,
      lines: texts.get(path)?.split('\n') ?? [],
      definitions: definitions.filter((each) => isNamed(each) && (!isOwned || each.owner === owner)),
      references: (usages[index] ?? [])
        .filter((line) => !definitions.some((each) => isNamed(each) && each.line === line))
        .map((line) => {
          const within = definitions.findLast(({ from, to }) => from <= line && line <= to);
          return { line, within: within ? qualifiedName(within) : null };
        }),
    }));
    return { files, unread: candidates.length - files.length };
  }

  /** By path, in the order given. */
  async texts(paths: readonly string[]): Promise<Map<string, string>> {
    const wanted = new Set(paths);
    const byPath = new Map(this.#files.entries.filter(({ path }) => wanted.has(path)).map((file) => [file.path, file]));
    const read = await Array.fromAsync(this.#files.readMany(paths.flatMap((path) => byPath.get(path) ?? [])));
    return new Map(read.map(({ file, bytes }) => [file.path, readableText(bytes) ?? '']));
  }
}
