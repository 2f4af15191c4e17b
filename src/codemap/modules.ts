import { posix } from 'node:path';
import { findGrammar } from '../languages/index.ts';
import type { Module, ModuleIndex } from '../languages/language.ts';
import { append } from './tally.ts';

/** The file that stands for its folder. */
const FOLDER_MODULE = /^(index|__init__|mod|lib)$/;

/** A file's name as a module: its folders and its stem. */
export function moduleOf(path: string): string[] {
  const parts = path.replace(/\.\w+$/, '').split('/');
  return parts.length > 1 && FOLDER_MODULE.test(parts.at(-1) ?? '') ? parts.slice(0, -1) : parts;
}

/** Finds the files that imports mean, from paths alone: no build file is read. */
export class Modules<File extends Module> implements ModuleIndex<File> {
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
