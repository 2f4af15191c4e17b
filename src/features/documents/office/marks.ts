export interface Span {
  readonly text: string;
  readonly mark: 'bold' | 'code' | null;
}

/** Only around whole words, so that `2**8` and a glob's stars stay as they are. */
const MARKED = /(?<![\w*`/])(\*\*[^\s*/][^*\n]{0,300}\*\*|`[^`\n]{1,300}`)(?![\w*`])/;

/** Splits text at `**bold**` and at code in backticks, which models write whether or not they are asked to. */
export function spansOf(text: string): Span[] {
  const spans = text.split(MARKED).map((piece, i): Span => {
    if (i % 2 === 0) return { text: piece, mark: null };
    return piece.startsWith('`')
      ? { text: piece.slice(1, -1), mark: 'code' }
      : { text: unmarked(piece.slice(2, -2)), mark: 'bold' };
  });
  return spans.filter((span) => span.text !== '');
}

export function unmarked(text: string): string {
  return spansOf(text)
    .map((span) => span.text)
    .join('');
}
