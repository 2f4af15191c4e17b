import { z } from 'zod';
import { failed, type Outcome, passed } from '../../../core/task/outcome.ts';
import { routeOf } from '../../../core/task/routes.ts';
import type { Cancellation, Wait } from '../../../core/task/stop.ts';
import type { Task } from '../../../core/task/task.ts';
import { REPLIES } from '../../../messages/replies.ts';
import type { Store } from '../../../store/store.ts';
import type { Repository } from '../api/app.ts';
import { gone, orNull } from '../api/faults.ts';
import type { Links } from '../threads/links.ts';
import type { Origin } from '../threads/origin.ts';
import { takePlace } from '../threads/places.ts';

const RIVALS = `query ($owner: String!, $repo: String!, $number: Int!) {
  repository(owner: $owner, name: $repo) { issue(number: $number) {
    closedByPullRequestsReferences(first: 100) { nodes { number state repository { databaseId } } }
  } }
}`;
const rivalSchema = z.object({
  number: z.number(),
  state: z.string(),
  repository: z.object({ databaseId: z.number() }),
});
const rivalsSchema = z.object({
  repository: z.object({
    issue: z.object({ closedByPullRequestsReferences: z.object({ nodes: z.array(rivalSchema.nullable()) }) }),
  }),
});

export interface Clearing {
  readonly task: Task;
  readonly origin: Origin;
  readonly repository: Repository;
  readonly links: Links;
  readonly store: Store;
  /** The rules that would refuse the push, in words. */
  brokenRules(): Promise<string[]>;
}

/** Asks GitHub itself, since the webhook that would have told us may be late or lost. */
export async function clear(clearing: Clearing): Promise<Outcome<null>> {
  const { task, repository } = clearing;
  if (repository.isArchived) return gone('The repository is archived.');
  const lacking = permissionsFor(task).filter((name) => repository.permissions[name] !== 'write');
  if (lacking.length > 0) return failed({ type: 'environment', summary: REPLIES.lacksPermission(lacking) });
  if (!routeOf(task.state.kind).pushes) return passed(null);

  const cancellation = await withdrawal(clearing);
  if (cancellation) return { status: 'cancelled', cancellation };
  for (const hold of [rival, crowded, rule]) {
    const wait = await hold(clearing);
    if (wait) return { status: 'held', wait };
  }
  return passed(null);
}

function permissionsFor({ state: { kind } }: Task): string[] {
  if (kind === 'question') return [];
  return kind === 'review' ? ['checks'] : ['checks', 'contents', 'pull_requests'];
}

async function withdrawal({ origin, repository: { api, ref } }: Clearing): Promise<Cancellation | null> {
  const { data: issue } = await api.issues.get({ ...ref, issue_number: origin.number });
  const labels = issue.labels.map((label) => (typeof label === 'string' ? label : label.name)?.toLowerCase());
  if (issue.state !== 'open') return { cause: 'closed' };
  if (issue.locked) return { cause: 'gone', reason: 'The conversation is locked.' };
  return origin.label && !labels.includes(origin.label.toLowerCase()) ? { cause: 'unlabelled' } : null;
}

async function rival({ origin, repository, links }: Clearing): Promise<Wait | null> {
  if (origin.pull || origin.waived.includes('rival')) return null;
  const answer = rivalsSchema.parse(await repository.api.graphql(RIVALS, { ...repository.ref, number: origin.number }));
  for (const pull of answer.repository.issue.closedByPullRequestsReferences.nodes) {
    const isOpenHere = pull?.state === 'OPEN' && pull.repository.databaseId === origin.repositoryId;
    if (isOpenHere && (await links.issueOfPull(pull.number)) !== origin.number)
      return { cause: 'rival', number: pull.number };
  }
  return null;
}

async function crowded({ task, origin, repository: { api, ref }, links, store }: Clearing): Promise<Wait | null> {
  if (origin.pull || origin.waived.includes('crowded') || (await takePlace(store, task))) return null;
  for (const number of await links.openPulls()) {
    const pull = await orNull(api.pulls.get({ ...ref, pull_number: number }), 404);
    if (pull?.data.state !== 'open') await links.setPull(number, 'closed');
  }
  return (await takePlace(store, task)) ? null : { cause: 'crowded', limit: task.settings.max_open_pull_requests };
}

/** A bypass cannot be seen from here, so asking again overrules the rules that were named, and only those. */
async function rule({ origin, brokenRules }: Clearing): Promise<Wait | null> {
  const broken = (await brokenRules()).filter((words) => !origin.waived.some((named) => named.includes(words)));
  return broken.length > 0 ? { cause: 'rule', rule: broken.join(' ') } : null;
}
