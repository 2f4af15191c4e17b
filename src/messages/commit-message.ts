import { posix } from 'node:path';
import type { Commit } from '../core/task/change.ts';
import { issueKindSchema, type Kind, routeOf } from '../core/task/routes.ts';
import { isAboutDocument } from '../core/task/state.ts';
import type { Task } from '../core/task/task.ts';
import { cutBytes, oneLine } from '../lib/format.ts';
import { redact } from '../lib/redact.ts';
import { plain, startsWithReference } from './safe-markdown.ts';

const DEFAULT_TEMPLATE = '{title}\n\n{summary}\n\n{refs}';
const WIDTH = 72;
const SKIP_CI = /\[((?:skip|no) (?:ci|actions)|(?:ci|actions) skip)\]/gi;
/** Trailers that tools act on anywhere in a message. */
const ACTIVE_TRAILER = /(-by|skip-checks|breaking[ -]change) ?:[ :]*/gi;
/** To git, any word and colon that start a line make a trailer. URLs and `a::b` are left alone. */
const TRAILER_KEY = /^([a-z\d-]+) ?:(?![/:])/gim;

interface CommitFacts {
  readonly task: {
    readonly settings: Task['settings'];
    readonly brief: Pick<Task['brief'], 'title'>;
    readonly state: Pick<Task['state'], 'kind' | 'parentKind' | 'candidate'>;
  };
  readonly issue: number | null;
  readonly author: Commit['author'];
  /** The changed files, except tests. */
  readonly paths: readonly string[];
}

/** The repository's template is filled by code. A model's words fill fields, and can add no trailer and skip no CI. */
export function commitMessage(facts: CommitFacts): string {
  const { state, brief } = facts.task;
  const change = state.candidate?.change;
  const kind = state.kind === 'revise' && isAboutDocument(state) ? state.parentKind : state.kind;
  return fill(facts, kind, { title: change?.title || brief.title, summary: change?.summary ?? '' });
}

/** Sample commit messages, one for each commit type that the task may get, to check against rules before any work. */
export function likelyMessages(facts: Omit<CommitFacts, 'paths'>): string[] {
  const { kind } = facts.task.state;
  const words = { title: 'Handle an empty list', summary: 'The loop assumed a first entry.' };
  const kinds = kind ? [kind] : issueKindSchema.options;
  return [...new Set(kinds.map((each) => fill({ ...facts, paths: ['src/list.js'] }, each, words)))];
}

function fill(
  { task, issue, author, paths }: CommitFacts,
  kind: Kind | null,
  words: { readonly title: string; readonly summary: string },
): string {
  const title = sanitise(words.title, 200) || 'Apply the requested change';
  const fields: Record<string, string> = {
    title,
    lower_title: title.replace(/^\p{Lu}(?=\p{Ll})/u, (letter) => letter.toLowerCase()),
    summary: wrap(sanitise(words.summary, 2000)).replaceAll(TRAILER_KEY, '$1 -'),
    type: routeOf(kind).commitType,
    scope: scopeOf(paths),
    issue: issue === null ? '' : String(issue),
    refs: issue === null ? '' : `Refs #${issue}`,
    author: `${author.name} <${author.email}>`,
  };
  const template = task.settings.commit_template ?? DEFAULT_TEMPLATE;
  const message = template.replaceAll(/\{(\w+)\}/g, (field, name: string) =>
    Object.hasOwn(fields, name) ? (fields[name] ?? '') : field,
  );
  return `${message.replaceAll(/\n{3,}/g, '\n\n').trim()}\n`;
}

function sanitise(text: string, limit: number): string {
  const line = redact(oneLine(text), [])
    .replaceAll(SKIP_CI, '($1)')
    .replaceAll(ACTIVE_TRAILER, '$1 ')
    .replaceAll(/(?<!\S)\/agent/gi, '`$&`');
  // Prefix a leading issue reference, because the template may put a closing keyword before it, as `fix: {title}` does.
  const bare = line.replace(/^[ :*_~]+/, '');
  return cutBytes(plain(startsWithReference(bare) ? `Issue ${bare}` : line), limit).trim();
}

function wrap(text: string): string {
  const lines = [''];
  for (const word of text.split(' ')) {
    const line = lines.pop() ?? '';
    lines.push(...(line && line.length + word.length >= WIDTH ? [line, word] : [`${line} ${word}`.trim()]));
  }
  return lines.join('\n');
}

/** The one changed file's name, or the innermost folder that holds them all. */
function scopeOf(paths: readonly string[]): string {
  const [first = '', ...others] = paths;
  const folders = posix.dirname(first).split('/');
  const shared = folders.filter((_, i) =>
    others.every((path) => path.startsWith(`${folders.slice(0, i + 1).join('/')}/`)),
  );
  const name = others.length === 0 ? posix.parse(first).name : (shared.at(-1) ?? '');
  return name.toLowerCase().replaceAll(/[^\p{L}\p{N}_-]/gu, '') || 'repo';
}
