// The failures of GitHub Actions, whose logs the API serves.
import { withoutColours } from '../../../lib/text.ts';
import type { Repository } from '../api/app.ts';
import { orNull } from '../api/errors.ts';
import { deferIfRecent } from '../api/lag.ts';
import type { EventContext } from '../context.ts';
import { asReport, type CiFailure } from './failure.ts';

/** A log can run to gigabytes. Only its end is kept. */
const MAX_KEPT_BYTES = 4 * 1024 * 1024;
const MAX_STEP_CHARACTERS = 140_000;
const TIME_STAMP = /^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z /gm;

export interface WorkflowRun {
  readonly id: number;
  readonly workflow_id: number;
  readonly head_sha: string;
}

interface CiJob {
  readonly id: number;
  readonly name: string;
  readonly conclusion: string | null;
}

/** Returns the run's failed jobs, without those that fail on the base commit too, or have passed since. */
export async function failedJobs(context: EventContext, run: WorkflowRun, base: string): Promise<CiFailure[]> {
  const repository = await context.repository();
  // The run is read by its id: a list of runs by commit comes from a search index, which can lag for days.
  const ran = await jobsOf(repository, run.id);
  if (ran.length === 0 || ran.some(({ conclusion }) => conclusion === null)) deferIfRecent(context.receivedAt);
  const onBase = await conclusionsOn(repository, run.workflow_id, base);
  const since = await conclusionsOn(repository, run.workflow_id, run.head_sha, run.id);
  return ran
    .filter(
      ({ name, conclusion }) =>
        conclusion === 'failure' && onBase.get(name) !== 'failure' && since.get(name) !== 'success',
    )
    .map((job) => ({ name: job.name, report: () => logOf(context, job) }));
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
  return asReport(step, secrets);
}
