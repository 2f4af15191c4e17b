import { z } from 'zod';
import type { TranscriptEntry, TranscriptMessage } from '../../../core/task/transcript.ts';
import { count, shortSha } from '../../../lib/format.ts';
import { withoutColours } from '../../../lib/text.ts';
import type { EntrySize } from '../../../store/task-history.ts';
import type { StoredEntry } from '../../../store/transcripts.ts';
import { type Content, type Html, html } from '../../html.ts';
import { diff, replacement } from '../components/diff.ts';
import { badge, dotted, output, preview, prose } from '../components/elements.ts';
import { compact, elapsed, FINE_DIGITS, money } from '../components/format.ts';

export const ENTRIES_PER_PAGE = 60;
const BYTES_PER_PAGE = 500_000;
/** A collapsed tool call shows the first of these arguments that it has. */
const PREVIEW_ARGUMENTS = ['command', 'path', 'title', 'summary'];
const ROLES = { system: 'System', user: 'Prompt', tool: 'Result' };

const argumentsSchema = z.record(z.string(), z.unknown());

type EntryOfType<Type> = Extract<TranscriptEntry, { type: Type }>;
type ToolCall = EntryOfType<'reply'>['calls'][number];

/** Returns the entry ids on each page. As entries are added, only the last page changes. */
export function paginate(sizes: readonly EntrySize[]): number[][] {
  const pages: number[][] = [];
  let bytesLeft = 0;
  for (const { id, bytes } of sizes) {
    if (bytes > bytesLeft || pages.at(-1)?.length === ENTRIES_PER_PAGE) {
      pages.push([]);
      bytesLeft = BYTES_PER_PAGE;
    }
    pages.at(-1)?.push(id);
    bytesLeft -= bytes;
  }
  return pages;
}

export function transcript(entries: readonly StoredEntry[]): Html {
  const items = entries.map(
    ({ id, entry }) => html`<li class="${entry.type}-entry" id="entry-${id}">${describe(entry)}</li>`,
  );
  return html`<ol class="transcript" id="entries">${items}</ol>`;
}

function describe(entry: TranscriptEntry): Content {
  switch (entry.type) {
    case 'began':
      return null;
    case 'prompt':
      return entry.messages.map(message);
    case 'reply':
      return reply(entry);
    case 'fault':
      return html`<div class="message"><span class="role bad">Error</span><div>${prose(entry.message)}${dotted(entry.model)}</div></div>`;
    case 'command':
      return command(entry);
    case 'diff':
      return collapsible('Diff', `The whole change, as tree ${shortSha(entry.tree)}`, diff(entry.patch), {
        isOpen: true,
      });
  }
}

function message(sent: TranscriptMessage): Html {
  if (sent.role === 'assistant')
    return html`${sent.text && collapsible('Earlier', preview(sent.text), output(sent.text))}${sent.calls.map(call)}`;
  const note = sent.role !== 'tool' && sent.images > 0 && count(sent.images, 'image');
  return collapsible(ROLES[sent.role], preview(sent.text), output(sent.text), { note });
}

function reply({ model, text, calls, usage, milliseconds }: EntryOfType<'reply'>): Html {
  const cached = usage.cachedTokens > 0 ? ` (${compact(usage.cachedTokens)} cached)` : '';
  const tokens = `${compact(usage.inputTokens)} in${cached}, ${compact(usage.outputTokens)} out`;
  const facts = dotted(model, tokens, usage.usd !== null && money(usage.usd, FINE_DIGITS), elapsed(milliseconds));
  return html`<div class="message"><span class="role model">Model</span><div>${facts}${prose(text)}</div></div>${calls.map(call)}`;
}

function call({ name, arguments: text }: ToolCall): Html {
  const args = parseArguments(text);
  const field = (key: string): string => (typeof args?.[key] === 'string' ? args[key] : '');
  const headline = html`<code>${preview(PREVIEW_ARGUMENTS.map(field).find(Boolean) ?? text)}</code>`;
  const label = html`<code class="tool">${preview(name)}</code> ${headline}`;
  if (name === 'edit' && field('old'))
    return collapsible('Call', label, replacement(field('old'), field('new')), { isOpen: true });
  if (name === 'write' && field('content'))
    return collapsible('Call', label, replacement('', field('content').trimEnd()));
  return collapsible('Call', label, output(args ? listArguments(args) : text));
}

/** Returns null if the model wrote no JSON object. */
function parseArguments(text: string): Record<string, unknown> | null {
  try {
    return argumentsSchema.parse(JSON.parse(text));
  } catch {
    return null;
  }
}

/** Strings are shown unquoted, since a script or a summary is unreadable with JSON's escapes. */
function listArguments(fields: Readonly<Record<string, unknown>>): string {
  return Object.entries(fields)
    .map(([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`)
    .join('\n');
}

function command({ line, exitCode, output: printed, milliseconds }: EntryOfType<'command'>): Html {
  const result =
    exitCode === null ? badge('warning', 'timed out') : badge(exitCode === 0 ? 'good' : 'bad', `exit ${exitCode}`);
  const note = html`${result} ${elapsed(milliseconds)}`;
  return collapsible('Command', html`<code>${preview(line)}</code>`, output(`$ ${line}\n${withoutColours(printed)}`), {
    note,
  });
}

function collapsible(
  role: string,
  headline: Content,
  body: Content,
  { note, isOpen }: { note?: Content; isOpen?: boolean } = {},
): Html {
  return html`
    <details class="fold" ${isOpen && 'open'}>
      <summary><span class="role">${role}</span><span class="headline">${headline}</span><small>${note}</small></summary>
      <div class="fold-body">${body ?? html`<p class="hint">It is empty.</p>`}</div>
    </details>`;
}
