import type { Commit } from '../../domain/change.ts';
import { failed, type Outcome, passed } from '../../domain/outcome.ts';
import type { Task } from '../../domain/task.ts';
import type { Mirror, PushResult, Remote } from '../../workspace/mirror.ts';
import { insist } from '../api/client.ts';
import type { Publisher } from '../publish/publisher.ts';
import type { Origin } from '../threads/origin.ts';
import { notePush } from '../threads/pushes.ts';
import { moveBranch, signedTwin } from './signing.ts';

const MAX_BRANCHES_PER_ISSUE = 50;

export function issueBranch({ settings }: Task, { number }: Origin): string {
  return `${settings.branch_prefix}issue-${number}`;
}

export interface Push {
  readonly task: Task;
  readonly origin: Origin;
  readonly commit: Commit;
  readonly mustSign: boolean;
}

/** Puts the commit on its branch, and never over anyone else's. Null when the remote has moved on meanwhile. */
export async function push(
  publisher: Publisher,
  mirror: Mirror,
  { task, origin, commit, mustSign }: Push,
): Promise<Outcome<{ branch: string; head: string } | null>> {
  const twin = mustSign ? await signedTwin(publisher, mirror, commit) : commit;
  if ('refusal' in twin) return failed({ type: 'patch', summary: twin.refusal });
  const head = twin.sha;
  const remote = await publisher.repository.remote('write');
  const expected = origin.pull ? (commit.parents[0] ?? null) : null;
  await notePush(publisher.parts.store, task, head);

  const put = (branch: string): Promise<PushResult> =>
    mustSign ? moveBranch(publisher, head, branch, expected) : mirror.push(remote, head, branch, expected);

  for (const branch of origin.pull ? [origin.pull.branch] : branchNames(issueBranch(task, origin))) {
    const result = await insist(() => put(branch));
    if (result.status === 'refused') return refused(result.reason, task, origin);
    if (result.status === 'pushed' || (await holds(mirror, remote, branch, head))) return passed({ branch, head });
  }
  if (origin.pull) return passed(null);
  return failed({ type: 'patch', summary: 'Every branch name for this issue is taken. Delete the old branches.' });
}

/** A branch that is left from a closed pull request, or is a person's, stays as it is. */
function branchNames(first: string): string[] {
  return Array.from({ length: MAX_BRANCHES_PER_ISSUE }, (_, i) => (i === 0 ? first : `${first}-${i + 1}`));
}

/** An earlier try may have pushed the commit, and a person may have built on it since. */
async function holds(mirror: Mirror, remote: Remote, branch: string, sha: string): Promise<boolean> {
  const ref = `refs/heads/${branch}`;
  const tip = (await insist(() => mirror.fetch(remote, [ref]))).get(ref);
  return tip !== undefined && mirror.history.contains(tip, sha);
}

function refused(reason: string, { state }: Task, origin: Origin): Outcome<null> {
  // GitHub compares a new branch with the base as it is now, so a workflow edit there looks like ours.
  const mayBeStale =
    /without .workflows. permission/.test(reason) && !origin.pull && state.lostRaces === 0 && state.rebases === 0;
  return mayBeStale ? passed(null) : failed({ type: 'patch', summary: 'GitHub refused the push.', detail: reason });
}
