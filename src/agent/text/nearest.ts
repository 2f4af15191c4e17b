import { distance } from 'fastest-levenshtein';
import { numbered, splitLines } from './lines.ts';

const MAX_SHOWN_LINES = 40;
const CONTEXT_LINES = 2;
const MAX_COMPARED_LINES = 20_000;
const MAX_COMPARED_LENGTH = 120;
const MIN_SIMILARITY = 0.4;

/** The numbered lines of `text` that are most like a passage that is not in it. Empty if none comes close. */
export function nearestLines(text: string, passage: string): string[] {
  const lines = splitLines(text);
  const [have, wanted] = [lines.map((line) => line.trim()), splitLines(passage).map((line) => line.trim())];
  const start = best(votesOfEqualLines(have, wanted)) ?? best(votesOfSimilarLines(have, wanted));
  if (start === undefined) return [];
  const first = Math.max(0, start - CONTEXT_LINES);
  return numbered(lines.slice(first, start + wanted.length + CONTEXT_LINES).slice(0, MAX_SHOWN_LINES), first + 1);
}

/** How strongly each line index is suggested as the passage's start. */
type Votes = Map<number, number>;

/** Lines without a word, such as a closing brace, are everywhere and get no vote. */
function votesOfEqualLines(have: readonly string[], wanted: readonly string[]): Votes {
  const places = new Map(wanted.map((line, index) => [line, index]));
  const votes: Votes = new Map();
  have.forEach((line, index) => {
    const place = places.get(line);
    if (place === undefined || !/[\p{L}\p{N}]/u.test(line)) return;
    votes.set(index - place, (votes.get(index - place) ?? 0) + line.length);
  });
  return votes;
}

function votesOfSimilarLines(have: readonly string[], wanted: readonly string[]): Votes {
  const longest = wanted.reduce((most, line) => (line.length > most.length ? line : most), '');
  const [probe, place] = [longest.slice(0, MAX_COMPARED_LENGTH), wanted.indexOf(longest)];
  const votes: Votes = new Map();
  have.slice(0, MAX_COMPARED_LINES).forEach((line, index) => {
    const compared = line.slice(0, MAX_COMPARED_LENGTH);
    const similarity = 1 - distance(probe, compared) / Math.max(probe.length, compared.length);
    if (similarity >= MIN_SIMILARITY) votes.set(index - place, similarity);
  });
  return votes;
}

function best(votes: Votes): number | undefined {
  return [...votes].sort(([, a], [, b]) => b - a)[0]?.[0];
}
