import type { Commit } from '../../../core/task/change.ts';
import { failed, type Outcome, passed } from '../../../core/task/outcome.ts';
import type { Task } from '../../../core/task/task.ts';
import { Links } from '../../../store/links.ts';
import { type BranchChoice, chooseBranch } from '../../../workspace/branch-name.ts';
import type { Mirror, PushResult, Remote } from '../../../workspace/mirror.ts';
import { withRetry } from '../api/client.ts';
import { apiErrorOf } from '../api/errors.ts';
import type { Publisher } from './publisher.ts';
import { sign } from './signing.ts';

/** Rejections that report a fault of GitHub's own, and not a rule. */
const PASSING_REJECTION =
  /Unable to determine if workflow .* timeout|fatal error in commit_refs|Internal Server Error|Bad Gateway|^Reference update failed/;
const WORKFLOW_REJECTION = /without .workflows. permission|Unable to determine if workflow/;
const UNSIGNED_REJECTION = /must have (verified|valid) signatures/;
/** The wait before each further try after a passing rejection. */
const RETRY_SECONDS = [2, 15, 60];

interface Push {
  readonly task: Pick<Task, 'id' | 'repositoryId' | 'settings'> & {
    readonly state: Pick<Task['state'], 'lostRaces' | 'rebases' | 'pauses'>;
  };
  readonly origin: {
    readonly number: number;
    readonly pull: { readonly branch: string } | null;
    readonly botBranch?: string | null;
  };
  readonly commit: Commit;
  /** Whether the rules for this branch, or for the base, demand signed commits. Null if GitHub does not say. */
  mustSign(branch: string): Promise<boolean | null>;
}

type Pushed = Outcome<{ branch: string; head: string } | null>;

/** Chooses a free name, so that a person's branch, or one left from a closed pull request, is not overwritten. */
export function issueBranch(
  { settings }: Push['task'],
  { number, botBranch }: Push['origin'],
  existing: readonly string[],
): BranchChoice {
  return chooseBranch(`${settings.branch_prefix}${botBranch ? 'repair' : 'issue'}-${number}`, existing);
}

/** Pushes the commit without overwriting anyone else's. The output is null if the remote branch has moved meanwhile. */
export async function push(publisher: Publisher, mirror: Mirror, request: Push): Promise<Pushed> {
  const { task, origin, commit } = request;
  const links = new Links(publisher.deps.store, task.repositoryId);
  const remote = await publisher.repository.remote('write');
  const { free: branch, passedOver } = origin.pull
    ? { free: origin.pull.branch, passedOver: [] }
    : issueBranch(task, origin, await withRetry(() => mirror.branches(remote)));

  const mustSign = await request.mustSign(branch);
  const refusal = mustSign === false ? null : await sign(publisher, mirror, commit);
  if (mustSign && refusal) return failed({ type: 'patch', summary: `Commits must be signed, and ${refusal}` });
  // A signed copy from an earlier try may already be pushed, so it is used whatever the rules say now.
  const head = (await links.commit(commit.sha)).signedSha ?? commit.sha;
  const isSigned = head !== commit.sha;
  // This is stored before the push, since a fast CI can report before the task has opened its pull request.
  await links.updateCommit(head, { pushedBy: task.id });
  for (const earlier of passedOver) {
    if (await branchContains(mirror, remote, earlier, head)) return passed({ branch: earlier, head });
  }

  const expected = (origin.pull && commit.parents[0]) ?? null;
  const result = await withRetry(async () =>
    isSigned
      ? moveBranch(publisher, head, branch, { expected, tip: await tipOf(mirror, remote, branch) })
      : mirror.push(remote, head, branch, expected),
  );
  // Classic protection for a branch that does not exist yet cannot be read, so this can be the first sign of it.
  if (result.status === 'refused' && !mustSign && UNSIGNED_REJECTION.test(result.reason))
    return push(publisher, mirror, { ...request, mustSign: async () => true });
  if (result.status === 'refused') return refusedPush(result.reason, request);
  const isThere = result.status === 'pushed' || (await branchContains(mirror, remote, branch, head));
  return passed(isThere ? { branch, head } : null);
}

/** Asks git, because the API can show a branch where it was a moment ago. */
async function tipOf(mirror: Mirror, remote: Remote, branch: string): Promise<string | null> {
  const ref = `refs/heads/${branch}`;
  return (await withRetry(() => mirror.fetch(remote, [ref]))).get(ref) ?? null;
}

/** Whether the remote branch has the commit. An earlier try may have pushed it, and a person may have built on it. */
async function branchContains(mirror: Mirror, remote: Remote, branch: string, sha: string): Promise<boolean> {
  const tip = await tipOf(mirror, remote, branch);
  return tip !== null && mirror.history.contains(tip, sha);
}

export function refusedPush(reason: string, { task: { state }, origin }: Pick<Push, 'task' | 'origin'>): Outcome<null> {
  const isPassing = PASSING_REJECTION.test(reason);
  const seconds = RETRY_SECONDS[state.pauses];
  if (isPassing && seconds !== undefined) {
    const at = new Date(Date.now() + seconds * 1000).toISOString();
    return { status: 'errored', reason: 'GitHub could not take the push just now.', retry: { at } };
  }
  // Report the branch as moved, once: GitHub compares a new branch with the current base, so a workflow edit on the
  // base looks like ours, and a base that is far ahead makes the comparison time out.
  if (WORKFLOW_REJECTION.test(reason) && !origin.pull && state.lostRaces === 0 && state.rebases === 0)
    return passed(null);
  const summary = isPassing ? 'GitHub kept failing to take the push. Try again later.' : 'GitHub refused the push.';
  return failed({ type: 'patch', summary, detail: reason });
}

/** Like a push: the branch moves only from the expected commit, or is created only if there is none. */
async function moveBranch(
  { repository: { api, ref } }: Publisher,
  sha: string,
  branch: string,
  { tip, expected }: { readonly tip: string | null; readonly expected: string | null },
): Promise<PushResult> {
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
