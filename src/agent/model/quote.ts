import type { Endpoint } from '../../config/models.ts';

const MAX_QUOTED_LENGTH = 240;
const HIDDEN = '[hidden]';

/** A URL, an IP address, a host with its port, a key (masked or not), or an account's id. */
const PRIVATE_WORD = /:\/\/|\d\.\d{1,3}\.\d{1,3}\.\d|::|[a-z\]]:\d{2,5}\b|\b(sk|org|proj)[-_]\w|\*{3}/i;

/** An endpoint's own words, as one short line that can be posted in public. */
export function quote(text: string, { url, key }: Endpoint): string {
  const { hostname } = new URL(url);
  const words = (key === null ? text : text.replaceAll(key, HIDDEN))
    .split(/\s+/, MAX_QUOTED_LENGTH)
    .map((word) => (PRIVATE_WORD.test(word) || word.toLowerCase().includes(hostname) ? HIDDEN : word));
  const line = words.join(' ').trim();
  return line.length > MAX_QUOTED_LENGTH ? `${line.slice(0, MAX_QUOTED_LENGTH).toWellFormed()}…` : line;
}
