import { type FileKind, kindOf } from './file-kinds.ts';
import { generatedAmong } from './generated.ts';
import { ImportGraph, moduleOf } from './imports.ts';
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
  /** How many different names it calls. */
  readonly callCount: number;
}

/** Joins the file summaries of one tree into a graph of definitions, imports and calls. */
export class CodeGraph {
  readonly files: readonly MappedFile[];
  readonly sources: readonly MappedFile[];
  readonly imports: ImportGraph<MappedFile>;
  readonly split = createSplitter();
  readonly #definers = new Map<number, Passage[]>();

  constructor(summaries: readonly (readonly [path: string, summary: FileSummary])[]) {
    const generated = generatedAmong(summaries);
    this.files = summaries.map(([path, summary]) => mapFile(path, summary, generated.has(path)));
    this.sources = this.files.filter(({ kind }) => kind === 'source');
    this.imports = new ImportGraph(this.files);
    for (const passage of this.sources.flatMap(({ passages }) => passages)) {
      const { definition } = passage;
      if (definition && definition.kind !== 'block') append(this.#definers, keyOf(definition.name), passage);
    }
  }

  /** In source files only. */
  definitionsOf(name: string): Passage[] {
    return this.#definers.get(keyOf(name))?.filter(({ definition }) => definition?.name === name) ?? [];
  }

  /**
   * For each name that a passage calls, the definitions that it may mean: the file's own, else imported ones, else any.
   */
  callsOf({ file, index }: Passage): Passage[][] {
    const imported = this.imports.of(file);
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
  const callCounts = Array.from(summary.lengths, () => 0);
  for (let at = 1; at < summary.calls.length; at += 2) (callCounts[summary.calls[at] as number] as number) += 1;
  for (const [index, callCount] of callCounts.entries())
    passages.push({ file, index, definition: summary.definitions[index] ?? null, callCount });
  return file;
}
