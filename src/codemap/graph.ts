import { posix } from 'node:path';
import { findGrammar } from '../languages/index.ts';
import type { Module, ModuleIndex } from '../languages/language.ts';
import { type FileKind, isCode, kindOf } from './file-kinds.ts';
import { generatedAmong } from './generated.ts';
import { type FileSummary, pairsOf } from './summary.ts';
import { append } from './tally.ts';
import { createSplitter, keyOf } from './terms.ts';
import type { Definition } from './types.ts';

/** A call whose name fits more definitions than this points at none of them. */
const MAX_CALL_TARGETS = 4;

export interface MappedFile {
  readonly path: string;
  readonly kind: FileKind;
  /** Its kind is then `built`. So is that of a declaration file or a build script, which people may have written. */
  readonly isGenerated: boolean;
  readonly module: readonly string[];
  readonly summary: FileSummary;
  readonly passages: readonly Passage[];
}

export interface Passage {
  readonly file: MappedFile;
  readonly index: number;
  readonly definition: Definition | null;
}

/** A file with one of these names is its folder's module. */
const FOLDER_MODULE = /^(index|__init__|mod|lib)$/;

/** Joins the file summaries of one tree into a graph of definitions, imports and calls. */
export class CodeGraph {
  readonly files: readonly MappedFile[];
  readonly sources: readonly MappedFile[];
  readonly modules: Modules<MappedFile>;
  readonly split = createSplitter();
  readonly #definers = new Map<number, Passage[]>();
  readonly #imports = new Map<MappedFile, MappedFile[]>();
  #importers: Map<MappedFile, MappedFile[]> | null = null;

  constructor(summaries: readonly (readonly [path: string, summary: FileSummary])[]) {
    const generated = generatedAmong(summaries);
    this.files = summaries.map(([path, summary]) => mapFile(path, summary, generated.has(path)));
    this.sources = this.files.filter(({ kind }) => kind === 'source');
    this.modules = new Modules(this.files.filter(({ path, kind }) => kind !== 'built' && isCode(path)));
    for (const passage of this.sources.flatMap(({ passages }) => passages)) {
      const { definition } = passage;
      if (definition && definition.kind !== 'block') append(this.#definers, keyOf(definition.name), passage);
    }
  }

  /** In source files only. */
  definitionsOf(name: string): Passage[] {
    return this.#definers.get(keyOf(name))?.filter(({ definition }) => definition?.name === name) ?? [];
  }

  importsOf(file: MappedFile): readonly MappedFile[] {
    const cachedImports = this.#imports.get(file);
    if (cachedImports) return cachedImports;
    const imported = new Set(file.summary.imports.flatMap((written) => this.modules.resolve(file, written)));
    imported.delete(file);
    this.#imports.set(file, [...imported]);
    return [...imported];
  }

  importersOf(file: MappedFile): readonly MappedFile[] {
    if (!this.#importers) {
      this.#importers = new Map();
      for (const each of this.files) for (const target of this.importsOf(each)) append(this.#importers, target, each);
    }
    return this.#importers.get(file) ?? [];
  }

  /**
   * For each name that a passage calls, the definitions that it may mean: the file's own, else imported ones, else any.
   */
  callsOf({ file, index }: Passage): Passage[][] {
    const imported = this.importsOf(file);
    return [...pairsOf(file.summary.calls)]
      .filter(([, passage]) => passage === index)
      .map(([key]) => {
        const all = this.#definers.get(key) ?? [];
        const inSameFile = all.filter((target) => target.file === file);
        const nearest = inSameFile.length > 0 ? inSameFile : all.filter((target) => imported.includes(target.file));
        return nearest.length > 0 ? nearest : all;
      })
      .filter((targets) => targets.length > 0 && targets.length <= MAX_CALL_TARGETS);
  }
}

function mapFile(path: string, summary: FileSummary, isGenerated: boolean): MappedFile {
  const passages: Passage[] = [];
  const file = {
    path,
    kind: isGenerated ? 'built' : kindOf(path),
    isGenerated,
    module: moduleOf(path),
    summary,
    passages,
  };
  for (const index of summary.lengths.keys())
    passages.push({ file, index, definition: summary.definitions[index] ?? null });
  return file;
}

/** A file's name as a module: its folders and its stem. */
function moduleOf(path: string): string[] {
  const parts = path.replace(/\.\w+$/, '').split('/');
  return parts.length > 1 && FOLDER_MODULE.test(parts.at(-1) ?? '') ? parts.slice(0, -1) : parts;
}

/** Finds the files that imports mean, from paths alone: no build file is read. */
class Modules<File extends Module> implements ModuleIndex<File> {
  readonly #byName: Map<string, File>;
  readonly #byTail = new Map<string, File[]>();
  readonly #byFolder: Map<string, File[]>;

  constructor(files: readonly File[]) {
    this.#byName = new Map(files.map((file) => [file.module.join('/'), file]));
    this.#byFolder = Map.groupBy(files, ({ path }) => posix.dirname(path));
    for (const file of files) {
      for (const tail of file.module.map((_, start) => file.module.slice(start).join('/'))) {
        append(this.#byTail, tail, file);
      }
    }
  }

  /** Returns no files for an import from outside the tree. */
  resolve(from: File, written: string): readonly File[] {
    return findGrammar(from.path)?.resolveImport(this, from, written) ?? [];
  }

  named(name: string): readonly File[] {
    const file = this.#byName.get(name);
    return file ? [file] : [];
  }

  atPath(path: string): readonly File[] {
    return this.named(this.#byName.has(path) ? path : moduleOf(path).join('/'));
  }

  endingIn(segments: readonly string[]): readonly File[] {
    return this.#byTail.get(segments.join('/')) ?? [];
  }

  inFolder(folder: string): readonly File[] {
    return this.#byFolder.get(folder) ?? [];
  }
}
