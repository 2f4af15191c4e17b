import type { RankedFile, Reason, Signal } from '../codemap/types.ts';
import { cutBytes, exactLine } from '../lib/format.ts';

const MAX_REASONS = 3;
const MAX_SUBJECT_BYTES = 60;
/** A reason that adds less than this to a score is not shown. */
const MIN_POINTS = 0.3;

/** Signals that would tell a reader nothing new are left out. */
const WORDING: Partial<Record<Signal, (subject: string) => string>> = {
  frame: () => 'in the stack trace',
  mention: () => 'named by its path',
  name: (name) => `its name, ${name}, is in the text`,
  quotation: (phrase) => `has the quoted words "${phrase}"`,
  symbol: (name) => `defines ${name}`,
  definition: (name) => (name ? `${name} matches the text` : 'some lines match the text'),
  words: (word) => `shares words such as "${word}"`,
  pairs: () => 'has words of the text side by side',
  path: (word) => `has "${word}" in its path`,
  calls: (name) => `reached by calls from ${name}`,
  tests: (path) => `used by ${path}`,
};

/** These signals are listed last, because nearly every file shares words with the text. */
const WEAK_SIGNALS: readonly Signal[] = ['words', 'pairs', 'definition'];

export function whyLocated({ reasons }: RankedFile): string {
  const describable = reasons.filter(({ signal }) => WORDING[signal]);
  const strong = describable.filter(({ points }, index) => index === 0 || points >= MIN_POINTS);
  const weakness = ({ signal }: Reason): number => Number(WEAK_SIGNALS.includes(signal));
  return strong
    .toSorted((a, b) => weakness(a) - weakness(b))
    .slice(0, MAX_REASONS)
    .map(({ signal, subject }) => WORDING[signal]?.(cutBytes(subject ?? '', MAX_SUBJECT_BYTES)))
    .join('; ');
}

export function symbolsOf({ places }: RankedFile): string[] {
  return [...new Set(places.flatMap(({ symbol }) => symbol ?? []))];
}

/** The output of `redgreen locate`. */
export function locatedList(files: readonly RankedFile[]): string {
  if (files.length === 0) return 'Nothing matches. Add a name from the code, an error message or a stack trace.';
  const entries = files.map((file) => {
    const share = file.score < 0.005 ? '<1%' : `${Math.round(file.score * 100)}%`;
    const places = file.places.slice(0, 3).map(({ symbol, from, to }) => `${symbol ?? 'lines'} ${from}-${to}`);
    const lines = [file.path, places.join(', '), whyLocated(file)].map((line) => exactLine(line)).filter(Boolean);
    return `${share.padStart(4)}  ${lines.join('\n        ')}`;
  });
  return entries.join('\n');
}
