import { redact } from './redact.ts';
import { cutBytes, headAndTail, oneLine, visible } from './text.ts';

const ZERO_WIDTH_SPACE = '\u200b';
const CLOSING_KEYWORD = /(?<![a-z])(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)(?=([\s:*_~]*))/gi;
const REFERENCE = /^(?:[\w./-]{0,150}#\d|gh-\d|https?:\S{0,300}\/(?:issues|pull)\/\d)/i;
/** Only the plainest code is kept as code. Every other backtick is escaped, so GitHub cannot read it differently. */
const CODE_SPAN = /(?<!`)(`[^`\n]{1,500}`)(?!`)/;
const CODE_BLOCK = /^```([\w+-]{0,20})\n([\s\S]{0,20000}?)\n```$/m;
/** GitHub does not show these as code: it draws them, or offers to commit them. */
const ACTIVE_LANGUAGE = /^(?:mermaid|math|geojson|topojson|stl|suggestion)$/i;
/** Markup characters, what makes an address a link, and the colons that make a table with no `|`. */
const MARKUP = /[\\`~[\]|$]|(?<=:)\/(?=\/)|(?<=www)\.|:(?=-)|(?<=-):/gi;

/** For where Markdown means nothing: a title, a commit message, an annotation. It mentions and closes nothing. */
export function plain(text: string): string {
  const shown = visible(text);
  return shown
    .replaceAll(CLOSING_KEYWORD, (keyword, gap: string, at: number) =>
      startsWithReference(shown.slice(at + keyword.length + gap.length)) ? `${keyword} issue` : keyword,
    )
    .replaceAll(/@(?=[\w-])/g, `@${ZERO_WIDTH_SPACE}`);
}

/** Whether a closing keyword just before this text would close an issue. */
export function startsWithReference(text: string): boolean {
  return REFERENCE.test(text);
}

/** Someone else's words as Markdown that can show lists, emphasis and code, and can do nothing. */
export function prose(text: string, limit: number): string {
  const safe = redact(visible(text), []).trim();
  return fit(limit, (bytes) => {
    // The split gives text, then a block's language and its code, and so on.
    const parts = cutBytes(safe, bytes).split(CODE_BLOCK);
    const rendered = parts.map((part, i) => {
      if (i % 3 === 1) return '';
      return i % 3 === 2 ? fence(tame(part), parts[i - 1] ?? '') : escapeAroundCode(part).trim();
    });
    return rendered.filter(Boolean).join('\n\n');
  });
}

/** Like `prose`, within one line. */
export function phrase(text: string, limit = 300): string {
  const line = redact(oneLine(text), []);
  return fit(limit, (bytes) => escapeAroundCode(cutBytes(line, bytes)));
}

/** Escapes and fences take room, and cannot be cut afterwards. So less and less is rendered, until it fits. */
function fit(limit: number, render: (bytes: number) => string): string {
  for (let bytes = limit; bytes > 0; ) {
    const rendered = render(bytes);
    const size = Buffer.byteLength(rendered);
    if (size <= limit) return rendered;
    bytes = Math.floor((bytes * limit) / size);
  }
  return '';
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
    .replaceAll(MARKUP, '\\$&')
    .replaceAll(/^([^\S\n]*)(\/agent|#{1,6}[ \t])/gim, '$1\\$2');
}

export function code(text: string, limit = 300): string {
  const whole = tame(redact(oneLine(text), []));
  return fit(limit, (bytes) => {
    const line = cutBytes(whole, bytes) || ' ';
    const ticks = '`'.repeat(longestRun(line) + 1);
    return ticks.length > 1 ? `${ticks} ${line} ${ticks}` : `${ticks}${line}${ticks}`;
  });
}

/** A code block that nothing inside it can close. */
export function fenced(text: string, limit: number, language = 'text'): string {
  const whole = tame(redact(visible(text), [])).trimEnd();
  return fit(limit, (bytes) => fence(headAndTail(whole, bytes), language));
}

function fence(content: string, language: string): string {
  const ticks = '`'.repeat(Math.max(longestRun(content) + 1, 3));
  return `${ticks}${ACTIVE_LANGUAGE.test(language) ? 'text' : language}\n${content}\n${ticks}`;
}

/** GitHub's parser gives up on very long runs of backticks. */
function tame(text: string): string {
  return text.replaceAll(/`{20}(?=`)/g, '$& ');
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
