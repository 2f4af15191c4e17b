import { spellOut } from '../lib/text.ts';
import { clip } from './clip.ts';
import { answerBudget, BYTES_PER_TOKEN } from './model/tokens.ts';
import type { Model } from './model/types.ts';

type Need = 'vital' | 'usual' | 'spare';

/** One tagged part of a prompt. It is left out when it has no text. */
export interface Section {
  readonly tag: string;
  readonly text: string | null | undefined;
  /** The share of the model's window that it may take. The default is a tenth. With `Infinity` it is never cut. */
  readonly share?: number;
  /** Decides what is cut first when the sections do not fit together. The default is `usual`. */
  readonly need?: Need;
  /** Other stages are shown the same text, so in a shared opening it comes first. */
  readonly isShared?: boolean;
}

/** In a shared opening, this tag holds the stage's instructions. No other text may contain it. */
export const INSTRUCTIONS_TAG = 'your_instructions';
const FORGED_INSTRUCTIONS = new RegExp(`<(?=[\\s/]{0,20}${INSTRUCTIONS_TAG})`, 'gi');

/** In a larger window the first prompt stays this size, which leaves space for the conversation to grow. */
const OPENING_WINDOW_TOKENS = 64_000;
const DEFAULT_SHARE = 0.1;
/** Reserved for the instructions and the tools when the caller passes no budget. */
const RESERVED_SHARE = 0.2;

/** The cuts are made in this order. Each shortens the longest sections of its `need`, down to `shortest` characters. */
const CUTS: readonly { readonly need: Need; readonly shortest: number }[] = [
  { need: 'spare', shortest: 400 },
  { need: 'usual', shortest: 1_200 },
  { need: 'spare', shortest: 0 },
  { need: 'usual', shortest: 300 },
  { need: 'vital', shortest: 1_000 },
];
/** A section cut shorter than this would be mostly the truncation note, so it is left out. */
const SHORTEST_CUT = 100;

interface LimitedSection extends Section {
  readonly text: string;
  readonly limit: number;
}

export function shared(sections: readonly Section[]): Section[] {
  return sections.map((section) => ({ ...section, isShared: true }));
}

export function escapeInstructionsTag(text: string): string {
  return text.replaceAll(FORGED_INSTRUCTIONS, '&lt;');
}

/** Returns how many characters fit in a share of the model's window. */
export function charBudget(model: Model, share: number): number {
  return Math.floor(Math.min(model.contextWindow(), OPENING_WINDOW_TOKENS) * share * BYTES_PER_TOKEN);
}

/** Limits each section to its share, and all of them together to `tokens`, as far as the cuts allow. */
export function render(model: Model, sections: readonly Section[], tokens: number = defaultBudget(model)): string {
  // Escape our tags in the texts, so that no text can close its section or open a fake one.
  const ourTags = new RegExp(`<(?=/?(?:${[...sections.map(({ tag }) => tag), 'repository_rules'].join('|')})>)`, 'gi');
  const write = (limited: readonly LimitedSection[]): string =>
    limited
      .filter(({ text, limit }) => limit >= Math.min(text.length, SHORTEST_CUT))
      .map(({ tag, text, limit }) => `<${tag}>\n${clip(text, limit, '').replaceAll(ourTags, '&lt;')}\n</${tag}>`)
      .join('\n\n');
  const fits = (limited: readonly LimitedSection[]): boolean =>
    Buffer.byteLength(write(limited)) <= tokens * BYTES_PER_TOKEN;

  let limited = sections.flatMap((section): LimitedSection[] => {
    const text = escapeInstructionsTag(spellOut(section.text ?? '')).trim();
    return text ? [{ ...section, text, limit: charBudget(model, section.share ?? DEFAULT_SHARE) }] : [];
  });
  for (const { need, shortest } of CUTS) {
    if (fits(limited)) break;
    const limit = largestAccepted(shortest, charBudget(model, 1), (candidate) =>
      fits(capped(limited, need, candidate)),
    );
    limited = capped(limited, need, limit);
  }
  return write(limited);
}

function defaultBudget(model: Model): number {
  const window = model.contextWindow();
  return window * (1 - RESERVED_SHARE) - answerBudget(window);
}

function capped(limited: readonly LimitedSection[], need: Need, limit: number): LimitedSection[] {
  return limited.map((each) =>
    (each.need ?? 'usual') === need && limit < each.limit && Number.isFinite(each.limit) ? { ...each, limit } : each,
  );
}

/** Finds the largest accepted whole number in the range by binary search. Returns `from` if none is accepted. */
function largestAccepted(from: number, to: number, accepts: (candidate: number) => boolean): number {
  let [low, high] = [from, to];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (accepts(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}
