import { unescape as decode } from 'node:querystring';
import { Transform } from 'node:stream';
import { isPlainRead } from './registry-settings.ts';

/**
 * Folders of npm and Cargo registries that expose the account. Both kinds apply, since a token's registry is unknown.
 */
const ACCOUNT_FOLDERS = ['-/npm', '-/user', '-/whoami', 'npm/auth', 'api/v1/me'];
const MIN_TOKEN_LENGTH = 8;
/** Such as `releases2`, `PlatformTeam` and `NPM`. */
const WORDS = /^(?:[a-z]*(?:[A-Z][a-z]{2,})*|[A-Z]+)\d*$/;
/** Such as `log4j` and `b2b`. */
const WORD_WITH_DIGITS = /^[A-Za-z][a-z]*\d{1,2}[a-z]+$/;
const SIGNS_OF_A_TOKEN = /[a-z\d]{16}|.{32}|token|secret|password/i;
const FOLDERS_BEFORE_TOKENS = ['t', 'auth', 'priv', 'token'];
/** How much of an address may come before its token. */
const MAX_PREFIX_CHARS = 1024;
const MAX_LEARNED_PREFIXES = 10_000;

interface Token {
  readonly text: string;
  /**
   * It is as long as the token, so an answer keeps its length. It is the same after a restart, so caches stay valid.
   */
  readonly placeholder: string;
  readonly pattern: RegExp;
}

/** Takes tokens out of one answer. */
export interface AnswerFilter {
  header(value: string): string;
  body(): Transform;
}

/**
 * Returns the segments of a path that may be tokens, each with a pattern for the text that must precede it. A segment
 * that could also be a package's name is hidden only within the registry's address.
 */
function tokensIn({ host, pathname }: URL): { text: string; context: string }[] {
  return pathname.split('/').flatMap((text, index, segments) => {
    if (text.length < MIN_TOKEN_LENGTH) return [];
    const nonWords = text.split(/[-_.]/).filter((piece) => !WORDS.test(piece));
    if (nonWords.some((piece) => !WORD_WITH_DIGITS.test(piece))) return [{ text, context: '' }];
    const isSuspect =
      nonWords.length > 0 || SIGNS_OF_A_TOKEN.test(text) || FOLDERS_BEFORE_TOKENS.includes(segments[index - 1] ?? '');
    // An earlier segment may already have been replaced by its placeholder.
    const folders = [...segments.slice(0, index).map((it) => `(?:${escapeRegExp(it)}|token\\d+x+)`), ''].join('\\\\?/');
    return isSuspect ? [{ text, context: `(?:${escapeRegExp(host)}|[\\s"'>=(])${folders}` }] : [];
  });
}

/**
 * The tokens in the paths of the operator's registries. Commands see a placeholder for each, in settings and in
 * answers, and the proxy puts the token back into their reads.
 */
export class PathTokens {
  /** The longest first, since one may contain another. */
  readonly #tokens: readonly Token[];
  /** Addresses up to the end of a token, as commands see them. A placeholder is replaced only there. */
  readonly #prefixes = new Set<string>();
  /** Like `#prefixes`, for addresses in a registry's answers, such as download links. The oldest comes first. */
  readonly #learned = new Set<string>();
  readonly #origins = new Set<string>();

  constructor(registries: readonly URL[]) {
    const contexts = Map.groupBy(
      registries
        .flatMap(tokensIn)
        .flatMap(({ text, context }) => spellingsOf(text).map((it) => ({ text: it, context }))),
      ({ text }) => text,
    );
    this.#tokens = [...contexts]
      .map(([text, uses], index) => ({
        text,
        placeholder: `token${index + 1}`.padEnd(text.length, 'x'),
        pattern: new RegExp(`(?<=${uses.map(({ context }) => context).join('|')})${escapeRegExp(text)}`, 'gi'),
      }))
      .sort((a, b) => b.text.length - a.text.length);
    for (const url of registries) this.#notePrefixes(url.href, url, this.#prefixes);
  }

  get isEmpty(): boolean {
    return this.#tokens.length === 0;
  }

  /** Whether some address at this origin has a token. */
  isUsedAt(origin: string): boolean {
    return this.#origins.has(origin);
  }

  hide(text: string): string {
    return replaceTokens(text, this.#tokens);
  }

  /** The address to ask for. As with any credential, only reads of packages get a token. */
  reveal(method: string | undefined, url: URL): URL {
    if (!this.isUsedAt(url.origin) || !isPlainRead(method, url, ACCOUNT_FOLDERS)) return url;
    let { href } = url;
    for (const { text, placeholder } of this.#tokens) {
      href = href.replaceAll(placeholder, (_, index: number) => {
        const prefix = url.href.slice(0, index + placeholder.length);
        return this.#prefixes.has(prefix) || this.#learned.has(prefix) ? text : placeholder;
      });
    }
    return new URL(href);
  }

  /**
   * Returns the filter that hides tokens in the answer, or null if the origin uses none. A token that the command
   * itself sent, such as one from a committed lockfile, is left alone, so that the lockfile's addresses stay as they
   * are.
   */
  filterFor(requestUrl: URL, revealed: URL): ((status: number) => AnswerFilter) | null {
    const tokens = this.#tokens.filter(({ text }) => !requestUrl.href.includes(text));
    if (!this.isUsedAt(requestUrl.origin) || tokens.length === 0) return null;
    return (status) => {
      const hide = (text: string): string => {
        // Learn no addresses from an error page, which may quote one that the command made up.
        if (status < 400) this.#notePrefixes(text, revealed, this.#learned);
        return replaceTokens(text, tokens);
      };
      return {
        // Prepend a space, so that a path at the start of the value matches the token patterns.
        header: (value) => hide(` ${value}`).slice(1),
        body: () => replacing(hide, MAX_PREFIX_CHARS + (tokens[0]?.text.length ?? 0)),
      };
    };
  }

  #notePrefixes(text: string, base: URL, prefixes: Set<string>): void {
    for (const token of this.#tokens) {
      for (const { index } of text.matchAll(token.pattern)) {
        const before = text.slice(Math.max(0, index - MAX_PREFIX_CHARS), index);
        const start = Math.max(...[...' \t\n"\'<>'].map((delimiter) => before.lastIndexOf(delimiter))) + 1;
        const written = before.slice(start).replaceAll('\\/', '/').replaceAll('&amp;', '&');
        const url = /[/=]/.test(written) ? URL.parse(written + token.text, base.href) : null;
        if (!url || !/^https?:$/.test(url.protocol)) continue;
        const prefix = this.hide(url.href);
        prefixes.delete(prefix);
        prefixes.add(prefix);
        this.#origins.add(url.origin);
      }
    }
    for (const oldest of this.#learned) if (this.#learned.size > MAX_LEARNED_PREFIXES) this.#learned.delete(oldest);
  }
}

function spellingsOf(token: string): string[] {
  const spellings = new Set([token, decode(token), encodeURIComponent(decode(token)), token.replaceAll('&', '&amp;')]);
  return [...spellings].filter(({ length }) => length >= MIN_TOKEN_LENGTH);
}

function escapeRegExp(text: string): string {
  return text.replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

function replaceTokens(text: string, tokens: readonly Token[]): string {
  return tokens.reduce((result, { pattern, placeholder }) => result.replace(pattern, placeholder), text);
}

/** Holds back the end of each chunk, where an address may have begun. Latin-1 keeps every byte as it is. */
function replacing(hide: (text: string) => string, heldChars: number): Transform {
  let heldText = '';
  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      const text = hide(heldText + chunk.toString('latin1'));
      heldText = text.slice(-heldChars);
      done(null, Buffer.from(text.slice(0, -heldChars), 'latin1'));
    },
    flush: (done) => done(null, Buffer.from(heldText, 'latin1')),
  });
}
