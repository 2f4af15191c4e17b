import { redact } from './redact.ts';
import { cutBytes, headAndTail, oneLine, visible } from './text.ts';

const ZERO_WIDTH_SPACE = '\u200b';
const CLOSING_KEYWORD =
  /(?<![a-z])(close[sd]?|fix(?:e[sd])?|resolve[sd]?)(?=[\s:*_~]{0,40}(?:[\w./-]{0,150}#\d|gh-\d|https?:))/gi;
/** Only the plainest code is kept as code. Every other backtick is escaped, so GitHub cannot read it differently. */
const CODE_SPAN = /(?<!`)(`[^`\n]{1,500}`)(?!`)/;
const CODE_BLOCK = /^```([\w+-]{0,20})\n([\s\S]{0,20000}?)\n```$/m;

/** For where Markdown means nothing: a title, a commit message, an annotation. It mentions and closes nothing. */
export function plain(text: string): string {
  return visible(text)
    .replaceAll(CLOSING_KEYWORD, '$1 issue')
    .replaceAll(/@(?=[\w-])/g, `@${ZERO_WIDTH_SPACE}`);
}

/** Someone else's words as Markdown that can show lists, emphasis and code, and can do nothing. */
export function prose(text: string, limit: number): string {
  const parts = cutBytes(redact(visible(text), []), limit)
    .trim()
    .split(CODE_BLOCK);
  // The split gives text, then a block's language and its code, and so on.
  const rendered = parts.map((part, i) => {
    if (i % 3 === 1) return '';
    return i % 3 === 2 ? fenced(part, limit, parts[i - 1]) : escapeAroundCode(part).trim();
  });
  return rendered.filter(Boolean).join('\n\n');
}

/** Like `prose`, within one line. */
export function phrase(text: string, limit = 300): string {
  return escapeAroundCode(cutBytes(redact(oneLine(text), []), limit));
}

function escapeAroundCode(text: string): string {
  return text
    .split(CODE_SPAN)
    .map((part, i) => (i % 2 === 1 ? part : escapeMarkup(part)))
    .join('');
}

function escapeMarkup(text: string): string {
  return plain(text)
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll(/[\\`~[\]|$]|(?<=:)\/(?=\/)|(?<=\bwww)\./gi, '\\$&')
    .replaceAll(/^([ \t]{0,40})(\/agent|#{1,6} )/gim, '$1\\$2');
}

export function code(text: string, limit = 300): string {
  const line = cutBytes(redact(oneLine(text), []), limit) || ' ';
  const ticks = '`'.repeat(longestRun(line) + 1);
  return ticks.length > 1 ? `${ticks} ${line} ${ticks}` : `${ticks}${line}${ticks}`;
}

/** A code block that nothing inside it can close. */
export function fenced(text: string, limit: number, language = 'text'): string {
  // GitHub's parser gives up on fences of a few hundred backticks.
  const tamed = redact(visible(text), []).replaceAll(/`{20}(?=`)/g, '$& ');
  const content = headAndTail(tamed.trimEnd(), limit);
  const fence = '`'.repeat(Math.max(longestRun(content) + 1, 3));
  return `${fence}${language}\n${content}\n${fence}`;
}

function longestRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}

/** A list that says how many entries it leaves out. */
export function bullets(entries: readonly string[], limit = 10): string {
  const more = entries.length > limit ? [`and ${entries.length - limit} more`] : [];
  return [...entries.slice(0, limit), ...more].map((entry) => `- ${entry}`).join('\n');
}

export function folded(summary: string, content: string): string {
  return `<details><summary>${summary}</summary>\n\n${content}\n\n</details>`;
}
