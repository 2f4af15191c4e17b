import type { Stop } from '../../domain/stop.ts';
import type { Task } from '../../domain/task.ts';
import type { Event } from '../../pipeline/apply.ts';
import { REPLIES } from '../../report/replies.ts';
import type { Store } from '../../store/store.ts';
import type { Repository } from '../api/app.ts';
import type { GitHubParts } from '../parts.ts';
import { lastPull, type Plan, type Pull, planFollowUp, triedBy } from './follow-up.ts';
import { type Origin, originOf } from './origin.ts';
import type { Request } from './request.ts';

export type Admission = Plan | { readonly resume: Task; readonly event: Event };

/** What a request means in a thread whose tasks, newest first, are all at rest. */
export async function admit(
  request: Request,
  history: readonly Task[],
  repository: Repository,
  parts: GitHubParts,
): Promise<Admission> {
  const [latest] = history;
  if (request.verb === 'approve' || request.verb === 'publish') {
    const isCurrent = latest && request.answers?.taskId === latest.id && request.answers.stops === latest.state.stops;
    return isCurrent
      ? { resume: askedAgain(latest, request), event: { type: request.verb } }
      : { reply: REPLIES.overtaken };
  }
  if (request.verb === 'retry' && latest?.state.status === 'waiting') return retry(latest, request, parts);
  // A repair that nobody asked for would replace a task that waits for a person, and people outrank the bot.
  if (request.brief.ciLog !== null && latest?.state.status === 'waiting') return { reply: null };

  const pull = await pullInQuestion(request, history, repository);
  if (!pull) return planOnIssue(request, latest);
  const conflict = conflictWith(pull, request);
  return conflict ? { reply: conflict } : planFollowUp(request, pull, history, repository.defaultBranch);
}

/** Why the request cannot be meant as a follow-up to the pull request that is open. */
function conflictWith(pull: Pull, { verb, words, base, isOnPull }: Request): string | null {
  if (base !== null && base !== pull.base.ref) return REPLIES.otherBase(pull.number);
  const isBareStart = !isOnPull && (verb === 'plan' || (verb === 'fix' && !words));
  return isBareStart ? REPLIES.alreadyOpen(pull.number) : null;
}

/** The task as one that this request asked for. A transfer gives a repository another installation. */
function askedAgain(task: Task, { installationId, at }: Request): Task {
  return { ...task, origin: { ...originOf(task), installationId, askedAt: at } };
}

/** The task takes up the settings, and the issue's text, as they are now. */
function retry(task: Task, request: Request, { runner }: GitHubParts): Admission {
  const origin = originOf(askedAgain(task, request));
  const followsSettings = !origin.pull && !task.state.pins && origin.base === task.settings.base;
  const base = followsSettings ? request.settings.base : origin.base;
  const { title, body, discussion } = origin.pull || request.isOnPull ? task.brief : request.brief;
  const resume = {
    ...task,
    origin: { ...origin, base, waived: [...origin.waived, ...holdsOf(task.state.stop)] },
    brief: { ...task.brief, title, body, discussion },
    settings: request.settings,
  };
  return { resume, event: { type: 'retry', guidance: request.words, policy: runner.policy(resume) } };
}

function holdsOf(stop: Stop | null): string[] {
  if (stop?.cause === 'rule') return [stop.rule];
  return stop?.cause === 'rival' || stop?.cause === 'crowded' ? [stop.cause] : [];
}

/** The pull request on which the request was made, or else Redgreen's own for the issue while that is open. */
async function pullInQuestion(
  request: Request,
  history: readonly Task[],
  { api, ref }: Repository,
): Promise<Pull | null> {
  const number = request.isOnPull ? request.number : lastPull(history);
  if (number === undefined) return null;
  const { data } = await api.pulls.get({ ...ref, pull_number: number });
  return request.isOnPull || data.state === 'open' ? data : null;
}

function planOnIssue(request: Request, latest: Task | undefined): Plan {
  const { verb, words, installationId, repositoryId, number, requester, label } = request;
  if (verb === 'review' || verb === 'update' || verb === 'revise') return { reply: REPLIES.onlyOnPulls(verb) };
  const before =
    verb === 'retry' && latest && !originOf(latest).pull && latest.state.status !== 'succeeded' ? latest : null;
  const base = request.base ?? (before && originOf(before).base) ?? request.settings.base;
  const origin: Origin = {
    installationId,
    repositoryId,
    number,
    issue: number,
    pull: null,
    base,
    requester,
    label,
    askedAt: request.at,
    isQuiet: verb === 'ask',
    waived: [],
  };
  return {
    task: {
      origin,
      brief: { ...request.brief, tried: before && triedBy(before) },
      kind: verb === 'ask' ? 'question' : null,
      guidance: [...(before?.state.guidance ?? []), ...(words ? [words] : [])],
      planFirst: verb === 'plan' || (before !== null && lacksApproval(before)),
    },
  };
}

/** Asking again does not approve a plan that nobody has seen. */
function lacksApproval({ state, settings }: Task): boolean {
  return state.policy.planApproval && !settings.plan_approval && !state.approved.plan;
}

/** Stores what was admitted. Call it in the transaction that finishes the request. */
export async function enact(
  admission: Admission,
  request: Request,
  thread: string,
  store: Store,
  { runner }: GitHubParts,
): Promise<void> {
  if ('resume' in admission) return runner.steer(admission.resume, admission.event, store);
  if (!('task' in admission)) return;
  const history = await store.tasks.inThread(thread);
  const [latest] = history;
  if (latest?.state.status === 'waiting')
    await runner.steer(latest, { type: 'cancel', cancellation: { cause: 'replaced' } }, store);
  const keys = { repositoryId: String(request.repositoryId), accountId: String(request.installationId), thread };
  const seen = history.flatMap(({ state }) => state.attachments);
  await store.tasks.create(runner.draft({ ...admission.task, ...keys, seen, settings: request.settings }));
}
