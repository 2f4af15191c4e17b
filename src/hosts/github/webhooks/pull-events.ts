import { z } from 'zod';
import type { Conclusion } from '../../../core/task/task.ts';
import { type CheckOutput, IN_MERGE_QUEUE, NEEDS_A_WRITER, NOT_ASKED_FOR } from '../../../messages/check-run.ts';
import type { EventContext } from '../context.ts';
import { ensureGates } from '../publish/check-runs.ts';
import { outlivesClosing } from '../threads/bot-updates.ts';
import { cancelThread, wakeTasksWaitingForSlots } from '../threads/steering.ts';
import { REVIEW, submit } from '../threads/submit.ts';
import { issueSchema, parsePayload, pullRequestSchema } from './payloads.ts';

const pullEventSchema = z.object({ pull_request: pullRequestSchema, before: z.string().optional() });
const headSchema = z.object({ head_sha: z.string() });
const rerunEventSchema = z.object({ check_run: headSchema.optional(), check_suite: headSchema.optional() });
const mergeGroupEventSchema = z.object({ merge_group: headSchema });

/** A pull request was opened or reopened, or has a new head. */
export async function onNewHead(context: EventContext, payload: unknown, deliveryId: string): Promise<void> {
  const { pull_request: pull, before } = parsePayload(pullEventSchema, payload);
  const { links, deps } = context;
  const { sha } = pull.head;
  await links.setPullHead(pull.number, sha);
  // Redgreen's own pushes come with their checks.
  if (context.sender?.login === (await deps.app.login())) return;
  await links.setPullState(pull.number, 'open');
  await deps.hooks.onPullOpen(context, pull);
  const checkedOn = (await links.commit(sha)).pull;
  if (checkedOn === pull.number) return;

  const result = await context.settings();
  const isOurs = (await links.issueOfPull(pull.number)) !== null;
  const mode = isOurs ? 'review' : result.ok ? result.settings.other_pull_requests : 'off';
  if (mode === 'off' || (result.ok && !result.settings.enabled)) return;

  const settings = mode === 'review' ? await context.permit(pull.number, deliveryId) : null;
  if (settings) {
    const key = `head:${pull.number}:${sha}`;
    await submit(context, { ...REVIEW, key, issue: pull, settings, head: sha, before });
    return;
  }
  // Checks belong to the commit, so a second pull request for it must not overwrite the first one's verdicts.
  if (checkedOn !== null) return;
  if (mode === 'skipped') await concludeAll(context, sha, 'skipped', NOT_ASKED_FOR);
  else await concludeAll(context, sha, 'action_required', NEEDS_A_WRITER);
  await links.updateCommit(sha, { pull: pull.number });
}

export async function onPullClosed(context: EventContext, payload: unknown): Promise<void> {
  const { pull_request: pull } = parsePayload(pullEventSchema, payload);
  const { number, updated_at: until } = pull;
  const thread = await context.links.threadOf(number);
  await cancelThread(context.deps, thread, { cause: 'closed' }, { pull: number, until });
  if ((await context.links.issueOfPull(number)) === null) {
    const [latest] = await context.history(number);
    const closing = { author: pull.user, closer: context.sender, isMerged: Boolean(pull.merged) };
    if (latest?.origin.botBranch && !outlivesClosing(latest, closing))
      await cancelThread(context.deps, thread, { cause: 'closed' }, { pull: null, until });
    return;
  }
  await context.links.setPullState(number, 'closed');
  await wakeTasksWaitingForSlots(context.deps, context.repositoryKey);
  await context.deps.hooks.onOwnPullClosed(context, pull);
}

/** Handles the Retry button, and GitHub's own Re-run on one check or on all. */
export async function onRerun(context: EventContext, payload: unknown, deliveryId: string): Promise<void> {
  const { check_run: run, check_suite: suite } = parsePayload(rerunEventSchema, payload);
  const head = (run ?? suite)?.head_sha;
  const number = head && (await context.links.commit(head)).pull;
  const settings = number && (await context.permit(number, deliveryId));
  if (!settings) return;
  const { api, ref } = await context.repository();
  const { data: pull } = await api.pulls.get({ ...ref, pull_number: number });
  await submit(context, { ...REVIEW, key: deliveryId, issue: issueSchema.parse(pull), settings, head: pull.head.sha });
}

/** A pull request enters the merge queue only after its required checks pass, so they are not run again. */
export async function onMergeGroup(context: EventContext, payload: unknown): Promise<void> {
  const { head_sha: sha } = parsePayload(mergeGroupEventSchema, payload).merge_group;
  const result = await context.settings();
  if (!result.ok || result.settings.enabled) await concludeAll(context, sha, 'skipped', IN_MERGE_QUEUE);
}

async function concludeAll(
  context: EventContext,
  sha: string,
  conclusion: Conclusion,
  output: CheckOutput,
): Promise<void> {
  await ensureGates(await context.publisher(), sha, { status: 'completed', conclusion, output });
}
