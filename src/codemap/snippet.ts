import type { Query } from './query.ts';

const SNIPPET_LINES = 30;
const MAX_LINE_LENGTH = 200;
/** Windows are tried this many lines apart. */
const STRIDE = 3;

/** Numbered lines: those around `line` if the file has it, and else those where the weightiest terms meet. */
export function snippetOf(
  text: string,
  query: Query,
  weights: ReadonlyMap<string, number>,
  line: number | null,
): string {
  const lines = text.replace(/\n$/, '').split('\n');
  const centre = line !== null && line <= lines.length ? line - 1 : densest(lines, query, weights);
  const start = Math.max(0, Math.min(centre - SNIPPET_LINES / 2, lines.length - SNIPPET_LINES));
  return lines
    .slice(start, start + SNIPPET_LINES)
    .map((content, index) => `${start + index + 1}: ${shorten(content)}`)
    .join('\n');
}

/** The middle of the matches in the best window. */
function densest(lines: readonly string[], query: Query, weights: ReadonlyMap<string, number>): number {
  const terms = lines.map((line) => [...query.count(line).counts.keys()]);
  let best = { score: 0, centre: 0 };
  for (let start = 0; start < lines.length; start += STRIDE) {
    const window = terms.slice(start, start + SNIPPET_LINES);
    let score = 0;
    for (const [term, repeats] of Map.groupBy(window.flat(), (term) => term)) {
      score += (weights.get(term) ?? 0) * (1 + Math.log(repeats.length));
    }
    if (score <= best.score) continue;
    const matches = (found: string[]): boolean => found.length > 0;
    best = { score, centre: start + Math.ceil((window.findIndex(matches) + window.findLastIndex(matches)) / 2) };
  }
  return best.centre;
}

function shorten(line: string): string {
  return line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH).toWellFormed()}…` : line;
}
