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

/** What the files import. The first file counts most, and what many files import counts less. */
export function followImports(atlas: Atlas, files: readonly MappedFile[]): Tally<MappedFile> {
  const reached = new Tally<MappedFile>();
  for (const [rank, file] of files.entries()) {
    const imported = atlas.importsOf(file);
    for (const target of imported) {
      reached.add(target, 1 / (1 + rank) / Math.sqrt(imported.length * atlas.importersOf(target).length), file.path);
    }
  }
  return reached;
}
