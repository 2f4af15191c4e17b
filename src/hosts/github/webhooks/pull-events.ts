import { z } from 'zod';
import type { Conclusion } from '../../../core/task/task.ts';
import { type CheckOutput, IN_MERGE_QUEUE, NEEDS_A_WRITER, NOT_ASKED_FOR } from '../../../messages/check-run.ts';
import { ensureGates } from '../publish/check-runs.ts';
import { cancelThread, fillRoom } from '../threads/steering.ts';
import { recordFate } from './fates.ts';
import { issueSchema, parsePayload, pullRequestSchema } from './payloads.ts';
import { submit } from './submit.ts';
import type { EventContext } from './visit.ts';

const pullEventSchema = z.object({ pull_request: pullRequestSchema });
const headSchema = z.object({ head_sha: z.string() });
const rerunEventSchema = z.object({ check_run: headSchema.optional(), check_suite: headSchema.optional() });
const mergeGroupEventSchema = z.object({ merge_group: headSchema });

/** A pull request was opened or reopened, or has a new head. */
export async function onNewHead(visit: EventContext, payload: unknown, deliveryId: string): Promise<void> {
  const { pull_request: pull } = parsePayload(pullEventSchema, payload);
  const { links, parts } = visit;
  const { sha } = pull.head;
  // Redgreen's own pushes come with their checks.
  if (visit.sender?.login === (await parts.app.login())) return;
  await links.setPull(pull.number, 'open');
  await parts.store.trajectories.clearFate(visit.repositoryKey, pull.number, pull.updated_at);
  const checkedOn = await links.pullOfHead(sha);
  if (checkedOn === pull.number) return;

  const result = await visit.settings();
  const isOurs = (await links.issueOfPull(pull.number)) !== null;
  const mode = isOurs ? 'review' : result.ok ? result.settings.other_pull_requests : 'off';
  if (mode === 'off' || (result.ok && !result.settings.enabled)) return;

  const settings = mode === 'review' ? await visit.permit(pull.number, deliveryId) : null;
  if (settings) {
    const key = `head:${pull.number}:${sha}`;
    await submit(visit, { key, verb: 'review', issue: pull, isOnPull: true, settings, head: sha });
    return;
  }
  // Checks belong to the commit, so a second pull request for it must not wipe out the first one's verdicts.
  if (checkedOn !== null) return;
  if (mode === 'skipped') await concludeAll(visit, sha, 'skipped', NOT_ASKED_FOR);
  else await concludeAll(visit, sha, 'action_required', NEEDS_A_WRITER);
  await links.setHead(sha, pull.number);
}

export async function onPullClosed(visit: EventContext, payload: unknown): Promise<void> {
  const { number, updated_at: until } = parsePayload(pullEventSchema, payload).pull_request;
  await cancelThread(visit.parts, await visit.links.threadOf(number), { cause: 'closed' }, { pull: number, until });
  if ((await visit.links.issueOfPull(number)) === null) return;
  await visit.links.setPull(number, 'closed');
  await fillRoom(visit.parts, visit.repositoryKey);
  await recordFate(visit, payload);
}

/** The Retry button, and GitHub's own Re-run on one check or on all. */
export async function onRerun(visit: EventContext, payload: unknown, deliveryId: string): Promise<void> {
  const { check_run: run, check_suite: suite } = parsePayload(rerunEventSchema, payload);
  const head = (run ?? suite)?.head_sha;
  const number = head && (await visit.links.pullOfHead(head));
  const settings = number && (await visit.permit(number, deliveryId));
  if (!settings) return;
  const { api, ref } = await visit.repository();
  const { data: pull } = await api.pulls.get({ ...ref, pull_number: number });
  await submit(visit, {
    key: deliveryId,
    verb: 'review',
    issue: issueSchema.parse(pull),
    isOnPull: true,
    settings,
    head: pull.head.sha,
  });
}

/** A pull request enters the queue only with its required checks met, so the queue is not kept waiting for them again. */
export async function onMergeGroup(visit: EventContext, payload: unknown): Promise<void> {
  const { head_sha: sha } = parsePayload(mergeGroupEventSchema, payload).merge_group;
  const result = await visit.settings();
  if (!result.ok || result.settings.enabled) await concludeAll(visit, sha, 'skipped', IN_MERGE_QUEUE);
}

async function concludeAll(
  visit: EventContext,
  sha: string,
  conclusion: Conclusion,
  output: CheckOutput,
): Promise<void> {
  await ensureGates(await visit.publisher(), sha, { status: 'completed', conclusion, output });
}
