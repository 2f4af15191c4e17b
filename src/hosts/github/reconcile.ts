import { setTimeout as sleep } from 'node:timers/promises';
import { deleteExpired, type Retention } from '../../store/retention.ts';
import type { GitHubApp } from './api/app.ts';
import { withRetry } from './api/client.ts';
import { orNull } from './api/errors.ts';
import type { GitHubDeps } from './context.ts';
import { EVENTS } from './webhooks/dispatch.ts';

const DELAY_MS = { shortest: 15_000, usual: 5 * 60_000 };
/** GitHub can redeliver a webhook for three days. */
const WINDOW_MS = 3 * 24 * 3_600_000;
/** A delivery shows up in GitHub's log a while after it was tried. */
const OVERLAP_MS = 10 * 60_000;

interface ReconcileDeps extends Pick<GitHubDeps, 'app' | 'store' | 'queue' | 'log'> {
  readonly retention: Retention;
}

/** Repairs what downtime and crashes leave behind, at start-up and then on a timer, until the signal aborts. */
export async function reconcile(deps: ReconcileDeps, signal: AbortSignal): Promise<void> {
  let schedule: Schedule = { delayMs: DELAY_MS.usual, problems: new Set() };
  for (let isStart = true; !signal.aborted; isStart = false) {
    schedule = nextSchedule(schedule, await runRepairs(deps, isStart));
    await sleep(schedule.delayMs, null, { signal }).catch(() => null);
  }
}

interface Schedule {
  readonly delayMs: number;
  /** The ids of the missed deliveries and the names of the failed repairs in the last round. */
  readonly problems: ReadonlySet<string>;
}

/** Shortens the delay after a round with only new problems, since they come in bursts. Otherwise doubles it. */
export function nextSchedule(last: Schedule, problems: ReadonlySet<string>): Schedule {
  const isFresh = problems.size > 0 && problems.isDisjointFrom(last.problems);
  return { delayMs: isFresh ? DELAY_MS.shortest : Math.min(last.delayMs * 2, DELAY_MS.usual), problems };
}

async function runRepairs(deps: ReconcileDeps, isStart: boolean): Promise<Set<string>> {
  const problems = new Set<string>();
  for (const repair of [requeueStranded, redeliverMissed, applyRetention]) {
    try {
      for (const missed of (await repair(deps, isStart)) ?? []) problems.add(missed);
    } catch (error) {
      deps.log.warn({ err: error }, `Reconciling failed in ${repair.name}`);
      problems.add(repair.name);
    }
  }
  return problems;
}

/**
 * Queues unfinished threads and deliveries again, since a job can run out of retries in a long outage. Serving a thread
 * also concludes any check left open.
 */
async function requeueStranded({ store, queue }: ReconcileDeps): Promise<void> {
  for (const key of await store.repositories.unfinishedThreads()) await queue.ensure('threads', key);
  for (const key of await store.inbox.unhandledDeliveries()) await queue.ensure('intake', key);
}

async function applyRetention({ store, retention }: ReconcileDeps): Promise<void> {
  await deleteExpired(store.db, retention);
  await store.sessions.tidy();
}

/**
 * Asks GitHub to redeliver failed webhooks, which it never does by itself, and returns their ids. One that Redgreen
 * rejected twice, as with a wrong secret, waits for the next start.
 */
async function redeliverMissed({ app, store }: ReconcileDeps, isStart: boolean): Promise<string[]> {
  const startedAt = new Date().toISOString();
  const cursor = await store.inbox.deliveriesCheckedUntil();
  const since = Math.max(Date.now() - WINDOW_MS, cursor ? Date.parse(cursor) - OVERLAP_MS : 0);

  const seen = new Set<string>();
  const missed = [];
  for await (const delivery of deliveriesSince(app, since)) {
    const { guid, event, action, status_code: status, redelivery } = delivery;
    const isLatestTry = !seen.has(guid);
    seen.add(guid);
    const wasRejectedAgain = redelivery && status >= 400 && status < 500 && status !== 404;
    const hasFailed = isLatestTry && (status < 200 || status >= 300) && (isStart || !wasRejectedAgain);
    if (hasFailed && EVENTS.some((name) => name === `${event}.${action}`) && !(await store.inbox.hasDelivery(guid)))
      missed.push(delivery);
  }
  for (const { id } of missed.toReversed()) {
    // A delivery that GitHub refuses to resend must not block the rest.
    await withRetry(() => orNull(app.api.request(`POST /app/hook/deliveries/${id}/attempts`), 400, 404, 422));
  }
  await store.inbox.setDeliveriesCheckedUntil(startedAt);
  return missed.map(({ guid }) => guid);
}

type LoggedDelivery = Awaited<ReturnType<GitHubApp['api']['apps']['listWebhookDeliveries']>>['data'][number];

/** Newest first. */
async function* deliveriesSince({ api }: GitHubApp, since: number): AsyncIterable<LoggedDelivery> {
  for await (const { data } of api.paginate.iterator(api.apps.listWebhookDeliveries, { per_page: 100 })) {
    const recent = data.filter(({ delivered_at: at }) => Date.parse(at) >= since);
    yield* recent;
    if (recent.length < data.length) return;
  }
}
