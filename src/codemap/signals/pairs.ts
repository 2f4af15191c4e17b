import type { Issue } from '../issue.ts';
import { createSplitter, wordsOf } from '../terms.ts';
import { inverseFrequency } from './words.ts';

const TITLE_WEIGHT = 3;
/** Later text is mostly logs. */
const MAX_BODY_LENGTH = 3_000;

/**
 * Scores each text by the terms that follow one another both in it and in the issue, as "related name" and
 * `related_name` do. A pair that few of the texts have counts more, and the best text has 1.
 */
export function sharedPairs(issue: Issue, texts: readonly string[]): number[] {
  const split = createSplitter();
  const pairsIn = (text: string): Set<string> => {
    const keys: number[] = [];
    for (const word of wordsOf(text)) keys.push(...partsOf(split(word)));
    const pairs = new Set<string>();
    keys.forEach((key, at) => {
      const next = keys[at + 1] ?? key;
      if (next !== key && issue.terms.has(key) && issue.terms.has(next)) pairs.add(`${key} ${next}`);
    });
    return pairs;
  };

  const inTitle = pairsIn(issue.title);
  const wanted = inTitle.union(pairsIn(issue.body.slice(0, MAX_BODY_LENGTH)));
  const held = texts.map((text) => pairsIn(text).intersection(wanted));
  const weightOf = (pair: string): number =>
    (inTitle.has(pair) ? TITLE_WEIGHT : 1) *
    inverseFrequency(held.filter((pairs) => pairs.has(pair)).length, texts.length);
  const scores = held.map((pairs) => pairs.values().reduce((sum, pair) => sum + weightOf(pair), 0));
  const unit = Math.max(...scores, Number.MIN_VALUE);
  return scores.map((score) => score / unit);
}

/** Leaves out a compound's first key, which stands for the whole of it. */
function partsOf(keys: readonly number[]): readonly number[] {
  return keys.length > 1 ? keys.slice(1) : keys;
}
