import { z } from 'zod';
import type { Commit } from '../../../core/task/change.ts';
import { Links } from '../../../store/links.ts';
import type { Mirror } from '../../../workspace/mirror.ts';
import { SUBMODULE_MODE } from '../../../workspace/trees.ts';
import type { Repository } from '../api/app.ts';
import { withRetry } from '../api/client.ts';
import { orNull } from '../api/errors.ts';
import type { Publisher } from './publisher.ts';

const modeSchema = z.enum(['100644', '100755', '120000', SUBMODULE_MODE]);

export const ENABLE_SIGNING = 'On GitHub Enterprise Server, a site administrator must enable web commit signing.';

/**
 * Makes a signed copy of the commit and stores its id, or returns why that failed. GitHub signs a commit that an App
 * creates through the API without an author.
 */
export async function sign({ repository, deps }: Publisher, mirror: Mirror, commit: Commit): Promise<string | null> {
  const { api, ref, key } = repository;
  const links = new Links(deps.store, key);
  if ((await links.commit(commit.sha)).signedSha) return null;
  const tree = await withRetry(() => uploadTree(repository, mirror, commit));
  if (tree === null) return 'the App may not sign one that changes a workflow. Make this commit by hand.';
  if (tree !== commit.tree) return 'GitHub did not build the tree that was tested.';
  const fields = { ...ref, tree, parents: commit.parents, message: commit.message };
  const { data } = await withRetry(() => api.git.createCommit(fields));
  if (!data.verification.verified || data.tree.sha !== commit.tree)
    return `GitHub did not sign this one (${data.verification.reason}). ${ENABLE_SIGNING}`;
  await links.updateCommit(commit.sha, { signedSha: data.sha });
  return null;
}

/**
 * Describes the tree as changes to one of the commit's parents. GitHub refuses a list that names a workflow file, even
 * an unchanged one, so a merge starts from the parent whose workflows it keeps. Returns null if GitHub refuses
 * because there is no such parent.
 */
async function uploadTree(
  { api, ref }: Repository,
  { trees }: Mirror,
  { tree, parents }: Commit,
): Promise<string | null> {
  const [first = '', last = first] = parents;
  const [sinceFirst, sinceLast] = [await trees.changes(first, tree), await trees.changes(last, tree)];
  const [parent, changes, others] = sinceLast.some(isWorkflow)
    ? [first, sinceFirst, sinceLast]
    : [last, sinceLast, sinceFirst];
  // In a merge, only files that differ from both parents are new to GitHub.
  const differsFromOtherParent = new Set(others.map(({ path }) => path));
  const entries = [];
  for (const { path, before, after } of changes) {
    const mode = modeSchema.parse((after ?? before)?.mode);
    if (after && mode !== SUBMODULE_MODE && differsFromOtherParent.has(path)) {
      const content = (await trees.content(after)).toString('base64');
      await api.git.createBlob({ ...ref, encoding: 'base64', content });
    }
    const type = mode === SUBMODULE_MODE ? ('commit' as const) : ('blob' as const);
    entries.push({ path, mode, type, sha: after?.blob ?? null });
  }
  const base = await trees.of(parent);
  if (entries.length === 0) return base;
  const creating = api.git.createTree({ ...ref, base_tree: base, tree: entries });
  const created = await (changes.some(isWorkflow) ? orNull(creating, 403) : creating);
  return created?.data.sha ?? null;
}

function isWorkflow({ path }: { readonly path: string }): boolean {
  return path.startsWith('.github/workflows/');
}
