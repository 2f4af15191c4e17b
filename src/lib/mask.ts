import { visible } from '../messages/text.ts';
import { redact } from './redact.ts';
import { withoutColours, withoutInvisible } from './text.ts';

/**
 * Plain data with the secrets masked in every string. It comes before any wording, since escaping a secret or cutting
 * it short would hide it from a later search.
 */
export function masked<Data extends object | string>(data: Data, secrets: readonly string[]): Data {
  return JSON.parse(JSON.stringify(data), (_, value: unknown) =>
    typeof value === 'string' ? maskText(value, secrets) : value,
  );
}

/**
 * A secret that invisible characters split can still be read. On such a line they move to the end, where they are
 * still spelled out in code. Every other line stays as it is.
 */
function maskText(text: string, secrets: readonly string[]): string {
  const direct = redact(text, secrets);
  const whole = visible(direct);
  if (whole === direct || redact(whole, secrets) === whole) return direct;
  const lines = direct.split('\n').map((line) => {
    const shown = withoutInvisible(withoutColours(line));
    const joined = redact(shown, secrets);
    return joined === shown
      ? line
      : joined + [...withoutColours(line)].filter((each) => !withoutInvisible(each)).join('');
  });
  return lines.join('\n');
}
