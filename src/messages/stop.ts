import { isMeasured, type Kind, onlyAnswers } from '../core/task/routes.ts';
import { type State, standingChallenges } from '../core/task/state.ts';
import type { FailureReason, Stop } from '../core/task/stop.ts';
import type { Progress } from '../core/task/task.ts';
import { count, paragraphs, shortSha } from '../lib/format.ts';
import { budgetRemedy, describeBill, describeUse } from './cost.ts';
import { describeEvidence } from './evidence.ts';
import { detailAttemptFailure, summariseAttemptFailure } from './findings.ts';
import { describePlan } from './plan.ts';
import { code, fenced, folded, phrase, prose } from './safe-markdown.ts';

const COMMENT_HINTS: ActionHints = {
  retry: 'comment `/agent retry`',
  guide: 'comment `/agent retry <guidance>`',
  answer: 'just reply here, or comment `/agent retry <guidance>`',
  approve: 'comment `/agent approve`',
  publish: 'comment `/agent publish`',
};
export const PROMPT_HINTS: ActionHints = {
  retry: 'press Enter',
  guide: 'type your reply',
  approve: 'type `yes`',
  publish: null,
};
export const RERUN_HINTS: ActionHints = {
  retry: 'run the command again',
  guide: 'run the command again with more detail',
  approve: 'run the command in a terminal',
  publish: null,
};
const MAX_DIFF_BYTES = 40_000;
const CANCELLATIONS = {
  stopped: 'Stopped on request.',
  closed: 'Cancelled, since this was closed.',
  unlabelled: 'Cancelled, since the label was removed.',
  replaced: 'Replaced by a newer request.',
};
const MAX_LISTED_ATTEMPTS = 10;

/** How a person acts on a stopped task, which differs between a comment and a terminal. */
export interface ActionHints {
  /** Each phrase completes a sentence such as "To continue, …". */
  readonly retry: string;
  readonly guide: string;
  /** How to answer a question, where that is easier than giving guidance. */
  readonly answer?: string;
  readonly approve: string;
  /** Null where nothing can be published. */
  readonly publish: string | null;
}

/** `/agent retry` applies to an issue's main task, so a question is asked again by its own command. */
export function commentHints(kind: Kind | null): ActionHints {
  const again = 'mention Redgreen again, or comment `/agent ask <your question>`';
  return onlyAnswers(kind) ? { ...COMMENT_HINTS, retry: again, guide: again } : COMMENT_HINTS;
}

interface StopText {
  /** The cause, in a sentence. */
  readonly headline: string;
  readonly detail?: string | false | undefined;
  /** The next step. */
  readonly next: string;
}

/** Whether this stop needs its own comment. A cancellation or a timed wait does not, since nobody has to act on it. */
export function needsNotice({ cause }: Stop): boolean {
  return !['stopped', 'closed', 'unlabelled', 'replaced', 'gone', 'time'].includes(cause);
}

/**
 * `diff` is that of the task's latest change. It is shown where a person must judge the change or may want it. `page` is
 * the address of the task on the dashboard.
 */
export function stopNotice(
  progress: Progress,
  stop: Stop,
  hints: ActionHints,
  diff: string,
  page: string | null = null,
): string {
  const { headline, detail, next } = describeStop(progress, stop, hints);
  const { state } = progress.task;
  const patch = diff && fenced(diff, MAX_DIFF_BYTES, 'diff');
  const mayPublish =
    progress.publishable && hints.publish && stop.cause !== 'push-approval' && stop.cause !== 'refused';
  return paragraphs(
    `**${headline}**`,
    detail,
    stop.cause === 'push-approval' &&
      paragraphs(describeEvidence(state, state.candidate?.change.tree ?? ''), cutWarning(diff, page), patch),
    patch && state.status === 'failed' && folded('The last change', patch),
    next,
    mayPublish && `To open the best attempt as a draft with its current check results, ${hints.publish}.`,
    progress.bill.calls > 0 && `<sub>${describeBill(progress.bill)}</sub>`,
  );
}

/** Measures the rendered diff, since masking secrets and spelling out characters change its size. */
function cutWarning(diff: string, page: string | null): string | null {
  if (Buffer.byteLength(fenced(diff, Number.MAX_SAFE_INTEGER, 'diff')) <= MAX_DIFF_BYTES) return null;
  const place = page ? `[the task's page](${page})` : "the task's page of the dashboard";
  return `**The diff is too long for a comment, so its middle is not shown.** Read all of it on ${place} before you approve.`;
}

const BY_TEST = { verb: 'write a test for', example: 'the exact input and the expected result' };
const BY_MEASUREMENT = { verb: 'measure', example: 'the command, and what it printed' };

export function describeStop(progress: Progress, stop: Stop, hints: ActionHints): StopText {
  const { state } = progress.task;
  const again = `To continue, ${hints.retry}.`;
  const proof = isMeasured(state.kind) ? BY_MEASUREMENT : BY_TEST;
  switch (stop.cause) {
    case 'question':
      return {
        headline: 'Redgreen has a question.',
        detail: prose(stop.question, 2000),
        next: `To answer, ${hints.answer ?? hints.guide}.`,
      };
    case 'not-reproduced':
      return {
        headline: `Redgreen could not reproduce this on ${shortSha(state.pins?.base ?? '')}.`,
        detail: paragraphs(
          phrase(stop.failure.summary, 1000),
          stop.failure.detail && `The test that it tried:\n\n${fenced(stop.failure.detail, 8000, 'diff')}`,
        ),
        next: `It may be fixed already. If not, ${hints.guide} with ${proof.example}.`,
      };
    case 'untestable':
      return {
        headline: `Redgreen cannot ${proof.verb} this, and the repository requires proof.`,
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

export function describeFailure(
  { task: { state }, attempt }: Progress,
  stop: FailureReason,
  hints: ActionHints,
): StopText {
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
    detail: paragraphs(last && detailAttemptFailure(last.cause), `What was tried:\n${whatWasTried(state)}`),
    next: suggestNextStep(state, stop, hints),
  };
}

function whatWasTried({ attempts }: State): string {
  const lines = attempts.slice(-MAX_LISTED_ATTEMPTS).map(({ candidate, cause, reflection }, i) => {
    const tried = candidate ? `${phrase(candidate.change.title)}. ` : '';
    return `${i + 1}. ${tried}${summariseAttemptFailure(cause)}${reflection ? ` Likely cause: ${phrase(reflection, 600)}` : ''}`;
  });
  return lines.join('\n');
}

function suggestNextStep(
  { attempts, triage, notes, measurement }: State,
  stop: FailureReason,
  hints: ActionHints,
): string {
  const cause = attempts.at(-1)?.cause;
  if (cause?.type === 'objections')
    return `${attempts.at(-1)?.candidate?.readBack?.isAlone ? 'The document opens' : 'The tests pass'}, but the objection is unresolved. To say how to resolve it, ${hints.guide}.`;
  if (measurement) return `To suggest another approach, or to say what else may change, ${hints.guide}.`;
  if (cause?.type === 'failure' && cause.failure.type === 'patch') {
    return `The change kept breaking a rule. If the work needs that, raise the limits or widen the scope in \`agent.yml\`, or do that part by hand. Then ${hints.retry}.`;
  }
  if (stop.cause === 'syntax')
    return `This model struggles with these files. Choose a stronger one, then ${hints.retry}.`;
  if (stop.cause === 'attempts' && triage?.difficulty === 'hard')
    return 'This may be too much for one change. Split it into smaller issues.';
  const [file] = notes.located;
  const likeliest = [file?.definitions[0]?.name, file?.path].flatMap((name) => (name ? code(name) : [])).join(' in ');
  return `Narrow it down: ${hints.guide}, naming the function to change${likeliest && ` (the likeliest place is ${likeliest})`}.`;
}
