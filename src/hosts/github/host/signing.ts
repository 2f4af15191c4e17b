import { z } from 'zod';
import type { Commit } from '../../../core/task/change.ts';
import type { Mirror, PushResult } from '../../../workspace/mirror.ts';
import { SUBMODULE_MODE } from '../../../workspace/trees.ts';
import { faultOf, orNull } from '../api/faults.ts';
import type { Publisher } from '../publish/publisher.ts';

const modeSchema = z.enum(['100644', '100755', '120000', SUBMODULE_MODE]);

/** GitHub signs a commit that an App makes through the API with no author of its own. Gives that commit, or why not. */
export async function signedTwin(
  publisher: Publisher,
  mirror: Mirror,
  commit: Commit,
): Promise<{ sha: string } | { refusal: string }> {
  const { api, ref, key } = publisher.repository;
  const { publications } = publisher.parts.store;
  const known = await publications.get(key, `signed:${commit.sha}`);
  if (known?.remoteId) return { sha: known.remoteId };

  const tree = await uploadTree(publisher, mirror, commit);
  if (tree !== commit.tree)
    return { refusal: 'Commits must be signed, and GitHub did not build the tree that was tested.' };
  const { data } = await api.git.createCommit({ ...ref, tree, parents: commit.parents, message: commit.message });
  if (!data.verification.verified || data.tree.sha !== commit.tree) {
    return { refusal: `Commits must be signed, and GitHub did not sign this one (${data.verification.reason}).` };
  }
  await publications.set(key, `signed:${commit.sha}`, { remoteId: data.sha, digest: null });
  return { sha: data.sha };
}

async function uploadTree(
  { repository: { api, ref } }: Publisher,
  { trees }: Mirror,
  { tree, parents }: Commit,
): Promise<string> {
  const [first = '', other = first] = parents;
  const changes = await trees.changes(first, tree);
  // Of a merge, only what differs from both parents is new to GitHub.
  const unknown = new Set((await trees.changes(other, tree)).map(({ path }) => path));
  const entries = [];
  for (const { path, before, after } of changes) {
    const mode = modeSchema.parse((after ?? before)?.mode);
    if (after && mode !== SUBMODULE_MODE && unknown.has(path)) {
      await api.git.createBlob({
        ...ref,
        encoding: 'base64',
        content: (await trees.content(after)).toString('base64'),
      });
    }
    entries.push({
      path,
      mode,
      type: mode === SUBMODULE_MODE ? ('commit' as const) : ('blob' as const),
      sha: after?.blob ?? null,
    });
  }
  const base = await trees.of(first);
  return entries.length === 0 ? base : (await api.git.createTree({ ...ref, base_tree: base, tree: entries })).data.sha;
}

/** Like a push: the branch moves only from the expected commit, or is created only if there is none. */
export async function moveBranch(
  { repository: { api, ref } }: Publisher,
  sha: string,
  branch: string,
  expected: string | null,
): Promise<PushResult> {
  const tip = (await orNull(api.git.getRef({ ...ref, ref: `heads/${branch}` }), 404))?.data.object.sha ?? null;
  if (tip === sha) return { status: 'pushed' };
  if (tip !== expected) return { status: 'moved' };
  try {
    await (tip
      ? api.git.updateRef({ ...ref, ref: `heads/${branch}`, sha })
      : api.git.createRef({ ...ref, ref: `refs/heads/${branch}`, sha }));
    return { status: 'pushed' };
  } catch (error) {
    const fault = faultOf(error);
    if (fault?.status !== 422 && fault?.status !== 403) throw error;
    return /fast.forward|already exists/i.test(fault.message)
      ? { status: 'moved' }
      : { status: 'refused', reason: fault.message };
  }
}
