import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { deleteExpired, type Retention } from '../../store/retention.ts';
import type { GitHubApp } from './api/app.ts';
import { withRetry } from './api/client.ts';
import { orNull } from './api/errors.ts';
import type { GitHubDeps } from './context.ts';
import { EVENTS, eventName } from './webhooks/dispatch.ts';
import { receiveFromLog } from './webhooks/receive.ts';

const DELAY_MS = { shortest: 15_000, relayed: 30_000, usual: 5 * 60_000 };
/** GitHub can redeliver a webhook for three days. */
const WINDOW_MS = 3 * 24 * 3_600_000;
/** A delivery shows up in GitHub's log a while after it was tried. */
const OVERLAP_MS = 10 * 60_000;

const loggedSchema = z.object({ request: z.object({ payload: z.unknown() }) });

interface ReconcileDeps extends Pick<GitHubDeps, 'app' | 'store' | 'queue' | 'log'> {
  readonly retention: Retention;
  readonly allowedOwners: readonly string[];
  /** Whether webhooks come through a smee channel. */
  readonly isRelayed: boolean;
}

/** Repairs what downtime and crashes leave behind, at start-up and then on a timer, until the signal aborts. */
export async function reconcile(deps: ReconcileDeps, signal: AbortSignal): Promise<void> {
  await Promise.all([repairRegularly(deps, signal), deps.isRelayed && followDeliveryLog(deps, signal)]);
}

async function repairRegularly(deps: ReconcileDeps, signal: AbortSignal): Promise<void> {
  let schedule: Schedule = { delayMs: DELAY_MS.usual, problems: new Set() };
  for (let isStart = true; !signal.aborted; isStart = false) {
    schedule = nextSchedule(schedule, await runRepairs(deps, isStart));
    await sleep(schedule.delayMs, null, { signal }).catch(() => null);
  }
}

/**
 * smee answers GitHub with 200 even when nobody is listening, and a redelivery through it would be altered as the first
 * was. So each webhook that was not stored is read from GitHub's log, whatever its status.
 */
async function followDeliveryLog(deps: ReconcileDeps, signal: AbortSignal): Promise<void> {
  // Irrelevant webhooks are never stored, so this keeps them from being read again in each round.
  const read = new Set<string>();
  while (!signal.aborted) {
    await readUnstored(deps, read, signal).catch((error: unknown) =>
      deps.log.warn({ err: error }, "GitHub's log of webhooks could not be read"),
    );
    await sleep(DELAY_MS.relayed, null, { signal }).catch(() => null);
  }
}

async function readUnstored(deps: ReconcileDeps, read: Set<string>, signal: AbortSignal): Promise<void> {
  const { app, store } = deps;
  const startedAt = new Date().toISOString();
  // A new database skips the older part of the log, which an earlier database may have handled.
  const since = searchStart((await store.inbox.deliveriesCheckedUntil()) ?? startedAt);
  const logged = (await Array.fromAsync(deliveriesSince(app, since))).filter(hasHandler);
  for (const { id, guid, event } of logged.toReversed()) {
    if (signal.aborted) return;
    if (read.has(guid) || (await store.inbox.hasDelivery(guid))) continue;
    const response = await orNull(app.api.request(`GET /app/hook/deliveries/${id}`), 400, 404, 422);
    if (!response) continue;
    await receiveFromLog({ id: guid, event, payload: loggedSchema.parse(response.data).request.payload }, deps);
    read.add(guid);
  }
  for (const guid of read.difference(new Set(logged.map((delivery) => delivery.guid)))) read.delete(guid);
  await store.inbox.setDeliveriesCheckedUntil(startedAt);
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
  for (const repair of [requeueStranded, ...(deps.isRelayed ? [] : [redeliverMissed]), applyRetention]) {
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
  const since = searchStart(await store.inbox.deliveriesCheckedUntil());

  const seen = new Set<string>();
  const missed = [];
  for await (const delivery of deliveriesSince(app, since)) {
    const { guid, status_code: status, redelivery } = delivery;
    const isLatestTry = !seen.has(guid);
    seen.add(guid);
    const wasRejectedAgain = redelivery && status >= 400 && status < 500 && status !== 404;
    const hasFailed = isLatestTry && (status < 200 || status >= 300) && (isStart || !wasRejectedAgain);
    if (hasFailed && hasHandler(delivery) && !(await store.inbox.hasDelivery(guid))) missed.push(delivery);
  }
  for (const { id } of missed.toReversed()) await redeliver(app, id);
  await store.inbox.setDeliveriesCheckedUntil(startedAt);
  return missed.map(({ guid }) => guid);
}

/** Resolves to null if GitHub refuses to resend the delivery. */
export function redeliver({ api }: GitHubApp, id: LoggedDelivery['id']): Promise<object | null> {
  return withRetry(() => orNull(api.request(`POST /app/hook/deliveries/${id}/attempts`), 400, 404, 422));
}

function searchStart(checkedUntil: string | undefined): number {
  return Math.max(Date.now() - WINDOW_MS, checkedUntil ? Date.parse(checkedUntil) - OVERLAP_MS : 0);
}

function hasHandler({ event, action }: LoggedDelivery): boolean {
  return EVENTS.some((name) => name === eventName(event, action));
}

type LoggedDelivery = Awaited<ReturnType<GitHubApp['api']['apps']['listWebhookDeliveries']>>['data'][number];

/** Newest first. */
export async function* deliveriesSince({ api }: GitHubApp, since: number): AsyncIterable<LoggedDelivery> {
  for await (const { data } of api.paginate.iterator(api.apps.listWebhookDeliveries, { per_page: 100 })) {
    const recent = data.filter(({ delivered_at: at }) => Date.parse(at) >= since);
    yield* recent;
    if (recent.length < data.length) return;
  }
}
