import { z } from 'zod';
import type { TranscriptEntry, TranscriptMessage } from '../../../core/task/transcript.ts';
import { withoutColours } from '../../../lib/text.ts';
import { count, shortSha } from '../../../messages/text.ts';
import type { EntrySize } from '../../../store/task-history.ts';
import type { StoredEntry } from '../../../store/transcripts.ts';
import { type Content, type Html, html } from '../../html.ts';
import { diff, replacement } from '../components/diff.ts';
import { badge, dotted, output, preview, words } from '../components/elements.ts';
import { compact, elapsed, FINE, money } from '../components/format.ts';

export const ENTRIES_PER_PAGE = 60;
const BYTES_PER_PAGE = 500_000;
/** The arguments that tell most about a call. */
const GISTS = ['command', 'path', 'title', 'summary'];
const ROLES = { system: 'System', user: 'Prompt', tool: 'Result' };

const argumentsSchema = z.record(z.string(), z.unknown());

type Entry<Type> = Extract<TranscriptEntry, { type: Type }>;
type Call = Entry<'reply'>['calls'][number];

/** The ids on each page. As entries are added, only the last page changes. */
export function paginate(sizes: readonly EntrySize[]): number[][] {
  const pages: number[][] = [];
  let room = 0;
  for (const { id, bytes } of sizes) {
    if (bytes > room || pages.at(-1)?.length === ENTRIES_PER_PAGE) {
      pages.push([]);
      room = BYTES_PER_PAGE;
    }
    pages.at(-1)?.push(id);
    room -= bytes;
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
      return html`<div class="said"><span class="role bad">Fault</span><div>${words(entry.message)}${dotted(entry.model)}</div></div>`;
    case 'command':
      return command(entry);
    case 'diff':
      return fold('Diff', `The whole change, as tree ${shortSha(entry.tree)}`, diff(entry.patch), { isOpen: true });
  }
}

function message(said: TranscriptMessage): Html {
  if (said.role === 'assistant')
    return html`${said.text && fold('Earlier', preview(said.text), output(said.text))}${said.calls.map(call)}`;
  const note = said.role !== 'tool' && said.images > 0 && count(said.images, 'image');
  return fold(ROLES[said.role], preview(said.text), output(said.text), { note });
}

function reply({ model, text, calls, usage, milliseconds }: Entry<'reply'>): Html {
  const cached = usage.cachedTokens > 0 ? ` (${compact(usage.cachedTokens)} cached)` : '';
  const tokens = `${compact(usage.inputTokens)} in${cached}, ${compact(usage.outputTokens)} out`;
  const facts = dotted(model, tokens, usage.usd !== null && money(usage.usd, FINE), elapsed(milliseconds));
  return html`<div class="said"><span class="role model">Model</span><div>${facts}${words(text)}</div></div>${calls.map(call)}`;
}

function call({ name, arguments: text }: Call): Html {
  const given = parseArguments(text);
  const field = (key: string): string => (typeof given?.[key] === 'string' ? given[key] : '');
  const gist = html`<code>${preview(GISTS.map(field).find(Boolean) ?? text)}</code>`;
  const label = html`<code class="tool">${preview(name)}</code> ${gist}`;
  if (name === 'edit' && field('old'))
    return fold('Call', label, replacement(field('old'), field('new')), { isOpen: true });
  if (name === 'write' && field('content')) return fold('Call', label, replacement('', field('content').trimEnd()));
  return fold('Call', label, output(given ? listing(given) : text));
}

/** Null where the model wrote no JSON object. */
function parseArguments(text: string): Record<string, unknown> | null {
  try {
    return argumentsSchema.parse(JSON.parse(text));
  } catch {
    return null;
  }
}

/** Texts stand as they are, since a script or a summary is unreadable with JSON's escapes. */
function listing(fields: Readonly<Record<string, unknown>>): string {
  return Object.entries(fields)
    .map(([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`)
    .join('\n');
}

function command({ line, exitCode, output: printed, milliseconds }: Entry<'command'>): Html {
  const ending =
    exitCode === null ? badge('warning', 'timed out') : badge(exitCode === 0 ? 'good' : 'bad', `exit ${exitCode}`);
  const note = html`${ending} ${elapsed(milliseconds)}`;
  return fold('Command', html`<code>${preview(line)}</code>`, output(`$ ${line}\n${withoutColours(printed)}`), {
    note,
  });
}

function fold(
  role: string,
  gist: Content,
  body: Content,
  { note, isOpen }: { note?: Content; isOpen?: boolean } = {},
): Html {
  return html`
    <details class="fold" ${isOpen && 'open'}>
      <summary><span class="role">${role}</span><span class="gist">${gist}</span><small>${note}</small></summary>
      <div class="fold-body">${body ?? html`<p class="hint">It is empty.</p>`}</div>
    </details>`;
}
