// People often answer a question in several comments, and a task takes one answer for each question.
import { isDeepStrictEqual } from 'node:util';
import { isActive } from '../../../core/task/state.ts';
import type { Task } from '../../../core/task/task.ts';
import { headAndTail, paragraphs } from '../../../lib/format.ts';
import type { Store } from '../../../store/store.ts';
import { originSchema, pendingRequests, type Request } from './request.ts';

/** The most that GitHub takes in one comment, so joining gives nobody more room than they had. */
const MAX_JOINED_BYTES = 65_536;

/** Withdraws the waiting answer to the same question, if any, and adds its words. Call it with the thread locked. */
export async function joinAnswers(request: Request, thread: string, store: Store): Promise<Request> {
  if (request.intent.type !== 'answer' && request.intent.type !== 'reporter-answer') return request;
  const earlier = (await pendingRequests(store, thread)).find(({ intent }) =>
    isDeepStrictEqual(intent, request.intent),
  );
  if (!earlier || !(await store.inbox.finishRequest(earlier.id))) return request;
  return { ...request, words: headAndTail(paragraphs(earlier.words, request.words), MAX_JOINED_BYTES) };
}

/** Whether the task is working on from this account's plain reply, so that a further one is probably meant for it too. */
export function runsOnAnswerOf({ origin, state }: Task, login: string | undefined): boolean {
  const answer = originSchema.safeParse(origin).data?.answer;
  return isActive(state.status) && answer?.stops === state.stops && answer.by === login;
}

/** All the replies that come too late for one question share one comment. */
export function lateAnswerKey({ taskId, stops }: { readonly taskId: string; readonly stops: number }): string {
  return `late-answer:${taskId}:${stops}`;
}
