// Addresses are typed, edited and bookmarked, so a value that means nothing counts as none.
import { oneLine } from '../../messages/text.ts';

export const MAX_SEARCH_LENGTH = 200;

export function textIn(url: URL, name: string): string | undefined {
  return oneLine((url.searchParams.get(name) ?? '').slice(0, MAX_SEARCH_LENGTH)) || undefined;
}

export function choiceIn<Choice extends string>(
  url: URL,
  name: string,
  choices: readonly Choice[],
): Choice | undefined {
  const given = textIn(url, name)?.toLowerCase();
  return choices.find((choice) => choice === given);
}

/** Counted from 1. */
export function pageIn(url: URL): number {
  return Number(/^[1-9]\d{0,5}$/.exec(textIn(url, 'page') ?? '')?.[0] ?? 1);
}
