import { type Digest, pairsOf } from './digest.ts';
import { type FileKind, isCode, kindOf } from './file-kinds.ts';
import { Modules, moduleOf } from './modules.ts';
import { append } from './tally.ts';
import { createSplitter, keyOf } from './terms.ts';
import type { Definition } from './types.ts';

/** A call whose name fits more definitions than this points at none of them. */
const MAX_CALL_TARGETS = 4;

export interface MappedFile {
  readonly path: string;
  readonly kind: FileKind;
  readonly module: readonly string[];
  readonly digest: Digest;
  readonly passages: readonly Passage[];
}

export interface Passage {
  readonly file: MappedFile;
  readonly index: number;
  readonly definition: Definition | null;
}

/** The digests of one tree, joined: who defines, imports and calls what. */
export class Atlas {
  readonly files: readonly MappedFile[];
  readonly sources: readonly MappedFile[];
  readonly modules: Modules<MappedFile>;
  readonly split = createSplitter();
  readonly #definers = new Map<number, Passage[]>();
  readonly #imports = new Map<MappedFile, MappedFile[]>();
  #importers: Map<MappedFile, MappedFile[]> | null = null;

  constructor(digests: Iterable<readonly [path: string, digest: Digest]>) {
    this.files = Array.from(digests, ([path, digest]) => mapFile(path, digest));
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
    const known = this.#imports.get(file);
    if (known) return known;
    const imported = new Set(file.digest.imports.flatMap((written) => this.modules.resolve(file, written)));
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

  /** For each name that a passage calls, the definitions that it may mean: the file's own, else imported ones, else any. */
  callsOf({ file, index }: Passage): Passage[][] {
    const imported = this.importsOf(file);
    return [...pairsOf(file.digest.calls)]
      .filter(([, passage]) => passage === index)
      .map(([key]) => {
        const all = this.#definers.get(key) ?? [];
        const own = all.filter((target) => target.file === file);
        const near = own.length > 0 ? own : all.filter((target) => imported.includes(target.file));
        return near.length > 0 ? near : all;
      })
      .filter((targets) => targets.length > 0 && targets.length <= MAX_CALL_TARGETS);
  }
}

function mapFile(path: string, digest: Digest): MappedFile {
  const passages: Passage[] = [];
  const file = { path, kind: digest.isGenerated ? 'built' : kindOf(path), module: moduleOf(path), digest, passages };
  for (const index of digest.lengths.keys())
    passages.push({ file, index, definition: digest.definitions[index] ?? null });
  return file;
}
