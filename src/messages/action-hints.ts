import { type Kind, onlyAnswers } from '../core/task/routes.ts';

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

/** `/agent retry` applies to an issue's main task, so a question is asked again by its own command. */
export function commentHints(kind: Kind | null): ActionHints {
  const again = 'mention Redgreen again, or comment `/agent ask <your question>`';
  return onlyAnswers(kind) ? { ...COMMENT_HINTS, retry: again, guide: again } : COMMENT_HINTS;
}
