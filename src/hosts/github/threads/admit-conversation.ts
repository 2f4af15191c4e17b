// The part of `admit` for mentions, and for the answers of an issue's author.
import { MAX_REPORTER_ANSWERS } from '../../../core/pipeline/commands.ts';
import { type Brief, hasOutsiderBackground } from '../../../core/task/task.ts';
import { paragraphs } from '../../../lib/format.ts';
import { CONVERSATION } from '../../../messages/conversation.ts';
import type { Decision } from './decision.ts';
import type { GitHubTask, Request } from './request.ts';

/**
 * Turns the question task that a mention starts into one that triage sorts first. It keeps the request, to pass it on,
 * and is shown what Redgreen last said, since the discussion holds no bot's comments.
 */
export function asMention(decision: Decision, request: Request, previous: GitHubTask | undefined): Decision {
  const mention = request.intent.type === 'start' && request.intent.mention;
  if (!mention || decision.type !== 'start') return decision;
  const { task } = decision;
  const said = [mention.lastSaid, previous?.state.answer].map((text) => text && `Redgreen wrote:\n${text}`);
  const brief = { ...task.brief, discussion: paragraphs(task.brief.discussion, ...said) };
  const origin = { ...(task.origin as GitHubTask['origin']), mention: request };
  return { type: 'start', task: { ...task, origin, brief, isMention: true } };
}

/** Shows the task the conversation that led to a mention. However it was admitted, an outsider's part in that counts. */
export function withBackground(decision: Decision, { brief: { conversation } }: Request): Decision {
  const shown = (earlier: Brief): Brief => {
    const brief = { ...earlier, ...(conversation && { conversation }) };
    return { ...brief, fromOutsider: brief.fromOutsider || hasOutsiderBackground(brief) };
  };
  if (decision.type === 'start') return { ...decision, task: { ...decision.task, brief: shown(decision.task.brief) } };
  if (decision.type !== 'resume' || decision.event.type !== 'retry') return decision;
  const brief = shown(decision.task.brief);
  const event = { ...decision.event, fromOutsider: brief.fromOutsider };
  return { ...decision, task: { ...decision.task, brief }, event };
}

/** Resumes the task with the current text. Its settings, and when a maintainer asked for it, stay as they were. */
export function admitReportersAnswer(request: Request, waiting: GitHubTask): Decision {
  if (waiting.state.reporterAnswers.length >= MAX_REPORTER_ANSWERS)
    return { type: 'reply', text: CONVERSATION.needsMaintainer(MAX_REPORTER_ANSWERS), key: `answers:${waiting.id}` };
  const { title, body, discussion } = request.brief;
  const task = { ...waiting, brief: { ...waiting.brief, title, body, discussion, fromOutsider: true } };
  return { type: 'resume', task, event: { type: 'reporter-answer', text: request.words ?? '' } };
}
