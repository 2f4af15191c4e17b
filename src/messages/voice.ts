import type { Kind } from '../core/task/routes.ts';

/** How a reader tells a stopped task what to do, which differs between a comment and a terminal. */
export interface Voice {
  /** Each fits in "To go on, …". */
  readonly retry: string;
  readonly guide: string;
  readonly approve: string;
  /** Null where nothing can be published. */
  readonly publish: string | null;
}

const COMMENT_VOICE: Voice = {
  retry: 'comment `/agent retry`',
  guide: 'comment `/agent retry <your words>`',
  approve: 'comment `/agent approve`',
  publish: 'comment `/agent publish`',
};

/** `/agent retry` speaks to an issue's main task, so a question is asked again by its own command. */
export function commentVoice(kind: Kind | null): Voice {
  const again = 'comment `/agent ask <your question>`';
  return kind === 'question' ? { ...COMMENT_VOICE, retry: again, guide: again } : COMMENT_VOICE;
}

export const PROMPT_VOICE: Voice = {
  retry: 'press Enter',
  guide: 'type your words',
  approve: 'type `yes`',
  publish: null,
};

export const RERUN_VOICE: Voice = {
  retry: 'run the command again',
  guide: 'run the command again with more words',
  approve: 'run the command in a terminal',
  publish: null,
};

export interface StopText {
  /** The cause, in a sentence. */
  readonly headline: string;
  readonly detail?: string | false | undefined;
  /** The next step. */
  readonly next: string;
}
