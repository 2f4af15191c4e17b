import type { Event } from '../../../core/pipeline/apply.ts';
import { outdatedBy } from '../../../core/pipeline/commands.ts';
import { awaitsAcceptance } from '../../../core/pipeline/progress.ts';
import type { Settings } from '../../../core/task/settings.ts';
import type { Stop } from '../../../core/task/stop.ts';
import { hasOutsiderText, type Task } from '../../../core/task/task.ts';
import { REPLIES } from '../../../messages/replies.ts';
import type { Store } from '../../../store/store.ts';
import type { Repository } from '../api/app.ts';
import type { GitHubDeps } from '../parts.ts';
import { judgedHead, lastJudged, lastPull, type Plan, type Pull, planFollowUp, triedBy } from './follow-up.ts';
import { type Origin, originOf } from './origin.ts';
import type { Request } from './request.ts';

export type Admission = Plan | { readonly resume: Task; readonly event: Event };

/** What a request means in a thread whose tasks, newest first, are all at rest. */
export async function admit(
  request: Request,
  history: readonly Task[],
  repository: Repository,
  parts: GitHubDeps,
): Promise<Admission> {
  const [latest] = history;
  if (request.verb === 'accept') return acceptance(request, history, repository);
  if (request.verb === 'approve' || request.verb === 'publish') {
    return latest && answers(request, latest)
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

/** An approval accepts an unproven change only while the pull request's head is the commit that its writer saw. */
async function acceptance(request: Request, history: readonly Task[], { api, ref }: Repository): Promise<Admission> {
  const task = lastJudged(request.number, history);
  if (!task || !request.requester || !answers(request, task) || !awaitsAcceptance(task.state))
    return { reply: REPLIES.overtaken };
  const { data: pull } = await api.pulls.get({ ...ref, pull_number: request.number });
  if (pull.head.sha !== judgedHead(task)) return { reply: REPLIES.overtaken };
  return { resume: askedAgain(task, request), event: { type: 'accept', by: request.requester } };
}

function answers({ answers: stop }: Request, { id, state }: Task): boolean {
  return stop?.taskId === id && stop.stops === state.stops;
}

/** The task takes up the settings, and the issue's text, as they are now. */
function retry(task: Task, request: Request, { runner }: GitHubDeps): Admission {
  const { settings, words: guidance } = request;
  const origin = originOf(askedAgain(task, request));
  const base = baseUnder(settings, task);
  const { title, body, discussion, ...text } = origin.pull || request.isOnPull ? task.brief : request.brief;
  // What the model made of the earlier text stays in the task, even if that text is gone.
  const fromOutsider = task.brief.fromOutsider || text.fromOutsider;
  const resume = {
    ...task,
    origin: { ...origin, base, waived: [...origin.waived, ...holdsOf(task.state.stop)] },
    brief: { ...task.brief, title, body, discussion, fromOutsider },
    settings,
  };
  const policy = runner.policy(resume, askedForPlan(task));
  const outdated = base === origin.base ? outdatedBy(task.settings, settings) : 'work';
  return { resume, event: { type: 'retry', guidance, policy, fromOutsider, outdated } };
}

/** A base that `--base` or a pull request named stays. Any other follows the settings. */
function baseUnder(settings: Settings, task: Task): string | null {
  const { pull, base } = originOf(task);
  return !pull && base === task.settings.base ? settings.base : base;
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
  const base = request.base ?? (before ? baseUnder(request.settings, before) : request.settings.base);
  const tried = before && triedBy(before);
  const fromOutsider = request.brief.fromOutsider || (before !== null && tried !== null && hasOutsiderText(before));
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
      brief: { ...request.brief, tried, fromOutsider },
      kind: verb === 'ask' ? 'question' : null,
      guidance: [...(before?.state.guidance ?? []), ...(words ? [words] : [])],
      // Asking again does not approve a plan that nobody has seen.
      planFirst: verb === 'plan' || (before !== null && askedForPlan(before) && !before.state.approved.plan),
    },
  };
}

/** Whether `/agent plan` started it. In a task of the first release, only a wait that no setting explains shows that. */
function askedForPlan({ state: { policy }, settings }: Task): boolean {
  return policy.planFirst || (policy.planApproval && !settings.plan_approval);
}

/** Stores what was admitted. Call it in the transaction that finishes the request. */
export async function enact(
  admission: Admission,
  request: Request,
  thread: string,
  store: Store,
  { runner }: GitHubDeps,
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
