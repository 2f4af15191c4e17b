import { ownWords } from '../../../messages/visible-text.ts';

/** An account's name. One that follows a word or a slash is part of an address, and one with a slash is a team's. */
const MENTION = /(?<![\p{L}\p{N}@/=`]|[\p{L}\p{N}]_)@([a-z\d][a-z\d-]*)(?:\[bot\])?(?![\p{L}\p{N}-]|[_/][a-z\d])/giu;

const isApp = (name: string | undefined, login: string): boolean =>
  `${name}[bot]`.toLowerCase() === login.toLowerCase();

/** Whether the text has the App's name anywhere. This is a quick test, which reads no Markdown. */
export function mayMention(text: string, login: string): boolean {
  return [...text.matchAll(MENTION)].some(([, name]) => isApp(name, login));
}

/** Whether the text mentions the App outside quotes, code and HTML comments. `login` ends in `[bot]`. */
export function mentions(text: string | null | undefined, login: string): boolean {
  return Boolean(text && mayMention(text, login) && mayMention(ownWords(text), login));
}

/** Returns the one word that the text has beside the mention and a "please", as in "@redgreen, stop!". */
export function onlyWord(text: string, login: string): string | null {
  const rest = text.replaceAll(MENTION, (mention, name: string) => (isApp(name, login) ? '' : mention));
  const words = rest.toLowerCase().match(/[^\s.,:!]+/g) ?? [];
  const [word = null, ...others] = words.filter((each) => each !== 'please' && each !== '/agent');
  return others.length === 0 ? word : null;
}

/** Whether the text opens with another account's name, and so is meant for that person. */
export function addressesAnother(text: string, login: string): boolean {
  return /^@[a-z\d]/i.test(ownWords(text)) && !mentions(text, login);
}
