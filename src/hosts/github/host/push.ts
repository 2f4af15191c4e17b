import type { Commit } from '../../../core/task/change.ts';
import { failed, type Outcome, passed } from '../../../core/task/outcome.ts';
import type { Task } from '../../../core/task/task.ts';
import { type BranchChoice, chooseBranch } from '../../../workspace/branch-name.ts';
import type { Mirror, Remote } from '../../../workspace/mirror.ts';
import { withRetry } from '../api/client.ts';
import type { Publisher } from '../publish/publisher.ts';
import type { Origin } from '../threads/origin.ts';
import { notePush } from '../threads/pushes.ts';
import { moveBranch, signedTwin } from './signing.ts';

/** A branch that is left from a closed pull request, or is a person's, stays as it is. */
export function issueBranch({ settings }: Task, { number }: Origin, existing: readonly string[]): BranchChoice {
  return chooseBranch(`${settings.branch_prefix}issue-${number}`, existing);
}

export interface Push {
  readonly task: Task;
  readonly origin: Origin;
  readonly commit: Commit;
  /** Whether the rules for this branch, or for the base, demand signed commits. */
  mustSign(branch: string): Promise<boolean>;
}

/** Puts the commit on its branch, and never over anyone else's. Null when the remote has moved on meanwhile. */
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
  const twin = isSigned ? await signedTwin(publisher, mirror, commit) : commit;
  if ('refusal' in twin) return failed({ type: 'patch', summary: twin.refusal });
  const head = twin.sha;
  await notePush(publisher.parts.store, task, head);
  for (const earlier of passedOver) {
    if (await holds(mirror, remote, earlier, head)) return passed({ branch: earlier, head });
  }

  const expected = origin.pull ? (commit.parents[0] ?? null) : null;
  const result = await withRetry(() =>
    isSigned ? moveBranch(publisher, head, branch, expected) : mirror.push(remote, head, branch, expected),
  );
  if (result.status === 'refused') return refused(result.reason, task, origin);
  return passed(result.status === 'pushed' || (await holds(mirror, remote, branch, head)) ? { branch, head } : null);
}

/** An earlier try may have pushed the commit, and a person may have built on it since. */
async function holds(mirror: Mirror, remote: Remote, branch: string, sha: string): Promise<boolean> {
  const ref = `refs/heads/${branch}`;
  const tip = (await withRetry(() => mirror.fetch(remote, [ref]))).get(ref);
  return tip !== undefined && mirror.history.contains(tip, sha);
}

function refused(reason: string, { state }: Task, origin: Origin): Outcome<null> {
  // GitHub compares a new branch with the base as it is now, so a workflow edit there looks like ours.
  const mayBeStale =
    /without .workflows. permission/.test(reason) && !origin.pull && state.lostRaces === 0 && state.rebases === 0;
  return mayBeStale ? passed(null) : failed({ type: 'patch', summary: 'GitHub refused the push.', detail: reason });
}
