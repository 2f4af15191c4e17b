/** A kind of evidence that a file matters to an issue. */
export type Signal =
  | 'words'
  | 'pairs'
  | 'definition'
  | 'breadth'
  | 'title'
  | 'path'
  | 'name'
  | 'mention'
  | 'frame'
  | 'quotation'
  | 'symbol'
  | 'calls'
  | 'tests'
  | 'project'
  | 'kind';

export interface Reason {
  readonly signal: Signal;
  /** The signal's strength for the file, mostly from 0 to 1. */
  readonly value: number;
  /** What it adds to the file's score. */
  readonly points: number;
  /** The word, symbol or file that caused it. */
  readonly subject: string | null;
}

/** Lines count from 1, and `to` is the last one. */
export interface Place {
  /** Null for lines outside any definition, and in a file that is read as text. */
  readonly symbol: string | null;
  readonly from: number;
  readonly to: number;
  /** The line that a stack frame names. */
  readonly focus: number | null;
  /** From 0 to 1, against the file's best place. */
  readonly strength: number;
}

export interface RankedFile {
  readonly path: string;
  /** Its share of the evidence. The scores of all files in a tree add up to 1. */
  readonly score: number;
  /** Best first. */
  readonly places: readonly Place[];
  /** Sorted by points, highest first. */
  readonly reasons: readonly Reason[];
}

/** A commit in the history that leads to a tree. */
export interface PastChange {
  readonly sha: string;
  readonly subject: string;
  readonly paths: string[];
}

/** A block, such as Rust's `impl`, defines nothing itself, and only qualifies the names inside it. */
export const KINDS = ['function', 'type', 'value', 'block'] as const;

/** Lines count from 1, and `to` is the last one. */
export interface Definition {
  readonly name: string;
  /** The class, type or function that it belongs to. */
  readonly owner: string | null;
  readonly kind: (typeof KINDS)[number];
  /** The line of its name. `from` may be earlier, where its comment starts. */
  readonly line: number;
  readonly from: number;
  readonly to: number;
}

export function qualifiedName({ owner, name }: Definition): string {
  return owner && owner !== name ? `${owner}.${name}` : name;
}
