import type { Atlas, MappedFile, Passage } from '../atlas.ts';
import { qualifiedName } from '../definition.ts';
import { Tally } from '../tally.ts';

const HOPS = 2;

/** What the passages call, and what that calls. One that calls many passes less to each. */
export function followCalls(atlas: Atlas, seeds: Tally<Passage>): Tally<Passage> {
  const reached = new Tally<Passage>();
  let front = seeds;
  for (let hop = 0; hop < HOPS; hop++) {
    const next = new Tally<Passage>();
    for (const caller of front.keys()) {
      const calls = atlas.callsOf(caller);
      const origin = front.subjectOf(caller) ?? (caller.definition && qualifiedName(caller.definition));
      const share = front.of(caller) / Math.sqrt(calls.flat().length);
      for (const targets of calls) for (const target of targets) next.add(target, share / targets.length, origin);
    }
    for (const target of next.keys()) reached.add(target, next.of(target), next.subjectOf(target));
    front = next;
  }
  return reached;
}

/** What the files import, and what that imports. The first file counts most. A file that many import gets less. */
export function followImports(atlas: Atlas, files: readonly MappedFile[], hops = HOPS): Tally<MappedFile> {
  const reached = new Tally<MappedFile>();
  const visit = (file: MappedFile, value: number, origin: string, left: number): void => {
    const imported = atlas.importsOf(file);
    const share = value / Math.sqrt(imported.length);
    for (const target of imported) {
      reached.add(target, share / Math.sqrt(atlas.importersOf(target).length), origin);
      if (left > 1) visit(target, share, origin, left - 1);
    }
  };
  for (const [rank, file] of files.entries()) visit(file, 1 / (1 + rank), file.path, hops);
  return reached;
}
