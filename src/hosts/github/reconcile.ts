import { setTimeout as sleep } from 'node:timers/promises';
import { forgetExpired, type Retention } from '../../store/retention.ts';
import type { GitHubApp } from './api/app.ts';
import { withRetry } from './api/client.ts';
import { orNull } from './api/faults.ts';
import type { GitHubDeps } from './parts.ts';
import { EVENTS } from './webhooks/intake.ts';

const REST_MS = { shortest: 15_000, usual: 5 * 60_000 };
/** GitHub sends a delivery again for three days. */
const WINDOW_MS = 3 * 24 * 3_600_000;
/** A delivery shows up in GitHub's log a while after it was tried. */
const OVERLAP_MS = 10 * 60_000;
const CURSOR = { scope: 'app', key: 'deliveries-seen-until' };

interface ReconcileParts extends Pick<GitHubDeps, 'app' | 'store' | 'queue' | 'log'> {
  readonly retention: Retention;
}

/** Mends what downtime and crashes leave behind, at the start and then on a timer, until the signal aborts. */
export async function reconcile(parts: ReconcileParts, signal: AbortSignal): Promise<void> {
  let pace: Pace = { restMs: REST_MS.usual, troubles: new Set() };
  for (let isStart = true; !signal.aborted; isStart = false) {
    pace = nextPace(pace, await mendAll(parts, isStart));
    await sleep(pace.restMs, null, { signal }).catch(() => null);
  }
}

interface Pace {
  readonly restMs: number;
  /** Of the last round: the ids of the deliveries that it missed, and the names of its parts that failed. */
  readonly troubles: ReadonlySet<string>;
}

/** Trouble seldom comes alone, so it brings the next round forward, unless the last round could not mend it. */
export function nextPace(last: Pace, troubles: ReadonlySet<string>): Pace {
  const isFresh = troubles.size > 0 && troubles.isDisjointFrom(last.troubles);
  return { restMs: isFresh ? REST_MS.shortest : Math.min(last.restMs * 2, REST_MS.usual), troubles };
}

async function mendAll(parts: ReconcileParts, isStart: boolean): Promise<Set<string>> {
  const troubles = new Set<string>();
  for (const mend of [requeueStranded, redeliverMissed, tidy]) {
    try {
      for (const missed of (await mend(parts, isStart)) ?? []) troubles.add(missed);
    } catch (error) {
      parts.log.warn({ err: error }, `Reconciling failed in ${mend.name}`);
      troubles.add(mend.name);
    }
  }
  return troubles;
}

/** A job can run out of retries in a long outage. Serving its thread again also concludes any check left open. */
async function requeueStranded({ store, queue }: ReconcileParts): Promise<void> {
  for (const key of await store.repositories.unfinishedThreads()) await queue.ensure('threads', key);
  for (const key of await store.inbox.unhandledDeliveries()) await queue.ensure('intake', key);
  for (const key of await store.occasions.repositoriesWithDue()) await queue.ensure('learning', key);
}

async function tidy({ store, retention }: ReconcileParts): Promise<void> {
  await forgetExpired(store.db, retention);
  await store.sessions.tidy();
}

/**
 * GitHub never retries by itself. One that we turned down twice, as with a wrong secret, waits for the next start.
 * Gives the ids of those that it asked for.
 */
async function redeliverMissed({ app, store }: ReconcileParts, isStart: boolean): Promise<string[]> {
  const began = new Date().toISOString();
  const cursor = (await store.publications.get(CURSOR.scope, CURSOR.key))?.digest;
  const since = Math.max(Date.now() - WINDOW_MS, cursor ? Date.parse(cursor) - OVERLAP_MS : 0);

  const seen = new Set<string>();
  const missed = [];
  for await (const delivery of deliveriesSince(app, since)) {
    const { guid, event, action, status_code: status, redelivery } = delivery;
    const isLatestTry = !seen.has(guid);
    seen.add(guid);
    const isTurnedDown = redelivery && status >= 400 && status < 500 && status !== 404;
    const hasFailed = isLatestTry && (status < 200 || status >= 300) && (isStart || !isTurnedDown);
    if (hasFailed && EVENTS.some((name) => name === `${event}.${action}`) && !(await store.inbox.hasDelivery(guid)))
      missed.push(delivery);
  }
  for (const { id } of missed.toReversed()) {
    // One that GitHub will not send again must not keep back the rest.
    await withRetry(() => orNull(app.api.request(`POST /app/hook/deliveries/${id}/attempts`), 400, 404, 422));
  }
  await store.publications.set(CURSOR.scope, CURSOR.key, { remoteId: null, digest: began });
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
