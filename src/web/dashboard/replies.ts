import { withQuery } from '../paths.ts';
import type { WebResponse } from '../route.ts';
import type { PageRequest } from './access/access.ts';
import type { DashboardDeps } from './deps.ts';
import { type Frame, notFoundPage } from './frame.ts';
import { choiceIn } from './query.ts';

/** An address names its notice and does not spell it, so that a link cannot put words on a page. */
const NOTICES = {
  retry: 'Redgreen was asked to try again.',
  stop: 'Redgreen was asked to stop.',
  edit: 'The lesson is saved. Later tasks are told of it in its new words.',
  delete: 'The lesson is deleted. No later task is told of it.',
};
type Done = keyof typeof NOTICES;

export async function frameFor({ store }: DashboardDeps, { viewer, formField, url }: PageRequest): Promise<Frame> {
  const done = doneIn(url);
  const notice = done ? { ok: true, message: NOTICES[done] } : null;
  return { viewer, formField, paused: await store.controls.paused(), now: new Date(), notice };
}

/** The action that led to this address. */
export function doneIn(url: URL): Done | undefined {
  return choiceIn(url, 'done', Object.keys(NOTICES) as Done[]);
}

export async function notFound(parts: DashboardDeps, request: PageRequest): Promise<WebResponse> {
  return notFoundPage({ ...(await frameFor(parts, request)), notice: null });
}

export function seeOther(path: string, query: { readonly done?: Done; readonly page?: number } = {}): WebResponse {
  return { status: 303, headers: { location: withQuery(path, query) } };
}
