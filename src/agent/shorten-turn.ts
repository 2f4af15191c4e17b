import { clip, head } from './clip.ts';
import type { AssistantTurn } from './model/types.ts';

const MAX_NAME_LENGTH = 128;
const NOTE = 'It is too long to repeat here.';

/** The turn with its text and each call's arguments cut to about `length` characters. Arguments stay valid JSON. */
export function shortenTurn(turn: AssistantTurn, length: number): AssistantTurn {
  const replacements = new Map<unknown, string>();
  const replace = (whole: string, short: string): string => {
    replacements.set(whole, short);
    return short;
  };
  const text = replace(turn.text, clip(turn.text, length, NOTE));
  const calls = turn.calls.map(({ id, name, arguments: json }) => ({
    id,
    name: replace(name, head(name, MAX_NAME_LENGTH)),
    arguments: replace(json, shortenArguments(json, length)),
  }));
  // The endpoint's own form is cut in the same places, because some endpoints refuse a call without its signature.
  const native = JSON.stringify(turn.native ?? null, (_, value: unknown) => replacements.get(value) ?? value);
  return { role: 'assistant', text, calls, native: JSON.parse(native) ?? undefined };
}

function shortenArguments(json: string, length: number): string {
  if (json.length <= length) return json;
  const args: unknown = JSON.parse(json);
  const entries = typeof args === 'object' ? Object.entries(args ?? {}) : [];
  const cut = (value: unknown): unknown => {
    if (typeof value === 'string') return clip(value, Math.floor(length / 3), NOTE);
    return typeof value === 'object' && value !== null ? `[Cut. ${NOTE}]` : value;
  };
  const short = JSON.stringify(Object.fromEntries(entries.map(([key, value]) => [key, cut(value)])));
  return short.length <= length ? short : '{}';
}
