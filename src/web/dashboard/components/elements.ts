import { exactLine } from '../../../lib/format.ts';
import { shorten, spellOut } from '../../../lib/text.ts';
import { type Content, type Html, html } from '../../html.ts';

const PREVIEW_LENGTH = 160;
const MAX_NAMES = 20;
const CODE_SPAN = /(?<!`)`([^`\n]{1,500})`(?!`)/;

/** Each tone has a shape too, so that no meaning depends on colour alone. */
const SHAPES = {
  good: 'M5 8.3 7.1 10.4 11 5.9',
  bad: 'M5.7 5.7l4.6 4.6m0-4.6-4.6 4.6',
  warning: 'M8 4.7v3.8m0 2.7v.1',
  held: 'M6.4 5.5v5m3.2-5v5',
  off: 'M5.3 8h5.4',
  busy: 'M8 1.75A6.25 6.25 0 0 1 14.25 8',
  due: '',
};
export type Tone = keyof typeof SHAPES;

/** Pass a `label` for screen readers unless the text beside the icon says the same. */
export function statusIcon(tone: Tone, label?: string): Html {
  const meaning = label ? html`role="img" aria-label="${label}"` : html`aria-hidden="true"`;
  return html`<svg class="mark ${tone}" viewBox="0 0 16 16" ${meaning}>
    <circle cx="8" cy="8" r="6.25"/><path d="${SHAPES[tone]}"/></svg>`;
}

export function badge(tone: Tone, text: string): Html {
  return html`<span class="badge ${tone}">${text}</span>`;
}

/** Renders text from a person or a model, with its line breaks. */
export function prose(text: string): Html | null {
  const shown = spellOut(text).trim();
  return shown ? html`<p class="prose">${withCode(shown)}</p>` : null;
}

export function sentence(text: string): Html {
  return withCode(spellOut(text).trim().replaceAll(/\r?\n/g, ' '));
}

/** Backticks around code are the only Markdown that is rendered. */
function withCode(text: string): Html {
  const parts = text.split(CODE_SPAN);
  return html`${parts.map((part, index) => (index % 2 === 1 ? html`<code>${part}</code>` : part))}`;
}

export function output(text: string): Html | null {
  const shown = spellOut(text).trimEnd();
  return shown ? html`<pre class="output" tabindex="0">${shown}</pre>` : null;
}

export function nameList(label: string, all: readonly string[]): Html | null {
  if (all.length === 0) return null;
  const shown = all.slice(0, MAX_NAMES).map((name, index) => html`${index > 0 && ', '}<code>${exactLine(name)}</code>`);
  return html`<p class="hint">${label}: ${shown}${all.length > MAX_NAMES && ` and ${all.length - MAX_NAMES} more`}</p>`;
}

export function preview(text: string): string {
  return spellOut(shorten(text.trim(), PREVIEW_LENGTH)).replaceAll(/\r?\n/g, ' ');
}

/** Joins the non-empty parts with dots. */
export function dotted(...parts: readonly Content[]): Html {
  return html`<span class="dotted">${parts.filter(Boolean).map((part) => html`<span>${part}</span> `)}</span>`;
}

export function section(id: string, title: Content, content: Content, aside?: Content): Html {
  return html`
    <section class="card panel" id="${id}">
      <div class="panel-head"><h2>${title}</h2>${aside}</div>
      ${content}
    </section>`;
}

export function empty(title: string, advice: Content): Html {
  return html`<div class="empty"><p><strong>${title}</strong></p><p>${advice}</p></div>`;
}

/** The first `textColumns` columns contain text, and the rest contain numbers. */
export function table(name: string, headings: readonly string[], rows: readonly Content[][], textColumns = 1): Html {
  const align = (column: number): Html | false => column >= textColumns && html`class="figure"`;
  return html`
    <div class="scroll" role="region" aria-label="${name}" tabindex="0"><table>
      <thead><tr>${headings.map((text, column) => html`<th scope="col" ${align(column)}>${text}</th>`)}</tr></thead>
      <tbody>${rows.map((row) => html`<tr>${row.map((cell, column) => html`<td ${align(column)}>${cell}</td>`)}</tr>`)}</tbody>
    </table></div>`;
}

export type Option = readonly [value: string, text: string];

export function select(name: string, label: string, options: readonly Option[], chosen: string | undefined): Html {
  const items = options.map(
    ([value, text]) => html`<option value="${value}" ${value === chosen && 'selected'}>${text}</option>`,
  );
  return html`<select name="${name}" aria-label="${label}">${items}</select>`;
}

export interface Paging {
  readonly page: number;
  readonly hasMore: boolean;
  href(page: number): string;
}

export function pager({ page, hasMore, href }: Paging, [back, forward]: readonly [string, string]): Html | null {
  if (page === 1 && !hasMore) return null;
  return html`
    <nav class="pager" id="pager" aria-label="Pages">
      <span>${page > 1 && html`<a class="button plain" rel="prev" href="${href(page - 1)}">${back}</a>`}</span>
      <span>Page ${page}</span>
      <span>${hasMore && html`<a class="button plain" rel="next" href="${href(page + 1)}">${forward}</a>`}</span>
    </nav>`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
