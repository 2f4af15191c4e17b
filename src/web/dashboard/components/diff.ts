import parseDiff from 'parse-diff';
import { count } from '../../../lib/format.ts';
import { spellOut, spellOutDiff } from '../../../lib/text.ts';
import { type Content, type Html, html } from '../../html.ts';
import { output } from './elements.ts';

/** Header lines to hide, as they add nothing to the file's name. Lines for a rename, a mode or a binary file stay. */
const ROUTINE_HEADER = /^(?:diff |index |--- |\+\+\+ |new file mode 100644$)/;
const LINE_TYPES = { add: 'added', del: 'removed', normal: 'same' } as const;
/** A file starts collapsed if it would take the lines that are shown past this. */
const MAX_OPEN_LINES = 300;

interface Line {
  readonly type: 'added' | 'removed' | 'same' | 'note';
  /** The number in the new file, or in the old one for a removed line. */
  readonly number: number | null;
  readonly text: string;
}

/** Renders a git patch. Each file is parsed separately, since a long patch is stored with its middle cut out. */
export function diff(patch: string): Html {
  const files = spellOutDiff(patch).split(/^(?=diff --git )/m);
  let linesLeft = MAX_OPEN_LINES;
  const rendered = files.filter(Boolean).map((text) => {
    const rows = text.replace(/\n$/, '').split('\n');
    const isOpen = rows.length <= linesLeft;
    if (isOpen) linesLeft -= rows.length;
    return fileDiff(rows, isOpen);
  });
  return html`${rendered}`;
}

/** Renders the text that an edit removed and added. Its position in the file is unknown. */
export function replacement(before: string, after: string): Html {
  const side = (type: Line['type'], sign: string, text: string): Line[] => {
    const lines = text ? spellOut(text).split(/\r?\n/) : [];
    return lines.map((line) => ({ type, number: null, text: sign + line }));
  };
  return html`<div class="diff">${diffLines([...side('removed', '-', before), ...side('added', '+', after)])}</div>`;
}

function fileDiff(rows: readonly string[], isOpen: boolean): Html | null {
  const text = rows.join('\n');
  const [file] = parseDiff(text);
  if (!file) return output(text);
  const name = file.deleted ? file.from : file.to;
  const hunks = file.chunks.flatMap(({ content, changes }) => [noteLine(content), ...changes.map(changeLine)]);
  const header = rows.slice(0, rows.length - hunks.length);
  // Show the raw text if the parser skipped lines, as it does after a cut, so that no line is hidden from a reviewer.
  if (header.some((row) => row.startsWith('@@')))
    return collapsibleFile(name, count(rows.length, 'line'), output(text), isOpen);
  const size = html`<span class="good">+${file.additions}</span> <span class="bad">−${file.deletions}</span>`;
  const notes = header.filter((row) => !ROUTINE_HEADER.test(row)).map(noteLine);
  return collapsibleFile(name, size, diffLines([...notes, ...hunks]), isOpen);
}

function collapsibleFile(name: string | undefined, size: Content, body: Content, isOpen: boolean): Html {
  return html`
    <details class="diff" ${isOpen && 'open'}>
      <summary class="diff-head"><code>${name}</code> <span>${size}</span></summary>${body}
    </details>`;
}

function changeLine(change: parseDiff.Change): Line {
  if (!/^[ +-]/.test(change.content)) return noteLine(change.content);
  return {
    type: LINE_TYPES[change.type],
    number: change.type === 'normal' ? change.ln2 : change.ln,
    text: change.content,
  };
}

function noteLine(text: string): Line {
  return { type: 'note', number: null, text };
}

function diffLines(lines: readonly Line[]): Html {
  const rows = lines.map(({ type, number, text }) => {
    const shown = type === 'note' ? text : `${text.charAt(0)} ${text.slice(1)}`;
    return html`<span class="${type}" data-line="${number}">${shown}\n</span>`;
  });
  return html`<pre>${rows}</pre>`;
}
