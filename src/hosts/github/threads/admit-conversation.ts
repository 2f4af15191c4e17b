// The part of `admit` for mentions, and for the answers of an issue's author.
import { MAX_REPORTER_ANSWERS } from '../../../core/pipeline/commands.ts';
import { type Brief, hasOutsiderBackground } from '../../../core/task/task.ts';
import { paragraphs } from '../../../lib/format.ts';
import { CONVERSATION } from '../../../messages/conversation.ts';
import type { Decision } from './decision.ts';
import type { GitHubTask, Request } from './request.ts';

/** Turns the question task that a mention starts into one that triage sorts first. It keeps the request, to pass it on. */
export function asMention(decision: Decision, request: Request): Decision {
  if (request.intent.type !== 'start' || !request.intent.isMention || decision.type !== 'start') return decision;
  const origin = { ...(decision.task.origin as GitHubTask['origin']), mention: request };
  return { type: 'start', task: { ...decision.task, origin, isMention: true } };
}

/** Records who has answered the task's question. */
export function answered(task: GitHubTask, { requester }: Request): GitHubTask {
  return { ...task, origin: { ...task.origin, answer: { by: requester, stops: task.state.stops } } };
}

/**
 * Adds the conversation that led to a mention to the discussion, and again after a retry has read the discussion anew.
 * However the task was admitted, an outsider's part in that conversation or in a review's thread counts.
 */
export function withBackground(decision: Decision, { brief: { conversation } }: Request): Decision {
  const shown = (earlier: Brief): Brief => {
    const brief = { ...earlier, ...(conversation && { conversation }) };
    const text = brief.conversation?.text && `The last comments before the mention:\n\n${brief.conversation.text}`;
    const discussion = text && !brief.discussion.includes(text) ? paragraphs(brief.discussion, text) : brief.discussion;
    return { ...brief, discussion, fromOutsider: brief.fromOutsider || hasOutsiderBackground(brief) };
  };
  if (decision.type === 'start') return { ...decision, task: { ...decision.task, brief: shown(decision.task.brief) } };
  if (decision.type !== 'resume') return decision;
  const { task, event } = decision;
  const brief = shown(task.brief);
  const { fromOutsider } = brief;
  return { ...decision, task: { ...task, brief }, event: event.type === 'retry' ? { ...event, fromOutsider } : event };
}

/** Resumes the task with the current text. Its settings, and when a maintainer asked for it, stay as they were. */
export function admitReportersAnswer(request: Request, waiting: GitHubTask): Decision {
  if (waiting.state.reporterAnswers.length >= MAX_REPORTER_ANSWERS)
    return { type: 'reply', text: CONVERSATION.needsMaintainer(MAX_REPORTER_ANSWERS), key: `answers:${waiting.id}` };
  const { title, body, discussion } = request.brief;
  const task = { ...waiting, brief: { ...waiting.brief, title, body, discussion, fromOutsider: true } };
  return { type: 'resume', task, event: { type: 'reporter-answer', text: request.words ?? '' } };
}
