import { objectionsTo } from '../../../core/pipeline/verdicts.ts';
import type { NewTask } from '../../../core/runner/runner.ts';
import type { FrozenTests } from '../../../core/task/evidence.ts';
import type { Kind } from '../../../core/task/routes.ts';
import { type Brief, hasOutsiderText, type Task } from '../../../core/task/task.ts';
import { REPLIES } from '../../../messages/replies.ts';
import { describeAttemptFailure, summariseAttempts } from '../../../stages/shared/sections.ts';
import type { Repository } from '../api/app.ts';
import { originOf } from './origin.ts';
import type { Request } from './request.ts';

export type Pull = Awaited<ReturnType<Repository['api']['pulls']['get']>>['data'];

/** A task to start, or why there is none. A null reply says nothing. */
export type Plan =
  | { readonly task: Omit<NewTask, 'repositoryId' | 'accountId' | 'thread' | 'settings'> }
  | { readonly reply: string | null };

/** A thread's tasks on one pull request, newest first. */
export function tasksOn<T extends Task>(pull: number, history: readonly T[]): T[] {
  return history.filter((task) => (originOf(task).pull ?? task.state.delivery?.pull)?.number === pull);
}

/** The pull request to which a thread last delivered. */
export function lastPull(history: readonly Task[]): number | undefined {
  return history.find(({ state }) => state.delivery?.pull)?.state.delivery?.pull?.number;
}

/** The commit that the task's verdicts are about, once it is on GitHub. */
export function judgedHead(task: Task): string | undefined {
  const { kind, pins, delivery } = task.state;
  return kind === 'review' ? (pins?.start ?? originOf(task).pull?.head) : delivery?.head;
}

/** The task whose checks a pull request shows: the last one that judged a commit of it. */
export function lastJudged<T extends Task>(pull: number, history: readonly T[]): T | undefined {
  return tasksOn(pull, history).find(judgedHead);
}

export function planFollowUp(request: Request, pull: Pull, history: readonly Task[], defaultBranch: string): Plan {
  const earlier = tasksOn(pull.number, history);
  const { kind, guidance, extra, source } = intent(request, earlier);
  const refusal = refuse(request, pull, kind, defaultBranch);
  if (refusal !== undefined) return { reply: refusal };

  const first = earlier.findLast((task) => task.state.delivery && !originOf(task).pull);
  const { remarks, ciLog, tried } = { ...request.brief, ...extra };
  const origin = {
    installationId: request.installationId,
    repositoryId: request.repositoryId,
    number: pull.number,
    issue: first ? originOf(first).issue : null,
    pull: { number: pull.number, branch: pull.head.ref, head: pull.head.sha, isOurs: first !== undefined },
    base: pull.base.ref,
    requester: request.requester,
    label: null,
    askedAt: request.at,
    isQuiet: kind === 'question' || (kind === 'review' && request.head !== null),
    waived: [],
  };
  const text = (first ?? request).brief;
  const fromOutsider = text.fromOutsider || (source !== undefined && tried !== null && hasOutsiderText(source));
  const brief = { ...text, fromOutsider, remarks, ciLog, tried, parentKind: first?.state.kind ?? null };
  const accepted = earlier.find(({ state }) => state.accepted)?.state.accepted ?? null;
  return { task: { origin, brief, kind, guidance, frozen: frozenTests(earlier), accepted } };
}

/** Undefined when nothing speaks against it. */
function refuse(request: Request, pull: Pull, kind: Kind, defaultBranch: string): string | null | undefined {
  if (kind === 'question') return undefined;
  if (request.head !== null && (request.head !== pull.head.sha || pull.state !== 'open')) return null;
  if (pull.state !== 'open') return REPLIES.pullClosed;
  if (kind === 'review') return undefined;
  if (pull.head.repo?.id !== request.repositoryId) return REPLIES.fork;
  return pull.head.ref === defaultBranch ? REPLIES.defaultBranch : undefined;
}

/** `source` is the earlier task whose attempts or findings the new one is told of. */
function intent(
  { verb, words, brief }: Request,
  earlier: readonly Task[],
): { kind: Kind; guidance: string[]; extra?: Partial<Brief>; source?: Task } {
  const guidance = words ? [words] : [];
  if (verb === 'ask') return { kind: 'question', guidance };
  if (verb === 'review' || verb === 'update') return { kind: verb, guidance };
  const owed = unanswered(earlier);
  if (owed) {
    const remarks = [...owed.brief.remarks, ...brief.remarks];
    return {
      kind: 'revise',
      guidance: [...owed.state.guidance, ...guidance],
      extra: { remarks, tried: triedBy(owed) },
      source: owed,
    };
  }
  if (verb === 'revise') return { kind: verb, guidance };

  const [last] = earlier;
  const isUnfinished = last?.state.status === 'failed' || last?.state.status === 'cancelled';
  if (verb === 'retry' && isUnfinished && (last.state.kind === 'revise' || last.state.kind === 'update')) {
    const { remarks, ciLog } = last.brief;
    return {
      kind: last.state.kind,
      guidance: [...last.state.guidance, ...guidance],
      extra: { remarks, ciLog, tried: triedBy(last) },
      source: last,
    };
  }
  if (words) return { kind: 'revise', guidance };
  return verb === 'retry'
    ? { kind: 'review', guidance }
    : { kind: 'revise', guidance: [REPLIES.mendGuidance], extra: { tried: standingFaults(last) }, source: last };
}

/** What a writer asked for is not lost when a newer request takes the place of its waiting task. */
function unanswered(earlier: readonly Task[]): Task | null {
  const task = earlier.find(({ state }) => state.kind !== 'review');
  const isSetAside = task?.state.status === 'waiting' || task?.state.stop?.cause === 'replaced';
  return task?.state.kind === 'revise' && task.brief.ciLog === null && isSetAside ? task : null;
}

export function triedBy({ state }: Task): string | null {
  return summariseAttempts(state.attempts) || null;
}

/** What the last checks held against the pull request. */
function standingFaults(last: Task | undefined): string | null {
  const candidate = last?.state.candidate ?? null;
  const verify = candidate?.verdicts.verify ?? candidate?.verdicts.guard;
  const failure = verify?.status === 'failed' ? `${verify.summary}\n${verify.note}` : '';
  return (
    `${failure}\n\n${describeAttemptFailure({ type: 'objections', objections: objectionsTo(candidate) })}`.trim() ||
    null
  );
}

/** Evidence belongs to the pull request, so each task hands it to the next. */
function frozenTests(earlier: readonly Task[]): FrozenTests | null {
  const last = earlier.find(
    ({ state }) => state.status === 'succeeded' && (state.candidate?.evidence || state.delivery),
  )?.state;
  const proof = last?.candidate?.evidence?.proof;
  if (!proof) return last?.frozen ?? null;
  return proof.status === 'proven' ? proof.frozen : null;
}
