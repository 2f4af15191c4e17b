// Reads a commit or a permalink that a task's text points to.
import { z } from 'zod';
import { decode } from '../../../agent/text/encoding.ts';
import type { Pins } from '../../../core/task/change.ts';
import type { Referenced } from '../../../core/task/link.ts';
import type { Lines } from '../../../core/task/reference.ts';
import { paragraphs, shortSha } from '../../../lib/format.ts';
import { shorten } from '../../../lib/text.ts';
import type { History } from '../../../workspace/history.ts';
import type { Repository } from '../api/app.ts';
import { orNull } from '../api/errors.ts';
import { MAY_BE_ABSENT } from '../api/lag.ts';

export const MAX_CHANGED_FILES = 30;
const MAX_MESSAGE_LENGTH = 2_000;
/** How many parts of a permalink's path may be the name of its branch. Each costs a request. */
const MAX_REF_SEGMENTS = 3;
const CONTEXT_LINES = 3;
const MISSING = { unread: { cause: 'missing' } } as const;

const fileSchema = z.object({ content: z.string(), encoding: z.string() });

export interface CodeSource {
  readonly repository: Repository;
  readonly history: History;
  readonly pins: Pins;
}

interface ChangedFile {
  readonly filename: string;
  readonly patch?: string | undefined;
}

type Commit = Awaited<ReturnType<Repository['api']['repos']['getCommit']>>['data'];

export async function readCommit(sha: string, source: CodeSource): Promise<Referenced> {
  const found = await commitAt(source.repository, sha, MAX_CHANGED_FILES);
  if (!found?.sha.startsWith(sha)) return MISSING;
  const text = paragraphs(shorten(found.commit.message.trim(), MAX_MESSAGE_LENGTH), describeChanges(found.files ?? []));
  return { name: `Commit ${shortSha(found.sha)}`, text, fromOutsider: !(await isMerged(found.sha, source)) };
}

/** Lists the paths first, so that they outlast a cut. */
export function describeChanges(files: readonly ChangedFile[]): string {
  const paths = files.map(({ filename }) => filename).join(', ');
  return paragraphs(
    paths && `It changes ${paths}${files.length >= MAX_CHANGED_FILES ? ', and perhaps more' : ''}`,
    ...files.map(({ filename, patch }) => patch && `--- ${filename}\n${patch}`),
  );
}

export async function readPermalink(
  segments: readonly string[],
  lines: Lines | null,
  source: CodeSource,
): Promise<Referenced> {
  const { repository } = source;
  const place = await resolve(repository, segments);
  if (!place) return MISSING;
  const { sha, path } = place;
  const query = { ...repository.ref, ...MAY_BE_ABSENT, path, ref: sha };
  const file = fileSchema.safeParse((await orNull(repository.api.repos.getContent(query), 404))?.data).data;
  if (!file) return MISSING;
  if (file.encoding !== 'base64') return { unread: { cause: 'large-source' } };
  const text = decode(Buffer.from(file.content, 'base64'))?.text;
  if (text === undefined) return { unread: { cause: 'not-text' } };
  const shown = lines ? numbered(text, lines) : text;
  if (!shown) return { unread: { cause: 'empty' } };
  const name = `${path}${lines ? `#L${lines.from}-L${lines.to}` : ''} at ${shortSha(sha)}`;
  return { name, text: shown, fromOutsider: !(await isMerged(sha, source)) };
}

/**
 * Whether the commit is in the history of the default branch or of the task's base. Any other may be an outsider's:
 * GitHub serves a fork's commits under the repository's name too, and anyone can put any author on a commit.
 */
async function isMerged(sha: string, { history, pins }: CodeSource): Promise<boolean> {
  return (await history.contains(pins.trusted, sha)) || history.contains(pins.base, sha);
}

async function resolve(
  repository: Repository,
  segments: readonly string[],
): Promise<{ sha: string; path: string } | null> {
  for (let length = 1; length <= MAX_REF_SEGMENTS && length < segments.length; length++) {
    const found = await commitAt(repository, segments.slice(0, length).join('/'), 1);
    if (found) return { sha: found.sha, path: segments.slice(length).join('/') };
  }
  return null;
}

async function commitAt({ api, ref }: Repository, name: string, files: number): Promise<Commit | undefined> {
  return (await orNull(api.repos.getCommit({ ...ref, ...MAY_BE_ABSENT, ref: name, per_page: files }), 404, 422))?.data;
}

function numbered(text: string, { from, to }: Lines): string {
  const first = Math.max(from - CONTEXT_LINES, 1);
  const shown = text
    .trimEnd()
    .split(/\r?\n/)
    .slice(first - 1, to + CONTEXT_LINES);
  return shown.map((line, i) => `${first + i}: ${line}`).join('\n');
}
