import { termsOf, wordsOf } from './terms.ts';

const MAX_QUERY_LENGTH = 65_536;
const TITLE_WEIGHT = 3;
const MAX_REMEMBERED_WORDS = 200_000;

export interface QueryText {
  readonly title: string;
  readonly body: string;
}

export interface TermCounts {
  /** In words, matching or not. */
  readonly length: number;
  /** Of the query's terms only. */
  readonly counts: ReadonlyMap<string, number>;
}

/** An issue's terms. Texts are counted against it as they stream by, so that no index of the tree is held. */
export class Query {
  readonly text: string;
  readonly weights: ReadonlyMap<string, number>;
  /** Code repeats its words, and splitting them is most of the work. */
  readonly #termsByWord = new Map<string, string[]>();

  constructor({ title, body }: QueryText) {
    this.text = `${title}\n${body}`.slice(0, MAX_QUERY_LENGTH);
    const inTitle = new Set(wordsOf(this.text.slice(0, title.length)).flatMap(termsOf));
    const repeats = Map.groupBy(wordsOf(this.text).flatMap(termsOf), (term) => term);
    // Repeats count less and less, or a pasted log would drown the report.
    const weigh = (term: string, count: number): number =>
      (1 + Math.log(count)) * (inTitle.has(term) ? TITLE_WEIGHT : 1);
    this.weights = new Map([...repeats].map(([term, all]) => [term, weigh(term, all.length)]));
  }

  count(text: string): TermCounts {
    const words = wordsOf(text);
    const counts = new Map<string, number>();
    for (const word of words) {
      for (const term of this.#matchingTerms(word)) counts.set(term, (counts.get(term) ?? 0) + 1);
    }
    return { length: words.length, counts };
  }

  #matchingTerms(word: string): string[] {
    const remembered = this.#termsByWord.get(word);
    if (remembered) return remembered;
    if (this.#termsByWord.size >= MAX_REMEMBERED_WORDS) this.#termsByWord.clear();
    const terms = termsOf(word).filter((term) => this.weights.has(term));
    this.#termsByWord.set(word, terms);
    return terms;
  }
}
