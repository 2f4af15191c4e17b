import type { Atlas, MappedFile } from '../atlas.ts';
import type { Issue } from '../issue.ts';
import { Tally } from '../tally.ts';
import { wordsOf } from '../terms.ts';
import type { WordMatches } from './words.ts';

/** The longest file name that is looked for, in words. */
const MAX_NAME_WORDS = 5;

/** The issue's words in a file's name and folders, each by how few paths have it. */
export function pathWords(atlas: Atlas, issue: Issue): Tally<MappedFile> {
  const held = atlas.files.flatMap((file) => {
    const words = file.module.flatMap((part) => wordsOf(part.replaceAll('-', '_')));
    const keys = new Set(words.flatMap(atlas.split).filter((key) => issue.terms.has(key)));
    return [...keys].map((key) => ({ file, key }));
  });
  const tally = new Tally<MappedFile>();
  for (const [key, holders] of Map.groupBy(held, ({ key }) => key)) {
    const { weight = 0, word } = issue.terms.get(key) ?? {};
    const sources = holders.filter(({ file }) => file.kind === 'source').length;
    const rarity = Math.log(1 + Math.max(atlas.sources.length, 1) / Math.max(sources, 1));
    for (const { file } of holders) tally.add(file, weight * rarity, word);
  }
  return tally;
}

/** The file's whole name as words of the issue: `no-unused-vars` or "custom parse format". A common word counts for little. */
export function fileNames(atlas: Atlas, issue: Issue, { rarity }: WordMatches): Tally<MappedFile> {
  const [inTitle, inBody] = [joinedWords(issue.title), joinedWords(issue.body)];
  const named = Map.groupBy(atlas.files, nameOf);
  const sourcesNamed = (name: string): number => named.get(name)?.filter(({ kind }) => kind === 'source').length ?? 0;
  const namesInBody = Math.max(
    named
      .keys()
      .filter((name) => inBody.has(name) && sourcesNamed(name) > 0)
      .toArray().length,
    1,
  );

  const tally = new Tally<MappedFile>();
  for (const [name, files] of named) {
    const prominence = inTitle.has(name) ? 1 : inBody.has(name) ? 1 / Math.sqrt(namesInBody) : 0;
    if (prominence === 0 || atlas.split(name).length === 0) continue;
    const value = (prominence * rarity(atlas.split(name)[0]) ** 2) / Math.sqrt(Math.max(sourcesNamed(name), 1));
    for (const file of files) tally.raise(file, value, file.module.at(-1));
  }
  return tally;
}

/** Without letter case, separators or a plural's s. */
export function nameOf({ module }: MappedFile): string {
  return (module.at(-1) ?? '')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '')
    .replace(/s$/, '');
}

function joinedWords(text: string): Set<string> {
  const words = text.toLowerCase().match(/[a-z0-9]{1,60}/g) ?? [];
  const runs = words.flatMap((_, start) =>
    Array.from({ length: MAX_NAME_WORDS }, (_, extra) => words.slice(start, start + extra + 1).join('')),
  );
  return new Set(runs.map((run) => run.replace(/s$/, '')));
}
