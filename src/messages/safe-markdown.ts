import { cutBytes, exactLine, headAndTail, visible } from '../lib/format.ts';
import { fencesOf, mapSource, parseMarkdown } from '../lib/markdown.ts';
import { masked } from '../lib/redact.ts';
import { spell, spellOut, spellOutDiff, withoutColours } from '../lib/text.ts';

const ZERO_WIDTH_SPACE = '\u200b';
const CLOSING_KEYWORD = /(?<![a-z])(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)(?=([\s:*_~]*))/gi;
const REFERENCE = /^(?:[\w./-]{0,150}#\d|gh-\d|https?:\S{0,300}\/(?:issues|pull)\/\d)/i;
/** Only the plainest code is kept as code. Every other backtick is escaped, so GitHub cannot read it differently. */
const CODE_SPAN = /(?<!`)(`[^`\n]{1,500}`)(?!`)/;
/** Half of GitHub's size limit for a comment. */
const MAX_COMMAND_BYTES = 30_000;
/** GitHub does not show these as code: it draws them, or offers to commit them. */
const ACTIVE_LANGUAGE = /^(?:mermaid|math|geojson|topojson|stl|suggestion)$/i;
/** Matches markup characters, the parts of a URL that make it a link, and the colons that make a table with no `|`. */
const MARKUP = /[\\`~[\]|$]|(?<=:)\/(?=\/)|(?<=www)\.|:(?=-)|(?<=-):/gi;

/** Makes text safe where Markdown is not rendered, as in a title or a commit message: it mentions nobody and closes no issue. */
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

/** Renders untrusted text as Markdown that keeps lists, emphasis and code, but has no mentions, links, HTML or commands. */
export function prose(text: string, limit: number): string {
  const safe = masked(text, []).trim();
  return fit(limit, (bytes) => {
    const markdown = parseMarkdown(cutBytes(safe, bytes), ['htmlFlow']);
    const parts = mapSource(
      markdown,
      fencesOf(markdown).map(({ node }) => node),
      ({ value, lang }) => fence(breakBacktickRuns(spellOut(value)), /^[\w+-]{1,20}$/.exec(lang ?? '')?.[0] ?? ''),
      (around) => escapeAroundCode(around).trim(),
    );
    return parts.filter(Boolean).join('\n\n');
  });
}

/** Like `prose`, within one line. */
export function phrase(text: string, limit = 300): string {
  const lines = masked(text, []).split(/[\r\n]/);
  const line = lines
    .map((each) => each.trim())
    .filter(Boolean)
    .join(' ');
  return fit(limit, (bytes) => escapeAroundCode(cutBytes(line, bytes)).trim());
}

/** Renders ever shorter input until the result fits, since escapes and fences add bytes and cannot be cut. */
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
    .map((part, i) => (i % 2 === 1 ? spellOut(part) : escapeMarkup(part)))
    .join('');
}

function escapeMarkup(text: string): string {
  return plain(spellOut(withoutColours(text).replaceAll(/\p{Zs}/gu, ' ')))
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll(MARKUP, '\\$&')
    .replaceAll(/^([^\S\n]*)(\/agent|#{1,6}[ \t])/gim, '$1\\$2');
}

/** A code span, with its spaces kept. */
export function code(text: string, limit = 300): string {
  const fullText = breakBacktickRuns(exactLine(masked(text, [])));
  return fit(limit, (bytes) => {
    const line = cutBytes(fullText, bytes) || ' ';
    const ticks = '`'.repeat(longestRun(line) + 1);
    // Pad the span where needed, because Markdown strips one space from each end of a span that has one at both.
    const pad = ticks.length > 1 || (line.startsWith(' ') && line.endsWith(' ') && line.trim()) ? ' ' : '';
    return ticks + pad + line + pad + ticks;
  });
}

/** A command for a person to run. It is never cut, since a part of it could do something else. */
export function wholeCommand(command: string): string {
  const limit = 10 * MAX_COMMAND_BYTES;
  const shown = command.includes('\n') ? `\n\n${fenced(command, limit, 'sh')}\n\n` : code(command, limit);
  return Buffer.byteLength(shown) <= MAX_COMMAND_BYTES
    ? shown
    : "(too long to show here; the task's transcript has it)";
}

/** A code block that nothing inside it can close. */
export function fenced(text: string, limit: number, language = 'text'): string {
  const safe = masked(text, []);
  const shown = language === 'diff' ? spellOutDiff(safe) : spellOut(safe).replaceAll('\r\n', '\n');
  const fullText = breakBacktickRuns(shown).replace(/(?<!\n)\n+$/, '');
  return fit(limit, (bytes) => fence(headAndTail(fullText, bytes), language));
}

/**
 * A patch that can be copied and applied, or null if showing it safely would alter it. An empty line ends it, since
 * copying a block drops its last line break.
 */
export function wholePatch(patch: string): string | null {
  // U+FFFD stands for bytes that were not UTF-8.
  const isUnaltered = breakBacktickRuns(spellOut(masked(patch, []))) === patch && !/[\r\uFFFD]/.test(patch);
  return isUnaltered ? fence(patch, 'diff') : null;
}

function fence(content: string, language: string): string {
  const ticks = '`'.repeat(Math.max(longestRun(content) + 1, 3));
  return `${ticks}${ACTIVE_LANGUAGE.test(language) ? 'text' : language}\n${content}\n${ticks}`;
}

/** GitHub's parser gives up on very long runs of backticks, so every 21st is spelled out. */
function breakBacktickRuns(text: string): string {
  return text.replaceAll(/(`{20})`/g, `$1${spell('`')}`);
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
