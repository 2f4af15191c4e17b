import { posix } from 'node:path';
import { findGrammar } from '../languages/index.ts';
import type { Module, ModuleIndex } from '../languages/language.ts';
import { type FileKind, isCode } from './file-kinds.ts';
import type { FileSummary } from './summary.ts';
import { append } from './tally.ts';

/** A file with one of these names is its folder's module. */
const FOLDER_MODULE = /^(index|__init__|mod|lib)$/;

export interface ImportingFile extends Module {
  readonly kind: FileKind;
  readonly summary: Pick<FileSummary, 'imports'>;
}

/** Which files of a tree import which. */
export class ImportGraph<File extends ImportingFile> {
  readonly #files: readonly File[];
  readonly #modules: Modules<File>;
  readonly #imports = new Map<File, File[]>();
  #importers: Map<File, File[]> | null = null;

  constructor(files: readonly File[]) {
    this.#files = files;
    this.#modules = new Modules(files.filter(({ path, kind }) => kind !== 'built' && isCode(path)));
  }

  of(file: File): readonly File[] {
    const cachedImports = this.#imports.get(file);
    if (cachedImports) return cachedImports;
    const imported = new Set(file.summary.imports.flatMap((written) => this.#modules.resolve(file, written)));
    imported.delete(file);
    this.#imports.set(file, [...imported]);
    return [...imported];
  }

  importersOf(file: File): readonly File[] {
    if (!this.#importers) {
      this.#importers = new Map();
      for (const each of this.#files) for (const target of this.of(each)) append(this.#importers, target, each);
    }
    return this.#importers.get(file) ?? [];
  }
}

/** A file's name as a module: its folders and its stem. */
export function moduleOf(path: string): string[] {
  const parts = path.replace(/\.\w+$/, '').split('/');
  return parts.length > 1 && FOLDER_MODULE.test(parts.at(-1) ?? '') ? parts.slice(0, -1) : parts;
}

/** Finds the files that imports mean, from paths alone: no build file is read. */
class Modules<File extends Module> implements ModuleIndex<File> {
  readonly #byName: Map<string, File>;
  readonly #byFolder: Map<string, File[]>;
  readonly #files: readonly File[];
  /** Built on first use, since it is by far the largest index and some languages never need it. */
  #byTail: Map<string, File[]> | null = null;

  constructor(files: readonly File[]) {
    this.#byName = new Map(files.map((file) => [file.module.join('/'), file]));
    this.#byFolder = Map.groupBy(files, ({ path }) => posix.dirname(path));
    this.#files = files;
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
    if (!this.#byTail) {
      this.#byTail = new Map();
      for (const file of this.#files) {
        for (const start of file.module.keys()) append(this.#byTail, file.module.slice(start).join('/'), file);
      }
    }
    return this.#byTail.get(segments.join('/')) ?? [];
  }

  inFolder(folder: string): readonly File[] {
    return this.#byFolder.get(folder) ?? [];
  }
}
