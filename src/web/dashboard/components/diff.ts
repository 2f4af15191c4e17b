import { spellOut, spellOutDiff } from '../../../lib/text.ts';
import { type Html, html } from '../../html.ts';

const HUNK = /^@@ -(\d{1,9})(?:,\d{1,9})? \+(\d{1,9})/;
/** What a file's header tells beyond its name: a rename, a changed mode, or a new file that is not a plain one. */
const NOTABLE_HEADER = /^(?:rename from|(?:old|new) mode|new file mode (?!100644))/;
const SIGNS: Readonly<Record<string, Line['type']>> = { '+': 'added', '-': 'removed', ' ': 'same' };

interface Line {
  readonly type: 'added' | 'removed' | 'same' | 'note';
  /** In the new file, or in the old one for a line that was removed. */
  readonly number: number | null;
  readonly text: string;
}

/** A patch as git prints it, file by file. Whatever is not understood is shown as it is. */
export function diff(patch: string): Html {
  const files = spellOutDiff(patch).split(/^(?=diff --git )/m);
  return html`${files.filter((text) => text.trim()).map((text) => file(text.replace(/\n$/, '').split('\n')))}`;
}

/** What an edit took out and put in, at a place that is not known. */
export function replacement(before: string, after: string): Html {
  const side = (type: Line['type'], sign: string, text: string): Line[] =>
    text
      ? spellOut(text)
          .split(/\r?\n/)
          .map((line) => ({ type, number: null, text: sign + line }))
      : [];
  return html`<div class="diff">${body([...side('removed', '-', before), ...side('added', '+', after)])}</div>`;
}

function file(rows: readonly string[]): Html {
  const firstHunk = rows.findIndex((row) => HUNK.test(row));
  const header = rows.slice(0, Math.max(firstHunk, 1));
  const lines = numbered([...header.filter((row) => NOTABLE_HEADER.test(row)), ...rows.slice(header.length)]);
  const total = (type: Line['type']): number => lines.filter((line) => line.type === type).length;
  return html`
    <div class="diff">
      <div class="diff-head">
        <code>${pathIn(header)}</code>
        <span><span class="good">+${total('added')}</span> <span class="bad">−${total('removed')}</span></span>
      </div>
      ${body(lines)}
    </div>`;
}

function pathIn(header: readonly string[]): string {
  const named = header.findLast((row) => /^(?:--- "?a|\+\+\+ "?b)\//.test(row));
  return named ? named.slice(4).replace(/[ab]\//, '') : (header[0]?.split(' b/').at(-1) ?? '');
}

function numbered(rows: readonly string[]): Line[] {
  let [before, after] = [0, 0];
  return rows.map((text) => {
    const hunk = HUNK.exec(text);
    if (hunk) [before, after] = [Number(hunk[1]) - 1, Number(hunk[2]) - 1];
    const type = SIGNS[text.charAt(0)] ?? 'note';
    if (type === 'note') return { type, number: null, text };
    if (type !== 'added') before++;
    if (type !== 'removed') after++;
    return { type, number: type === 'removed' ? before : after, text };
  });
}

function body(lines: readonly Line[]): Html {
  const rows = lines.map(({ type, number, text }) => {
    const shown = type === 'note' ? text : `${text.charAt(0)} ${text.slice(1)}`;
    return html`<span class="${type}" data-line="${number}">${shown}\n</span>`;
  });
  return html`<pre>${rows}</pre>`;
}
