import type { Atlas, MappedFile, Passage } from '../atlas.ts';
import type { Issue, Term } from '../issue.ts';
import { Tally } from '../tally.ts';

// BM25's usual constants: how soon repeats stop counting, and how much a long text is marked down.
const K1 = 1.2;
const B = 0.75;

export interface WordMatches {
  /** BM25 of the title and the sentences over whole files. */
  readonly files: Tally<MappedFile>;
  /** BM25 of the whole issue over single passages. */
  readonly passages: Tally<Passage>;
  /** The same for the title alone. */
  readonly titled: Tally<Passage>;
  /** How few files hold a term of the issue: from 0 for all to 1 for one. */
  rarity(key: number | undefined): number;
}

interface Holders {
  readonly files: Map<MappedFile, number>;
  readonly passages: Map<Passage, number>;
}

export function matchWords(atlas: Atlas, issue: Issue): WordMatches {
  const fileLengths = new Map(atlas.files.map((file) => [file, file.digest.lengths.reduce((a, b) => a + b, 0)]));
  const words = fileLengths.values().reduce((a, b) => a + b, 0);
  const fileCount = atlas.files.length;
  const passageCount = atlas.files.reduce((sum, { digest }) => sum + digest.lengths.filter(Boolean).length, 0);

  const holders = holdersOf(atlas, issue);
  const [files, passages, titled] = [new Tally<MappedFile>(), new Tally<Passage>(), new Tally<Passage>()];
  for (const [key, held] of holders) {
    const { word, weight, proseWeight, isInTitle } = issue.terms.get(key) as Term;
    const inFiles = proseWeight * inverseFrequency(held.files.size, fileCount);
    for (const [file, count] of held.files) {
      files.add(file, inFiles * saturated(count, ((fileLengths.get(file) ?? 0) * fileCount) / words), word);
    }
    const inPassages = inverseFrequency(held.passages.size, passageCount);
    for (const [passage, count] of held.passages) {
      const length = passage.file.digest.lengths[passage.index] ?? 0;
      const match = inPassages * saturated(count, (length * passageCount) / words);
      passages.add(passage, weight * match, word);
      if (isInTitle) titled.add(passage, match, word);
    }
  }
  const rarity = (key: number | undefined): number =>
    inverseFrequency(holders.get(key ?? 0)?.files.size ?? 1, fileCount) / inverseFrequency(1, fileCount);
  return { files, passages, titled, rarity };
}

/** One pass over every digest. At this size that is quicker than loading an inverted index would be. */
function holdersOf({ files }: Atlas, issue: Issue): Map<number, Holders> {
  const holders = new Map<number, Holders>();
  for (const file of files) {
    const { terms } = file.digest;
    for (let at = 0; at < terms.length; at += 3) {
      const key = terms[at] as number;
      if (!issue.terms.has(key)) continue;
      const [passage, count] = [file.passages[terms[at + 1] as number] as Passage, terms[at + 2] as number];
      const held = holders.get(key) ?? { files: new Map(), passages: new Map() };
      held.files.set(file, (held.files.get(file) ?? 0) + count);
      held.passages.set(passage, count);
      holders.set(key, held);
    }
  }
  return holders;
}

function inverseFrequency(holders: number, all: number): number {
  return Math.log(1 + (all - holders + 0.5) / (holders + 0.5));
}

/** `length` is against the mean. */
function saturated(count: number, length: number): number {
  return (count * (K1 + 1)) / (count + K1 * (1 - B + B * length));
}
