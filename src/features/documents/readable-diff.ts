import { officeFormatOf } from '../../core/task/document.ts';
import { isAboutDocument } from '../../core/task/selectors.ts';
import type { State } from '../../core/task/state.ts';
import type { FileChange, TreeEntry, Trees } from '../../workspace/trees.ts';
import { type Opened, openDocument } from './office/read.ts';

type Graft = Pick<FileChange, 'path' | 'after'>;

export interface ChangedDocument extends FileChange {
  readonly opened: Opened;
}

/** Opens the Office files that `to` adds or alters. */
export async function changedDocuments(trees: Trees, from: string, to: string): Promise<ChangedDocument[]> {
  const documents: ChangedDocument[] = [];
  for (const change of await trees.changes(from, to)) {
    const opened = await open(trees, change.path, change.after);
    if (opened) documents.push({ ...change, opened });
  }
  return documents;
}

async function open(trees: Trees, path: string, entry: TreeEntry | null): Promise<Opened | null> {
  const format = officeFormatOf(path);
  return format && entry && openDocument(format, await trees.content(entry));
}

/**
 * Two trees to compare in place of the given ones. In a task about a document, each Office file that differs is
 * replaced by its text, so that whatever reads a diff reads the document. A new version that does not open stays binary.
 */
export async function withDocumentText(
  trees: Trees,
  state: State,
  from: string,
  to: string,
): Promise<[string, string]> {
  if (!isAboutDocument(state)) return [from, to];
  const entry = async (path: string, text: string): Promise<Graft> => ({
    path,
    after: { mode: '100644', blob: await trees.store(Buffer.from(text)) },
  });
  const [olds, news]: [Graft[], Graft[]] = [[], []];
  for (const { path, before, opened } of await changedDocuments(trees, from, to)) {
    if ('problem' in opened) continue;
    news.push(await entry(path, opened.text));
    const old = await open(trees, path, before);
    if (old) olds.push(await entry(path, 'text' in old ? old.text : `(Not shown: ${old.problem}.)\n`));
  }
  return [await trees.graft(from, olds), await trees.graft(to, news)];
}
