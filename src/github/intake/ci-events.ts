import { z } from 'zod';
import type { Task } from '../../domain/task.ts';
import { redact } from '../../report/redact.ts';
import { REPLIES } from '../../report/replies.ts';
import { headAndTail, visible } from '../../report/text.ts';
import type { Repository } from '../api/app.ts';
import { orNull } from '../api/faults.ts';
import { tasksOn } from '../threads/follow-up.ts';
import { issueSchema } from './payloads.ts';
import { submit } from './submit.ts';
import type { Visit } from './visit.ts';

const MAX_REPAIRS = 2;
const MAX_JOBS = 3;
const LOG_BYTES_PER_JOB = 7000;

const runEventSchema = z.object({
  workflow_run: z.object({
    id: z.number(),
    workflow_id: z.number(),
    head_sha: z.string(),
    conclusion: z.string().nullable(),
  }),
});

interface Job {
  readonly id: number;
  readonly name: string;
}

/** Repairs what the repository's own CI finds in a commit that Redgreen pushed, unless the commit is not to blame. */
export async function onWorkflowRun(visit: Visit, payload: unknown): Promise<void> {
  const { workflow_run: run } = runEventSchema.parse(payload);
  const number = run.conclusion === 'failure' ? await visit.links.pullOfHead(run.head_sha) : null;
  if (number === null || (await visit.links.issueOfPull(number)) === null) return;
  const history = tasksOn(number, await visit.parts.store.tasks.inThread(await visit.links.threadOf(number)));
  const pushed = history.find(({ state }) => state.delivery?.head === run.head_sha)?.state;
  const result = pushed?.pins && !pushed.publishing ? await visit.settings() : null;
  if (!pushed?.pins || !result?.ok || !result.settings.enabled || isWaiting(history)) return;

  const { repository } = await visit.publisher();
  const { data: pull } = await repository.api.pulls.get({ ...repository.ref, pull_number: number });
  if (pull.state !== 'open' || pull.head.sha !== run.head_sha) return;
  const onBase = await failingJobs(repository, run.workflow_id, pushed.pins.base);
  const jobs = (await failingJobs(repository, run.workflow_id, run.head_sha)).filter(
    ({ name }) => !onBase.some((job) => job.name === name),
  );
  if (jobs.length === 0) return;

  if (history.filter(({ brief }) => brief.ciLog !== null).length >= MAX_REPAIRS) {
    return visit.reply(
      number,
      `ci:${number}`,
      REPLIES.ciStillRed(
        jobs.map(({ name }) => name),
        MAX_REPAIRS,
      ),
    );
  }
  const logs = await Promise.all(jobs.slice(0, MAX_JOBS).map((job) => logOf(repository, job)));
  const brief = { ciLog: redact(logs.join('\n\n'), visit.parts.secrets) };
  const issue = issueSchema.parse(pull);
  await submit(visit, {
    key: `ci:${run.head_sha}`,
    verb: 'revise',
    issue,
    isOnPull: true,
    settings: result.settings,
    head: run.head_sha,
    brief,
  });
}

/** A repair would replace a task that waits for a person, and people outrank the bot. */
function isWaiting([latest]: readonly Task[]): boolean {
  return latest?.state.status === 'waiting';
}

/** The jobs whose latest run on the commit failed. One that has passed since is not among them. */
async function failingJobs({ api, ref }: Repository, workflowId: number, sha: string): Promise<Job[]> {
  const runs = await api.paginate(api.actions.listWorkflowRuns, {
    ...ref,
    workflow_id: workflowId,
    head_sha: sha,
    per_page: 100,
  });
  const latest = new Map<string, Job & { conclusion: string | null }>();
  for (const run of runs.toSorted((a, b) => Number(a.id) - Number(b.id))) {
    const jobs = await api.paginate(api.actions.listJobsForWorkflowRun, {
      ...ref,
      run_id: Number(run.id),
      per_page: 100,
    });
    for (const { id, name, conclusion } of jobs) latest.set(name, { id: Number(id), name, conclusion });
  }
  return [...latest.values()].filter(({ conclusion }) => conclusion === 'failure');
}

async function logOf({ api, ref }: Repository, { id, name }: Job): Promise<string> {
  const response = await orNull(api.actions.downloadJobLogsForWorkflowRun({ ...ref, job_id: id }), 404, 410);
  return `Job "${name}" failed:\n${response ? failingPart(String(response.data)) : 'Its log is gone.'}`;
}

/** What led up to the last error, without time stamps. The clean-up that follows it tells nothing. */
export function failingPart(log: string): string {
  const error = log.lastIndexOf('##[error]');
  const end = error === -1 ? log.length : log.indexOf('\n', error) + 1 || log.length;
  const lines = visible(log.slice(Math.max(end - 20 * LOG_BYTES_PER_JOB, 0), end)).replaceAll(
    /^\d{4}-\d\d-\d\dT[\d:.]+Z /gm,
    '',
  );
  return headAndTail(lines.slice(Math.max(lines.lastIndexOf('##[group]Run '), 0)), LOG_BYTES_PER_JOB);
}
