import type { Model } from '../domain/model.ts';
import { clip } from './clip.ts';

/** One tagged part of what a model is told. It is left out when it has no text. */
export interface Section {
  readonly tag: string;
  readonly text: string | null | undefined;
  /** The share of the model's window that it may take. A tenth unless given. */
  readonly share?: number;
}

const CHARS_PER_TOKEN = 3.5;
/** A larger window is room for the conversation to grow, and no reason for a longer opening. */
const OPENING_WINDOW_TOKENS = 64_000;
const DEFAULT_SHARE = 0.1;

/** How many characters a share of the model's window holds. */
export function room(model: Model, share: number): number {
  return Math.floor(Math.min(model.contextWindow(), OPENING_WINDOW_TOKENS) * share * CHARS_PER_TOKEN);
}

export function render(model: Model, sections: readonly Section[]): string {
  const present = sections.filter(({ text }) => text?.trim());
  // No text may close its own section, or open another that would pass for ours.
  const ourTags = new RegExp(`<(?=/?(?:${[...sections.map(({ tag }) => tag), 'repository_rules'].join('|')})>)`, 'gi');
  return present
    .map(({ tag, text, share = DEFAULT_SHARE }) => {
      const fitted = clip(text?.trim() ?? '', room(model, share), '');
      return `<${tag}>\n${fitted.replaceAll(ourTags, '&lt;')}\n</${tag}>`;
    })
    .join('\n\n');
}
