import { choiceParam } from '../../urls.ts';

/** What a page says after a button has steered a task. A restart is the retry of a task that has ended. */
const NOTICES = {
  approve: 'Redgreen was given your approval.',
  retry: 'Redgreen was asked to try again.',
  restart: 'Redgreen was asked to start again.',
  stop: 'Redgreen was asked to stop.',
  withdraw: 'The request was withdrawn.',
};
type Done = keyof typeof NOTICES;

export function doneParam(url: URL): Done | undefined {
  return choiceParam(url, 'done', Object.keys(NOTICES) as Done[]);
}

export function noticeFor(url: URL): string | undefined {
  const done = doneParam(url);
  return done && NOTICES[done];
}
