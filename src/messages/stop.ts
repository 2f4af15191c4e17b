// What each kind of stop says: its cause, its details and the next step.
import type { Failure } from '../core/task/evidence.ts';
import { isMeasured } from '../core/task/routes.ts';
import { type State, standingChallenges } from '../core/task/state.ts';
import type { FailureReason, Stop } from '../core/task/stop.ts';
import type { Progress } from '../core/task/task.ts';
import { count, paragraphs, shortSha } from '../lib/format.ts';
import type { ActionHints } from './action-hints.ts';
import { suggestNextStep } from './advice.ts';
import { budgetRemedy, describeUse } from './cost.ts';
import { detailAttemptFailure } from './findings.ts';
import { describePlan } from './plan.ts';
import { code, fenced, phrase, prose } from './safe-markdown.ts';
import { testsTried, whatWasTried } from './tried.ts';

const SETBACKS: readonly Stop['cause'][] = [
  ...(['attempts', 'same-tree', 'syntax', 'same-failure', 'refused', 'deadlock', 'blocked'] as const),
  ...(['not-reproduced', 'untestable', 'environment', 'errored', 'budget'] as const),
];
const CANCELLATIONS = {
  stopped: 'Stopped on request.',
  closed: 'Cancelled, since this was closed.',
  unlabelled: 'Cancelled, since the label was removed.',
  replaced: 'Replaced by a newer request.',
};

interface StopText {
  /** The cause, in a sentence. */
  readonly headline: string;
  readonly detail?: string | false | undefined;
  /** The next step. */
  readonly next: string;
}

const BY_TEST = { verb: 'write a test for', example: 'the exact input and the expected result' };
const BY_MEASUREMENT = { verb: 'measure', example: 'the command, and what it printed' };
const proofOf = ({ kind }: State): typeof BY_TEST => (isMeasured(kind) ? BY_MEASUREMENT : BY_TEST);

/** Whether the work itself did not succeed. A task that only waits for a turn, an answer or an approval has not failed. */
export function isSetback({ cause }: Stop): boolean {
  return SETBACKS.includes(cause);
}

export function describeStop(progress: Progress, stop: Stop, hints: ActionHints): StopText {
  const text = describeCause(progress, stop, hints);
  return isSetback(stop) ? { ...text, detail: paragraphs(text.detail, whatWasTried(progress.task.state)) } : text;
}

function describeCause(progress: Progress, stop: Stop, hints: ActionHints): StopText {
  const { state } = progress.task;
  const again = `To continue, ${hints.retry}.`;
  switch (stop.cause) {
    case 'question':
      return {
        headline: 'Redgreen has a question.',
        detail: prose(stop.question, 2000),
        next: `To answer, ${hints.answer ?? hints.guide}.`,
      };
    case 'not-reproduced':
      return describeNotReproduced(state, stop.failure, hints);
    case 'untestable':
      return {
        headline: `Redgreen cannot ${proofOf(state).verb} this, and the repository requires proof.`,
        detail: prose(stop.reason, 2000),
        next: `To suggest a way to test it, ${hints.guide}. Or set \`proof: preferred\` in \`agent.yml\`, and ${hints.retry}.`,
      };
    case 'blocked':
      return {
        headline: `The ${progress.steps.some(({ stage }) => stage === 'document') ? "document's writer" : 'coder'} cannot continue without your input.`,
        detail: prose(stop.reason, 3000),
        next: `To answer, ${hints.answer ?? hints.guide}.`,
      };
    case 'environment':
      return {
        headline: 'Redgreen could not set up the repository or run its tests.',
        detail: paragraphs(
          phrase(stop.failure.summary, 1000),
          stop.failure.detail && fenced(stop.failure.detail, 6000),
        ),
        next: `Fix that${stop.failure.detail ? ', or set `setup` and `test` in `.github/agent.yml`' : ''}. Then ${hints.retry}.`,
      };
    case 'errored':
      return {
        headline: `The ${stop.stage} stage could not finish.`,
        detail: prose(stop.reason, 2000),
        next: `The work so far is saved. ${again}`,
      };
    case 'budget':
      return {
        headline: `The budget is used up: ${describeUse(stop.overrun)}.`,
        detail: describeReach(progress),
        next: `${budgetRemedy(stop.overrun)} To continue${stop.overrun.scope === 'task' ? ' with a fresh budget' : ''}, ${hints.retry}.`,
      };
    case 'plan-approval':
      return {
        headline: 'The plan waits for approval.',
        detail: describePlan(progress),
        next: `To go ahead, ${hints.approve}. To change it, ${hints.guide}.`,
      };
    case 'push-approval':
      return describePushApproval(state, hints);
    case 'deadlock':
      return {
        headline: 'Redgreen needs a decision.',
        detail: describeDeadlock(progress, stop.question),
        next: `To decide, ${hints.guide}.`,
      };
    case 'subtask':
      return {
        headline: `This needs #${stop.number} first.`,
        next: `Redgreen continues when that issue is closed. To continue now, ${hints.retry}.`,
      };
    case 'time':
      return {
        headline: `Waiting until ${stop.until.slice(11, 16)} UTC.`,
        detail: phrase(stop.reason),
        next: 'Redgreen then continues automatically.',
      };
    case 'moved':
      return {
        headline: 'New commits keep arriving on the branch while Redgreen checks the change.',
        next: `When they have stopped, ${hints.retry}.`,
      };
    case 'rival':
      return {
        headline: `#${stop.number} is already open for this issue.`,
        next: `To continue anyway, ${hints.retry}.`,
      };
    case 'crowded':
      return {
        headline: `Redgreen already has ${stop.limit} open pull requests here.`,
        next: `It continues when one is merged or closed. The limit is ${code('max_open_pull_requests')} in \`agent.yml\`.`,
      };
    case 'rule':
      return {
        headline: 'A rule of this repository would reject the push.',
        detail: phrase(stop.rule, 1000),
        next: `Change \`agent.yml\` to satisfy the rule, or let the App bypass it. Then ${hints.retry}.`,
      };
    case 'stopped':
    case 'closed':
    case 'unlabelled':
    case 'replaced':
      return {
        headline: CANCELLATIONS[stop.cause],
        next: stop.cause === 'replaced' ? '' : `To start again, ${hints.retry}.`,
      };
    case 'gone':
      return { headline: `Cancelled. ${phrase(stop.reason)}`, next: '' };
    default:
      return describeFailure(progress, stop, hints);
  }
}

function describeNotReproduced(state: State, failure: Failure, hints: ActionHints): StopText {
  return {
    headline: `Redgreen could not reproduce this on ${shortSha(state.pins?.base ?? '')}.`,
    detail: paragraphs(
      testsTried(failure) ?? phrase(failure.summary, 1000),
      failure.detail && `The last test that it tried:\n\n${fenced(failure.detail, 8000, 'diff')}`,
    ),
    // A test that could not be used shows nothing about the code.
    next: `${failure.type === 'patch' ? 'To try again' : 'It may be fixed already. If not'}, ${hints.guide} with ${proofOf(state).example}.`,
  };
}

function describeReach({ steps, task: { state } }: Progress): string | undefined {
  const stage = steps.find(({ status }) => status === 'due')?.stage;
  const isUntried = state.attempts.length === 0 && !state.candidate;
  return stage && isUntried
    ? `It stopped before it had made a change, with the ${stage} stage still to finish.`
    : undefined;
}

function describePushApproval(state: State, hints: ActionHints): StopText {
  return {
    headline: state.publishing
      ? 'The best attempt waits for approval to be pushed as a draft.'
      : 'The change passed its checks, and waits for approval to be pushed.',
    detail: paragraphs(
      state.policy.pushApproval === 'outsiders' &&
        "The model read text from someone without write access, and a push can start this repository's CI with its secrets.",
      prose(state.candidate?.change.summary ?? '', 3000),
    ),
    next: `To push it, ${hints.approve}. To change it, ${hints.guide}.`,
  };
}

function describeDeadlock({ task }: Progress, question: string): string {
  const attempt = task.state.attempts.at(-1);
  const summary = attempt?.candidate?.change.summary;
  const isDispute = attempt?.cause.type === 'dispute';
  const testersFiles = standingChallenges(task.state).flatMap(({ files }) => files.map(({ content }) => content));
  const tests = [...(task.state.frozen?.files.flatMap(({ hunks }) => hunks) ?? []), ...testersFiles].join('\n');
  return paragraphs(
    prose(question, 2000),
    attempt && `${isDispute ? '' : 'The objection:\n'}${detailAttemptFailure(attempt.cause)}`,
    isDispute && tests && `The test:\n\n${fenced(tests, 4000)}`,
    summary && `The coder's summary: ${phrase(summary, 1500)}`,
  );
}

/** The two trees whose diff is the task's latest change. */
export function latestChange({ pins, candidate, attempts }: State): { from: string; to: string } | null {
  const to = (candidate ?? attempts.findLast((attempt) => attempt.candidate)?.candidate)?.change.tree;
  return pins && to ? { from: pins.startTree, to } : null;
}

function describeFailure({ task: { state }, attempt }: Progress, stop: FailureReason, hints: ActionHints): StopText {
  if (stop.cause === 'refused') {
    const { summary, detail } = stop.failure;
    return {
      headline: 'Nothing was pushed.',
      detail: paragraphs(phrase(summary, 1000), detail && fenced(detail, 4000)),
      next: state.candidate ? `When that is fixed, ${hints.retry}.` : '',
    };
  }
  const causes = {
    attempts: `${count(attempt.number, 'attempt')} failed`,
    'same-tree': 'The coder made the same change twice',
    syntax: 'Two changes in a row had syntax errors',
    'same-failure': 'Three attempts in a row failed in the same way',
  };
  const last = state.attempts.at(-1);
  return {
    headline: `${causes[stop.cause]}, and nothing was pushed.`,
    detail: last && detailAttemptFailure(last.cause),
    next: suggestNextStep(state, stop, hints),
  };
}
