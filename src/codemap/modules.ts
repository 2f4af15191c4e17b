import { posix } from 'node:path';
import { grammarOf } from './languages.ts';
import { append } from './tally.ts';

/** The file that stands for its folder. */
const FOLDER_MODULE = /^(index|__init__|mod|lib)$/;

/** A file's name as a module: its folders and its stem. */
export function moduleOf(path: string): string[] {
  const parts = path.replace(/\.\w+$/, '').split('/');
  return parts.length > 1 && FOLDER_MODULE.test(parts.at(-1) ?? '') ? parts.slice(0, -1) : parts;
}

interface Module {
  readonly path: string;
  readonly module: readonly string[];
}

/** Finds the files that imports mean, from paths alone: no build file is read. */
export class Modules<File extends Module> {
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

  #endingIn(parts: readonly string[]): readonly File[] {
    return this.#byTail.get(parts.join('/')) ?? [];
  }

  /** Empty for an import from outside the tree. */
  resolve(from: File, written: string): readonly File[] {
    switch (grammarOf(from.path)) {
      case 'python':
        return this.#python(from, written);
      case 'go':
        return this.#go(written);
      case 'rust':
        return this.#rust(from, written);
      case 'java':
        return this.#endingIn(written.split('.')).slice(0, 1);
      default:
        return written.startsWith('.') ? this.#relative(posix.join(posix.dirname(from.path), written)) : [];
    }
  }

  #named(name: string): File[] {
    const file = this.#byName.get(name);
    return file ? [file] : [];
  }

  #relative(path: string): File[] {
    const target = path === './' || path === '.' ? 'index' : path.replace(/\/$/, '');
    return this.#named(this.#byName.has(target) ? target : moduleOf(target).join('/'));
  }

  #python(from: File, written: string): File[] {
    const dots = written.search(/[^.]|$/);
    const parts = written.split(/[./]/).filter(Boolean);
    if (dots > 0) return this.#named(posix.join(from.path, '../'.repeat(dots), ...parts).replace(/\/$/, ''));
    // A package lies at the root, or in one folder such as `src`.
    const found = this.#endingIn(parts).find(({ module }) => module.length <= parts.length + 1);
    return found ? [found] : [];
  }

  /** A package is a folder, and its import path starts with the module's address. */
  #go(written: string): File[] {
    const parts = written.replace(/["`]/g, '').split('/');
    const folders = parts.slice(1).map((_, start) => this.#byFolder.get(parts.slice(start + 1).join('/')));
    return folders.find(Boolean)?.filter(({ path }) => !path.endsWith('_test.go')) ?? [];
  }

  #rust(from: File, written: string): File[] {
    const root = from.module.slice(0, from.module.lastIndexOf('src') + 1);
    let place = from.module.at(-1) === 'main' ? from.module.slice(0, -1) : [...from.module];
    let found: File[] = [];
    for (const part of written.split(/::|\//)) {
      if (part === 'crate') place = root;
      else if (part === 'super') place = place.slice(0, -1);
      else if (part !== 'self') place = [...place, part];
      // The last parts name items, not files.
      if (this.#byName.has(place.join('/'))) found = this.#named(place.join('/'));
    }
    return found;
  }
}
