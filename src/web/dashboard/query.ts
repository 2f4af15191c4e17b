import { oneLine } from '../../messages/text.ts';

// People type, edit and bookmark URLs, so an invalid query parameter is treated as absent.

export const MAX_SEARCH_LENGTH = 200;

export function textParam(url: URL, name: string): string | undefined {
  return oneLine((url.searchParams.get(name) ?? '').slice(0, MAX_SEARCH_LENGTH)) || undefined;
}

export function choiceParam<Choice extends string>(
  url: URL,
  name: string,
  choices: readonly Choice[],
): Choice | undefined {
  const given = textParam(url, name)?.toLowerCase();
  return choices.find((choice) => choice === given);
}

/** Pages are numbered from 1. */
export function pageParam(url: URL): number {
  return Number(/^[1-9]\d{0,5}$/.exec(textParam(url, 'page') ?? '')?.[0] ?? 1);
}
