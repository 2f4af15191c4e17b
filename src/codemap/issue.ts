import { fencesOf, parseMarkdown } from '../lib/markdown.ts';
import { keyOf, termsOf, wordsOf } from './terms.ts';

const MAX_ISSUE_LENGTH = 65_536;
const MAX_LINE_LENGTH = 4_000;
const MAX_TITLE_LENGTH = 200;
const TITLE_WEIGHT = 3;
/** A word counts half once this many characters have come before it: reports say what matters first. */
const HALVING_CHARACTERS = 1_500;
const FRAME_WEIGHT = 0.5;

const CODE_LINE = /^(\t| {4}|>>>|In \[)/;
const FRAME = /^\s*(at |File ")|\.\w{1,8}:\d/;
/** The headings and check boxes of an issue form, which every issue shares. */
const FORM_LINE = /^\s*(#{1,6} |\*\*.*\*\*:?\s*$|- \[)/;

export interface IssueText {
  readonly title: string;
  readonly body: string;
}

export interface Term {
  readonly text: string;
  /** The first word that holds it, as written. */
  readonly word: string;
  /** What it counts for in the whole issue, and in its title and sentences alone. */
  readonly weight: number;
  readonly proseWeight: number;
  readonly isInTitle: boolean;
}

/** An issue, as the signals read it. */
export interface Issue extends IssueText {
  /** By key. */
  readonly terms: ReadonlyMap<number, Term>;
}

interface Piece {
  readonly text: string;
  readonly zone: 'title' | 'prose' | 'code';
  readonly weight: number;
}

export function readIssue(text: IssueText): Issue {
  const lines = tidy(text.body).split('\n');
  const title = (tidy(text.title).trim() || lines.find((line) => line.trim()) || '').slice(0, MAX_TITLE_LENGTH);
  const pieces: Piece[] = [{ text: title, zone: 'title', weight: 1 }, ...piecesOf(lines)];
  const uses = pieces.flatMap((piece) =>
    wordsOf(piece.text).flatMap((word) => termsOf(word).map((term) => ({ term, word, piece }))),
  );

  const terms = [...Map.groupBy(uses, ({ term }) => term)].map(([term, all]): [number, Term] => {
    const count = (zone: Piece['zone']): number =>
      all.reduce((sum, { piece }) => sum + (piece.zone === zone ? piece.weight : 0), 0);
    const inTitle = count('title') > 0 ? TITLE_WEIGHT : 0;
    const weight = inTitle + damped(count('prose') + count('code'));
    return [
      keyOf(term),
      {
        text: term,
        word: all[0]?.word ?? '',
        weight,
        proseWeight: inTitle + damped(count('prose')),
        isInTitle: inTitle > 0,
      },
    ];
  });
  return { title, body: lines.join('\n'), terms: new Map(terms) };
}

function* piecesOf(lines: readonly string[]): Generator<Piece> {
  // By a line's index: whether it is a fence's own line, or lies within the fence.
  const fenced: ('edge' | 'within')[] = new Array(lines.length);
  for (const { node, lines: code, isClosed } of fencesOf(parseMarkdown(lines.join('\n')))) {
    const first = node.position?.start.line ?? 1;
    fenced.fill('edge', first - 1, first + code.length + Number(isClosed)).fill('within', first, first + code.length);
  }
  let seen = 0;
  for (const [i, line] of lines.entries()) {
    if (fenced[i] === 'edge') continue;
    const isFenced = fenced[i] === 'within';
    // The paths in a frame are those of the reporter's machine, and have a signal of their own.
    if (FRAME.test(line)) yield { text: withoutPaths(line), zone: 'code', weight: FRAME_WEIGHT };
    else if (isFenced || !FORM_LINE.test(line)) {
      const zone = isFenced || CODE_LINE.test(line) ? 'code' : 'prose';
      yield { text: line, zone, weight: 1 / (1 + seen / HALVING_CHARACTERS) };
      seen += line.length;
    }
  }
}

/** Repeats count less and less, or a pasted log would drown the report. */
export function damped(count: number): number {
  return count <= 1 ? count : 1 + Math.log(count);
}

/** Full-width letters become plain ones. */
function tidy(text: string): string {
  return text
    .slice(0, MAX_ISSUE_LENGTH)
    .normalize('NFKC')
    .split(/\r\n?|\n/)
    .map((line) => line.slice(0, MAX_LINE_LENGTH))
    .join('\n');
}

function withoutPaths(line: string): string {
  return line
    .split(/\s+/)
    .filter((piece) => !/[\\/]/.test(piece))
    .join(' ');
}
