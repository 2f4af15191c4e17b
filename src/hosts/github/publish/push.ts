import { z } from 'zod';
import type { Commit } from '../../../core/task/change.ts';
import { failed, type Outcome, passed } from '../../../core/task/outcome.ts';
import type { Task } from '../../../core/task/task.ts';
import { Links } from '../../../store/links.ts';
import { type BranchChoice, chooseBranch } from '../../../workspace/branch-name.ts';
import type { Mirror, PushResult, Remote } from '../../../workspace/mirror.ts';
import { SUBMODULE_MODE } from '../../../workspace/trees.ts';
import { withRetry } from '../api/client.ts';
import { apiErrorOf, orNull } from '../api/errors.ts';
import type { Origin } from '../threads/request.ts';
import type { Publisher } from './publisher.ts';

const modeSchema = z.enum(['100644', '100755', '120000', SUBMODULE_MODE]);

/** Chooses a free name, so that a person's branch, or one left from a closed pull request, is not overwritten. */
export function issueBranch({ settings }: Task, { number }: Origin, existing: readonly string[]): BranchChoice {
  return chooseBranch(`${settings.branch_prefix}issue-${number}`, existing);
}

interface Push {
  readonly task: Task;
  readonly origin: Origin;
  readonly commit: Commit;
  /** Whether the rules for this branch, or for the base, demand signed commits. */
  mustSign(branch: string): Promise<boolean>;
}

/** Pushes the commit without overwriting anyone else's. The output is null if the remote branch has moved meanwhile. */
export async function push(
  publisher: Publisher,
  mirror: Mirror,
  { task, origin, commit, mustSign }: Push,
): Promise<Outcome<{ branch: string; head: string } | null>> {
  const remote = await publisher.repository.remote('write');
  const { free: branch, passedOver } = origin.pull
    ? { free: origin.pull.branch, passedOver: [] }
    : issueBranch(task, origin, await withRetry(() => mirror.branches(remote)));
  const isSigned = await mustSign(branch);
  const toPush = isSigned ? await signedCopy(publisher, mirror, commit) : commit;
  if ('refusal' in toPush) return failed({ type: 'patch', summary: toPush.refusal });
  const head = toPush.sha;
  // This is stored before the push, since a fast CI can report before the task has opened its pull request.
  await new Links(publisher.deps.store, task.repositoryId).updateCommit(head, { pushedBy: task.id });
  for (const earlier of passedOver) {
    if (await branchContains(mirror, remote, earlier, head)) return passed({ branch: earlier, head });
  }

  const expected = origin.pull ? (commit.parents[0] ?? null) : null;
  const result = await withRetry(() =>
    isSigned ? moveBranch(publisher, head, branch, expected) : mirror.push(remote, head, branch, expected),
  );
  if (result.status === 'refused') return refusedPush(result.reason, task, origin);
  return passed(
    result.status === 'pushed' || (await branchContains(mirror, remote, branch, head)) ? { branch, head } : null,
  );
}

/** Whether the remote branch has the commit. An earlier try may have pushed it, and a person may have built on it. */
async function branchContains(mirror: Mirror, remote: Remote, branch: string, sha: string): Promise<boolean> {
  const ref = `refs/heads/${branch}`;
  const tip = (await withRetry(() => mirror.fetch(remote, [ref]))).get(ref);
  return tip !== undefined && mirror.history.contains(tip, sha);
}

function refusedPush(reason: string, { state }: Task, origin: Origin): Outcome<null> {
  // Report the branch as moved, once: GitHub compares a new branch with the current base, so a workflow edit on the
  // base looks like ours.
  const mayBeStale =
    /without .workflows. permission/.test(reason) && !origin.pull && state.lostRaces === 0 && state.rebases === 0;
  return mayBeStale ? passed(null) : failed({ type: 'patch', summary: 'GitHub refused the push.', detail: reason });
}

/**
 * GitHub signs a commit that an App creates through the API without an author. Returns that commit, or why it failed.
 */
async function signedCopy(
  publisher: Publisher,
  mirror: Mirror,
  commit: Commit,
): Promise<{ sha: string } | { refusal: string }> {
  const { api, ref, key } = publisher.repository;
  const links = new Links(publisher.deps.store, key);
  const known = (await links.commit(commit.sha)).signedSha;
  if (known) return { sha: known };
  const tree = await uploadTree(publisher, mirror, commit);
  if (tree !== commit.tree)
    return { refusal: 'Commits must be signed, and GitHub did not build the tree that was tested.' };
  const { data } = await api.git.createCommit({ ...ref, tree, parents: commit.parents, message: commit.message });
  if (!data.verification.verified || data.tree.sha !== commit.tree) {
    return { refusal: `Commits must be signed, and GitHub did not sign this one (${data.verification.reason}).` };
  }
  await links.updateCommit(commit.sha, { signedSha: data.sha });
  return { sha: data.sha };
}

async function uploadTree(
  { repository: { api, ref } }: Publisher,
  { trees }: Mirror,
  { tree, parents }: Commit,
): Promise<string> {
  const [firstParent = '', otherParent = firstParent] = parents;
  const changes = await trees.changes(firstParent, tree);
  // In a merge, only files that differ from both parents are new to GitHub.
  const differsFromOtherParent = new Set((await trees.changes(otherParent, tree)).map(({ path }) => path));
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
  const base = await trees.of(firstParent);
  return entries.length === 0 ? base : (await api.git.createTree({ ...ref, base_tree: base, tree: entries })).data.sha;
}

/** Like a push: the branch moves only from the expected commit, or is created only if there is none. */
async function moveBranch(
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
    const apiError = apiErrorOf(error);
    if (apiError?.status !== 422 && apiError?.status !== 403) throw error;
    return /fast.forward|already exists/i.test(apiError.message)
      ? { status: 'moved' }
      : { status: 'refused', reason: apiError.message };
  }
}
