// Decides what a request does to its thread. Everything here is pure: `serve.ts` gathers the facts and acts.

import { awaitsAnswer, outdatedBy } from '../../../core/pipeline/commands.ts';
import { awaitsAcceptance } from '../../../core/pipeline/progress.ts';
import { objectionsTo } from '../../../core/pipeline/verdicts.ts';
import { isFollowUp, type Kind, onlyAnswers, routeOf } from '../../../core/task/routes.ts';
import type { Settings } from '../../../core/task/settings.ts';
import type { State } from '../../../core/task/state.ts';
import type { Stop } from '../../../core/task/stop.ts';
import { type Brief, hasOutsiderText, type Task } from '../../../core/task/task.ts';
import { CONVERSATION } from '../../../messages/conversation.ts';
import { REPLIES } from '../../../messages/replies.ts';
import { describeAttemptFailure, summariseAttempts } from '../../../stages/shared/sections.ts';
import { admitReportersAnswer, answered, asMention, withBackground } from './admit-conversation.ts';
import { admitOnUpdate } from './admit-repair.ts';
import { lateAnswerKey } from './answers.ts';
import type { Decision, Facts, Pull } from './decision.ts';
import {
  type GitHubTask,
  judgedHead,
  kindOf,
  lastJudged,
  lastPull,
  type Origin,
  originFrom,
  type Request,
  tasksOnPull,
} from './request.ts';

const reply = (text: string): Decision => ({ type: 'reply', text });

export function admit(request: Request, facts: Facts): Decision {
  return withBackground(decide(request, facts), request);
}

function decide(request: Request, facts: Facts): Decision {
  const { intent } = request;
  const [latest] = facts.history;
  switch (intent.type) {
    case 'accept':
      return accept(request, facts);
    case 'approve':
    case 'publish':
      if (!latest || !isCurrent(request, latest)) return reply(REPLIES.outdated);
      return { type: 'resume', task: askedAgain(latest, request), event: { type: intent.type } };
    case 'answer':
    case 'reporter-answer':
      if (!latest || !isCurrent(request, latest) || !awaitsAnswer(latest.state))
        return { type: 'reply', text: CONVERSATION.lateAnswer, key: lateAnswerKey(intent), reason: 'late-answer' };
      return intent.type === 'answer'
        ? retry(request, answered(latest, request), facts)
        : admitReportersAnswer(request, answered(latest, request));
    case 'retry':
      return intent.taskId && !isCurrent(request, latest) ? reply(REPLIES.outdated) : admitWork(request, facts);
    default:
      return asMention(admitWork(request, facts), request);
  }
}

function admitWork(request: Request, facts: Facts): Decision {
  const {
    pull,
    history: [latest],
  } = facts;
  const waiting = latest?.state.status === 'waiting' ? latest : null;
  if (waiting && (request.intent.type === 'retry' || guides(request, waiting))) return retry(request, waiting, facts);
  // An automatic CI repair must not replace a task that waits for a person.
  if (waiting && request.brief.ciLog !== null) return { type: 'ignore', reason: 'waiting' };
  return pull && (request.isOnPull || pull.state === 'open')
    ? (admitOnUpdate(request, pull, facts) ?? startOnPull(request, pull, facts))
    : startOnIssue(request, facts.history);
}

/** Whether a mention is guidance for the waiting task. It never is where a retry would override a check. */
function guides({ intent, number, brief }: Request, { origin, state }: GitHubTask): boolean {
  const isAboutTask = origin.number === number && !origin.pull && brief.remarks.length === 0;
  return intent.type === 'start' && Boolean(intent.continues) && isAboutTask && waivedByRetry(state.stop).length === 0;
}

/** Returns the pull request that `admit` needs: the one that the request was made on, or Redgreen's for the issue. */
export function pullToFetch({ intent, isOnPull, number }: Request, history: readonly Task[]): number | undefined {
  const isResumed = intent.type === 'retry' ? history[0]?.state.status === 'waiting' : 'taskId' in intent;
  if (isResumed && intent.type !== 'accept') return undefined;
  return isOnPull ? number : lastPull(history);
}

/** Whether the request can only mean a fresh start. With guidance, it can also mean a change to an open pull request. */
function wantsNewPull({ intent, words, isOnPull }: Request): boolean {
  if (isOnPull || intent.type !== 'start' || isFollowUp(intent.kind) || onlyAnswers(intent.kind)) return false;
  return intent.planFirst || !words;
}

/** Whether the task is still at the stop that the person saw. */
function isCurrent({ intent }: Request, task: Task | undefined): boolean {
  return 'taskId' in intent && intent.taskId === task?.id && intent.stops === task?.state.stops;
}

/** Records the time of the new request, and its installation, which differs after a repository transfer. */
function askedAgain(task: GitHubTask, { installationId, at }: Request): GitHubTask {
  return { ...task, origin: { ...task.origin, installationId, askedAt: at } };
}

/** An unproven change is accepted only while the pull request's head is the commit that the person saw. */
function accept(request: Request, { history, pull }: Facts): Decision {
  const task = lastJudged(request.number, history);
  const isSeen = task && isCurrent(request, task) && pull?.head.sha === judgedHead(task);
  if (!isSeen || !awaitsAcceptance(task.state)) return reply(REPLIES.outdated);
  // Only the operator asks for this without an account on GitHub.
  const by = request.requester ?? 'the operator';
  return { type: 'resume', task: askedAgain(task, request), event: { type: 'accept', by } };
}

/** Resumes a waiting task with the current settings and the issue's current text. */
function retry(request: Request, waiting: GitHubTask, { policyFor }: Facts): Decision {
  const { settings, words: guidance } = request;
  const { origin } = askedAgain(waiting, request);
  const pull = origin.pull?.number ?? (origin.botBranch ? origin.number : null);
  if (pull && request.base !== null && request.base !== origin.base) return reply(REPLIES.otherBase(pull));
  const base = request.base ?? baseUnder(settings, waiting);
  const { title, body, discussion, ...text } = origin.pull || request.isOnPull ? waiting.brief : request.brief;
  // The model's work on an outsider's text stays in the task, even if that text has been deleted since.
  const fromOutsider = waiting.brief.fromOutsider || text.fromOutsider;
  const task = {
    ...waiting,
    origin: { ...origin, base, waived: [...origin.waived, ...waivedByRetry(waiting.state.stop)] },
    brief: { ...waiting.brief, title, body, discussion, fromOutsider },
    settings,
  };
  const policy = policyFor(task, askedForPlan(waiting));
  const outdated = base === origin.base ? outdatedBy(waiting.settings, settings) : 'work';
  const texts = origin.pull || request.isOnPull ? [] : [title, body, discussion];
  return { type: 'resume', task, event: { type: 'retry', guidance, texts, policy, fromOutsider, outdated } };
}

/** Returns the base for a retry. One from `--base` or a pull request stays, and any other follows the settings. */
function baseUnder(settings: Settings, { origin: { pull, base }, settings: earlier }: GitHubTask): string | null {
  return !pull && base === earlier.base ? settings.base : base;
}

function waivedByRetry(stop: Stop | null): string[] {
  if (stop?.cause === 'rule') return [stop.rule];
  return stop?.cause === 'rival' || stop?.cause === 'crowded' ? [stop.cause] : [];
}

/** Whether `/agent plan` started the task. The first release stored no flag, so an approval that no setting requires counts too. */
function askedForPlan({ state: { policy }, settings }: Task): boolean {
  return policy.planFirst || (policy.planApproval && !settings.plan_approval);
}

function startOnIssue(request: Request, history: readonly GitHubTask[]): Decision {
  const [latest] = history;
  const { intent, words } = request;
  const kind = kindOf(request);
  if (isFollowUp(kind)) return reply(REPLIES.onlyOnPulls(request.verb));
  const continues = intent.type === 'retry' || (intent.type === 'start' && intent.continues);
  const retried = continues && latest && !latest.origin.pull && latest.state.status !== 'succeeded' ? latest : null;
  const base = baseFor(request, history, retried);
  const tried = retried && triedBy(retried);
  const fromOutsider = request.brief.fromOutsider || (retried !== null && tried !== null && hasOutsiderText(retried));
  // Keep asking for plan approval if the retried task asked for it and never got it.
  const owesPlan = retried !== null && askedForPlan(retried) && !retried.state.approved.plan;
  const task = {
    origin: { ...originFrom(request), base, isQuiet: onlyAnswers(kind) } satisfies Origin,
    brief: { ...request.brief, conversation: retried?.brief.conversation, tried, fromOutsider },
    kind,
    guidance: [...(retried?.state.guidance ?? []), ...(words ? [words] : [])],
    planFirst: (intent.type === 'start' && intent.planFirst) || owesPlan,
  };
  return { type: 'start', task };
}

/** A retry keeps an earlier `--base`, even after its pull request was closed. */
function baseFor(
  { intent, base, settings }: Request,
  history: readonly GitHubTask[],
  retried: GitHubTask | null,
): string | null {
  const earlier = intent.type === 'retry' ? history.find(({ origin }) => !origin.pull) : retried;
  return base ?? (earlier ? baseUnder(settings, earlier) : settings.base);
}

function startOnPull(request: Request, pull: Pull, { history, defaultBranch }: Facts): Decision {
  const earlier = tasksOnPull(pull.number, history);
  const { kind, guidance, inherited, source } = chooseFollowUp(request, earlier);
  const refusal = refuseFollowUp(request, pull, kind, defaultBranch);
  if (refusal) return refusal;

  const opener = earlier.findLast(({ origin, state }) => state.delivery && !origin.pull);
  const origin: Origin = {
    ...originFrom(request),
    number: pull.number,
    issue: opener?.origin.issue ?? null,
    pull: { number: pull.number, branch: pull.head.ref, head: pull.head.sha, isOurs: opener !== undefined },
    base: pull.base.ref,
    label: null,
    isQuiet: onlyAnswers(kind) || (kind === 'review' && request.head !== null),
  };
  const { remarks, conversation, ciLog, tried } = { ...request.brief, ...inherited };
  const text = (opener ?? request).brief;
  const fromOutsider = text.fromOutsider || (source !== undefined && tried !== null && hasOutsiderText(source));
  const parentKind = opener?.state.kind ?? null;
  const brief = { ...text, fromOutsider, remarks, conversation, ciLog, tried, parentKind };
  const accepted = earlier.find(({ state }) => state.accepted)?.state.accepted ?? null;
  return { type: 'start', task: { origin, brief, kind, guidance, ...frozenOn(earlier), accepted } };
}

function refuseFollowUp(request: Request, pull: Pull, kind: Kind, defaultBranch: string): Decision | null {
  if (request.base !== null && request.base !== pull.base.ref) return reply(REPLIES.otherBase(pull.number));
  if (wantsNewPull(request)) return reply(REPLIES.alreadyOpen(pull.number));
  if (onlyAnswers(kind)) return null;
  if (request.head !== null && (request.head !== pull.head.sha || pull.state !== 'open'))
    return { type: 'ignore', reason: 'outdated' };
  if (pull.state !== 'open') return reply(REPLIES.pullClosed);
  if (!routeOf(kind).pushes) return null;
  if (pull.head.repo?.id !== request.repositoryId) return reply(REPLIES.fork);
  return pull.head.ref === defaultBranch ? reply(REPLIES.defaultBranch) : null;
}

interface FollowUp {
  readonly kind: Kind;
  readonly guidance: string[];
  /** What the new task is told about an earlier one, the `source`. */
  readonly inherited?: Partial<Brief>;
  readonly source?: Task;
}

function chooseFollowUp(request: Request, earlier: readonly Task[]): FollowUp {
  const kind = kindOf(request);
  const guidance = request.words ? [request.words] : [];
  const continuing = (source: Task, kind: Kind, brief: Partial<Brief>): FollowUp => {
    return {
      kind,
      guidance: [...source.state.guidance, ...guidance],
      inherited: { ...brief, conversation: source.brief.conversation, tried: triedBy(source) },
      source,
    };
  };
  if (kind && kind !== 'revise' && (isFollowUp(kind) || onlyAnswers(kind))) return { kind, guidance };
  const pending = unfinishedRevision(earlier);
  if (pending) return continuing(pending, 'revise', { remarks: [...pending.brief.remarks, ...request.brief.remarks] });
  if (kind === 'revise') return { kind, guidance };

  const [last] = earlier;
  const isRetry = request.intent.type === 'retry';
  const isUnfinished = last?.state.status === 'failed' || last?.state.status === 'cancelled';
  if (isRetry && isUnfinished && (last.state.kind === 'revise' || last.state.kind === 'update'))
    return continuing(last, last.state.kind, { remarks: last.brief.remarks, ciLog: last.brief.ciLog });
  if (request.words) return { kind: 'revise', guidance };
  if (isRetry) return { kind: 'review', guidance };
  return {
    kind: 'revise',
    guidance: [REPLIES.defaultGuidance],
    inherited: { tried: openFindings(last) },
    source: last,
  };
}

/** Returns the revision that a person asked for, if its task is waiting or was replaced. The new task continues it. */
function unfinishedRevision(earlier: readonly Task[]): Task | null {
  const task = earlier.find(({ state }) => state.kind !== 'review');
  const isSetAside = task?.state.status === 'waiting' || task?.state.stop?.cause === 'replaced';
  return task?.state.kind === 'revise' && task.brief.ciLog === null && isSetAside ? task : null;
}

function triedBy({ state }: Task): string | null {
  return summariseAttempts(state.attempts) || null;
}

/** Describes what the last checks found wrong with the pull request. */
function openFindings(last: Task | undefined): string | null {
  const candidate = last?.state.candidate ?? null;
  const verify = candidate?.verdicts.verify ?? candidate?.verdicts.guard;
  const failure = verify?.status === 'failed' ? `${verify.summary}\n${verify.note}` : '';
  const objections = describeAttemptFailure({ type: 'objections', objections: objectionsTo(candidate) });
  return `${failure}\n\n${objections}`.trim() || null;
}

/** What is frozen belongs to the pull request, so each task passes it to the next. */
function frozenOn(earlier: readonly Task[]): Pick<State, 'frozen' | 'measurement'> {
  const last = earlier.find(
    ({ state }) => state.status === 'succeeded' && (state.candidate?.evidence || state.delivery),
  )?.state;
  const proof = last?.candidate?.evidence?.proof;
  const measurement = last?.measurement ?? null;
  if (!proof) return { frozen: last?.frozen ?? null, measurement };
  return { frozen: 'frozen' in proof ? proof.frozen : null, measurement };
}
