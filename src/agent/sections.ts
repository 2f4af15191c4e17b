import { spellOut } from '../lib/text.ts';
import { clip } from './clip.ts';
import { answerRoom, BYTES_PER_TOKEN } from './model/tokens.ts';
import type { Model } from './model/types.ts';

type Need = 'vital' | 'usual' | 'spare';

/** One tagged part of what a model is told. It is left out when it has no text. */
export interface Section {
  readonly tag: string;
  readonly text: string | null | undefined;
  /** The share of the model's window that it may take. A tenth unless given. With `Infinity` it is never cut. */
  readonly share?: number;
  /** Decides what is cut first when the sections do not fit together. `usual` unless given. */
  readonly need?: Need;
}

/** A larger window is room for the conversation to grow, and no reason for a longer opening. */
const OPENING_WINDOW_TOKENS = 64_000;
const DEFAULT_SHARE = 0.1;
/** For the instructions and the tools, when the caller does not say what they leave. */
const RESERVED_SHARE = 0.2;

/** In the order in which they are made: the longest sections of a need lose first, down to so many characters. */
const CUTS: readonly { readonly need: Need; readonly shortest: number }[] = [
  { need: 'spare', shortest: 400 },
  { need: 'usual', shortest: 1_200 },
  { need: 'spare', shortest: 0 },
  { need: 'usual', shortest: 300 },
  { need: 'vital', shortest: 1_000 },
];
/** A text cut to less would be little but the note that says so, and is left out. */
const SHORTEST_CUT = 100;

interface Allowance extends Section {
  readonly text: string;
  readonly limit: number;
}

/** How many characters a share of the model's window holds. */
export function room(model: Model, share: number): number {
  return Math.floor(Math.min(model.contextWindow(), OPENING_WINDOW_TOKENS) * share * BYTES_PER_TOKEN);
}

/** Each section is held to its share, and all together to `tokens`, as far as the cuts allow. */
export function render(model: Model, sections: readonly Section[], tokens: number = usualBudget(model)): string {
  // No text may close its own section, or open another that would pass for ours.
  const ourTags = new RegExp(`<(?=/?(?:${[...sections.map(({ tag }) => tag), 'repository_rules'].join('|')})>)`, 'gi');
  const write = (allowances: readonly Allowance[]): string =>
    allowances
      .filter(({ text, limit }) => limit >= Math.min(text.length, SHORTEST_CUT))
      .map(({ tag, text, limit }) => `<${tag}>\n${clip(text, limit, '').replaceAll(ourTags, '&lt;')}\n</${tag}>`)
      .join('\n\n');
  const fits = (allowances: readonly Allowance[]): boolean =>
    Buffer.byteLength(write(allowances)) <= tokens * BYTES_PER_TOKEN;

  let allowances = sections.flatMap((section): Allowance[] => {
    const text = spellOut(section.text ?? '').trim();
    return text ? [{ ...section, text, limit: room(model, section.share ?? DEFAULT_SHARE) }] : [];
  });
  for (const { need, shortest } of CUTS) {
    if (fits(allowances)) break;
    const limit = largest(shortest, room(model, 1), (candidate) => fits(capped(allowances, need, candidate)));
    allowances = capped(allowances, need, limit);
  }
  return write(allowances);
}

function usualBudget(model: Model): number {
  const window = model.contextWindow();
  return window * (1 - RESERVED_SHARE) - answerRoom(window);
}

function capped(allowances: readonly Allowance[], need: Need, limit: number): Allowance[] {
  return allowances.map((each) =>
    (each.need ?? 'usual') === need && limit < each.limit && Number.isFinite(each.limit) ? { ...each, limit } : each,
  );
}

/** The largest whole number in the range that is accepted, or else its start. */
function largest(from: number, to: number, accepts: (candidate: number) => boolean): number {
  let [low, high] = [from, to];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (accepts(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}
