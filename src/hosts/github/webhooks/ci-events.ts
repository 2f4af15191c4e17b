import { z } from 'zod';
import { headAndTail } from '../../../lib/format.ts';
import { masked } from '../../../lib/redact.ts';
import { spellOut, withoutColours } from '../../../lib/text.ts';
import { REPLIES } from '../../../messages/replies.ts';
import { Links } from '../../../store/links.ts';
import type { Store } from '../../../store/store.ts';
import type { Repository } from '../api/app.ts';
import { orNull } from '../api/errors.ts';
import { deferIfRecent, TooEarly } from '../api/lag.ts';
import type { EventContext } from '../context.ts';
import { isBotUpdate } from '../threads/bot-updates.ts';
import { tasksOnPull } from '../threads/request.ts';
import { isBusy } from '../threads/steering.ts';
import { REPAIR, REVISE, submit } from '../threads/submit.ts';
import { issueSchema, parsePayload } from './payloads.ts';

const MAX_REPAIRS = 2;
const MAX_JOBS = 3;
/** A log can run to gigabytes. Only its end is kept. */
const MAX_KEPT_BYTES = 4 * 1024 * 1024;
const MAX_STEP_CHARACTERS = 140_000;
const MAX_SHOWN_BYTES = 7000;
const TIME_STAMP = /^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z /gm;
const RECHECK_MS = { busy: 5000, waiting: 30_000 };

interface CiJob {
  readonly id: number;
  readonly name: string;
  readonly conclusion: string | null;
}

const runEventSchema = z.object({
  workflow_run: z.object({
    id: z.number(),
    workflow_id: z.number(),
    head_sha: z.string(),
    conclusion: z.string().nullable(),
    pull_requests: z
      .array(z.object({ number: z.number(), base: z.object({ repo: z.object({ id: z.number() }) }) }).nullable())
      .nullish(),
  }),
});
type Run = z.infer<typeof runEventSchema>['workflow_run'];

/** Requests a repair when CI fails on Redgreen's commit or on a bot's update, unless the same jobs fail on the base. */
export async function onWorkflowRun(context: EventContext, payload: unknown): Promise<void> {
  const { workflow_run: run } = parsePayload(runEventSchema, payload);
  await ensureDelivered(context.deps.store, context.repositoryKey, run.head_sha);
  if (run.conclusion !== 'failure') return;
  const { pull: number } = await context.links.commit(run.head_sha);
  const isOurs = number !== null && (await context.links.issueOfPull(number)) !== null;
  await (isOurs ? repairOwnPull(context, run, number) : repairBotUpdate(context, run));
}

async function repairBotUpdate(context: EventContext, run: Run): Promise<void> {
  const { repositoryId } = context.address;
  // GitHub also lists pull requests that take this branch into other repositories.
  const number = run.pull_requests?.find((pull) => pull?.base.repo.id === repositoryId)?.number;
  if (!number) return;
  const result = await context.settings();
  if (!result.ok || !result.settings.enabled || !result.settings.repair_updates) return;

  const { settings } = result;
  const { api, ref } = await context.repository();
  const { data: pull } = await api.pulls.get({ ...ref, pull_number: number });
  const head = run.head_sha;
  if (!isBotUpdate(pull, repositoryId, settings) || pull.state !== 'open' || pull.head.sha !== head) return;
  if ((await newFailures(context, run, pull.base.sha)).length === 0) return;
  await submit(context, { ...REPAIR, key: `ci:${head}`, issue: issueSchema.parse(pull), settings, head });
}

async function repairOwnPull(context: EventContext, run: Run, number: number): Promise<void> {
  const history = tasksOnPull(number, await context.history(number));
  const pusherState = history.find(({ state }) => state.delivery?.head === run.head_sha)?.state;
  const result = pusherState?.pins && !pusherState.publishing ? await context.settings() : null;
  if (!pusherState?.pins || !result?.ok || !result.settings.enabled) return;

  const repository = await context.repository();
  const { data: pull } = await repository.api.pulls.get({ ...repository.ref, pull_number: number });
  const before = pusherState.commit?.parents[0];
  if (pull.head.sha === before) deferIfRecent(context.receivedAt);
  if (pull.state !== 'open' || pull.head.sha !== run.head_sha) return;
  const jobs = await newFailures(context, run, pusherState.pins.base);
  if (jobs.length === 0) return;

  if (history.filter(({ brief }) => brief.ciLog !== null).length >= MAX_REPAIRS) {
    const names = jobs.map(({ name }) => name);
    return context.reply(number, `ci:${number}`, REPLIES.ciStillRed(names, MAX_REPAIRS));
  }
  const logs = await Promise.all(jobs.slice(0, MAX_JOBS).map((job) => logOf(context, job)));
  const brief = { ciLog: logs.join('\n\n') };
  const issue = issueSchema.parse(pull);
  const head = run.head_sha;
  await submit(context, { ...REVISE, key: `ci:${head}`, issue, settings: result.settings, head, before, brief });
}

/** Returns the run's failed jobs, without those that fail on the base commit too, or have passed since. */
async function newFailures(context: EventContext, run: Run, base: string): Promise<CiJob[]> {
  const repository = await context.repository();
  // The run is read by its id: a list of runs by commit comes from a search index, which can lag for days.
  const ran = await jobsOf(repository, run.id);
  if (ran.length === 0 || ran.some(({ conclusion }) => conclusion === null)) deferIfRecent(context.receivedAt);
  const onBase = await conclusionsOn(repository, run.workflow_id, base);
  const since = await conclusionsOn(repository, run.workflow_id, run.head_sha, run.id);
  return ran.filter(
    ({ name, conclusion }) =>
      conclusion === 'failure' && onBase.get(name) !== 'failure' && since.get(name) !== 'success',
  );
}

async function jobsOf({ api, ref }: Repository, runId: number): Promise<CiJob[]> {
  const jobs = await api.paginate(api.actions.listJobsForWorkflowRun, { ...ref, run_id: runId, per_page: 100 });
  return jobs.map(({ id, name, conclusion }) => ({ id: Number(id), name, conclusion }));
}

/** Returns the conclusion of each job's latest run on the commit, by the job's name. */
async function conclusionsOn(
  repository: Repository,
  workflowId: number,
  sha: string,
  afterRun = 0,
): Promise<Map<string, string | null>> {
  const { api, ref } = repository;
  const query = { ...ref, workflow_id: workflowId, head_sha: sha, per_page: 100 };
  const runs = await api.paginate(api.actions.listWorkflowRuns, query);
  const latest = new Map<string, string | null>();
  for (const id of runs
    .map((run) => Number(run.id))
    .filter((each) => each > afterRun)
    .toSorted((a, b) => a - b))
    for (const { name, conclusion } of await jobsOf(repository, id)) latest.set(name, conclusion);
  return latest;
}

/** Returns the part of a failed job's log that the coder needs. */
async function logOf(context: EventContext, { id, name }: CiJob): Promise<string> {
  const { api, ref } = await context.repository();
  const download = { ...ref, job_id: id, request: { parseSuccessResponseBody: false } };
  const body: unknown = (await orNull(api.actions.downloadJobLogsForWorkflowRun(download), 404, 410))?.data;
  const log =
    body instanceof ReadableStream
      ? failingPart(await tailOf(body), context.deps.secrets)
      : 'Its log is no longer available.';
  return `Job "${name}" failed:\n${log}`;
}

async function tailOf(stream: AsyncIterable<Uint8Array>): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    size += chunk.length;
    while (size > MAX_KEPT_BYTES && chunks.length > 1) size -= chunks.shift()?.length ?? 0;
  }
  return Buffer.concat(chunks).toString();
}

/** Returns the step that ended in the last error, without time stamps. The clean-up after it is not useful. */
export function failingPart(log: string, secrets: readonly string[]): string {
  const error = log.lastIndexOf('##[error]');
  const end = error === -1 ? log.length : log.indexOf('\n', error) + 1 || log.length;
  const lines = withoutColours(log.slice(Math.max(end - MAX_STEP_CHARACTERS, 0), end))
    .replaceAll(/\r\n?/g, '\n')
    .replaceAll(TIME_STAMP, '');
  const step = lines.slice(Math.max(lines.lastIndexOf('##[group]Run '), 0));
  return headAndTail(spellOut(masked(step, secrets)), MAX_SHOWN_BYTES);
}

/** Throws `TooEarly` while the task that pushed the commit is still delivering it, or waits for a person midway. */
export async function ensureDelivered(store: Store, repositoryId: string, sha: string): Promise<void> {
  const taskId = (await new Links(store, repositoryId).commit(sha)).pushedBy;
  const task = taskId ? await store.tasks.get(taskId) : null;
  if (task && (isBusy(task) || !task.isReported)) throw new TooEarly(RECHECK_MS.busy);
  if (task?.state.status === 'waiting') throw new TooEarly(RECHECK_MS.waiting);
}
