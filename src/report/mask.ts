import { redact } from './redact.ts';
import { visible } from './text.ts';

/**
 * Plain data with the secrets masked in every string. It comes before any wording, since escaping a secret or cutting
 * it short would hide it from a later search.
 */
export function masked<Data extends object | string>(data: Data, secrets: readonly string[]): Data {
  return JSON.parse(JSON.stringify(data), (_, value: unknown) =>
    typeof value === 'string' ? maskText(value, secrets) : value,
  );
}

/** Wording drops invisible characters, which would join a secret that they split. A text with none stays as it is. */
function maskText(text: string, secrets: readonly string[]): string {
  const direct = redact(text, secrets);
  const shown = visible(direct);
  const joined = shown === direct ? shown : redact(shown, secrets);
  return joined === shown ? direct : joined;
}
