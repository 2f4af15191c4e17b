/** Anthropic writes `claude-opus-4-6` or `claude-3-7-sonnet`, and OpenRouter `claude-opus-4.6`. A date is no version. */
const VERSION = /claude-(?:[a-z]+-)?(\d{1,2})(?:[-.](\d)(?!\d))?/i;

/** Reads a version such as 4.5 from any provider's id for a Claude model. Null for an id that contains none. */
export function claudeVersion(id: string): number | null {
  const [, major, minor = '0'] = VERSION.exec(id) ?? [];
  return major === undefined ? null : Number(`${major}.${minor}`);
}
