import { posix } from 'node:path';
import { type IssueText, readIssue } from '../../codemap/issue.ts';
import { best } from '../../codemap/tally.ts';
import { termsOf, wordsOf } from '../../codemap/terms.ts';
import type { Vector } from '../../store/text-index.ts';

const MAX_TERMS = 150;
const MAX_PATHS = 30;
const MAX_TERM_LENGTH = 200;
const LABEL_WEIGHT = 2;
const FOLDER_WEIGHT = 3;
const PATH_WORD_WEIGHT = 2;

/** What two tasks can have in common. */
export interface Subject extends IssueText {
  readonly labels: readonly string[];
  /** Those that a task changed, or that an issue names. */
  readonly paths: readonly string[];
}

/** Its terms, labels and folders, with weights whose squares add up to 1. */
export function vectorOf({ title, body, labels, paths }: Subject): Vector {
  const { terms } = readIssue({ title: withoutAccents(title), body: withoutAccents(body) });
  const weights = new Map(
    best(terms.values(), ({ weight }) => weight, MAX_TERMS).map(({ text, weight }) => [text, weight]),
  );
  const add = (term: string, weight: number): void => {
    const safe = term.slice(0, MAX_TERM_LENGTH).toWellFormed().replaceAll('\0', '');
    weights.set(safe, (weights.get(safe) ?? 0) + weight);
  };
  const some = paths.slice(0, MAX_PATHS);
  const pathWords = some.flatMap((path) => wordsOf(withoutAccents(path).replace(/\.\w+$/, '')));
  for (const term of new Set(pathWords.flatMap(termsOf))) add(term, PATH_WORD_WEIGHT);
  for (const folder of foldersOf(some)) add(`folder:${folder}`, FOLDER_WEIGHT);
  for (const label of labelsOf(labels)) add(`label:${label}`, LABEL_WEIGHT);
  const length = Math.hypot(...weights.values());
  return new Map([...weights].map(([term, weight]) => [term, weight / length]));
}

export function isLabel(term: string): boolean {
  return term.startsWith('label:');
}

export function foldersOf(paths: readonly string[]): Set<string> {
  return new Set(paths.map((path) => posix.dirname(path)).filter((folder) => folder !== '.'));
}

export function labelsOf(labels: readonly string[]): Set<string> {
  return new Set(labels.map((label) => label.trim().toLowerCase()));
}

/** "Résumé" and "resume" are one word. The marks of other scripts tell letters apart, and stay. */
export function withoutAccents(text: string): string {
  return text
    .normalize('NFD')
    .replace(/(?<=\p{Script=Latin})\p{M}{1,4}/gu, '')
    .normalize('NFC');
}

/** How much a term says, when so many of all texts have it. From 1 for a term that none has towards 0. */
export function rarity(holders: number, all: number): number {
  return Math.log(1 + (all + 1) / (holders + 1)) / Math.log(2 + all);
}
