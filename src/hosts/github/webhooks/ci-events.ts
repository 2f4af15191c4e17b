import { z } from 'zod';
import { REPLIES } from '../../../messages/replies.ts';
import type { Repository } from '../api/app.ts';
import { tasksOn } from '../threads/follow-up.ts';
import { ensureDelivered } from '../threads/pushes.ts';
import { type Job, logOf } from './job-log.ts';
import { issueSchema, parsePayload } from './payloads.ts';
import { submit } from './submit.ts';
import type { EventContext } from './visit.ts';

const MAX_REPAIRS = 2;
const MAX_JOBS = 3;

const runEventSchema = z.object({
  workflow_run: z.object({
    id: z.number(),
    workflow_id: z.number(),
    head_sha: z.string(),
    conclusion: z.string().nullable(),
  }),
});

/** Repairs what the repository's own CI finds in a commit that Redgreen pushed, unless the commit is not to blame. */
export async function onWorkflowRun(visit: EventContext, payload: unknown): Promise<void> {
  const { workflow_run: run } = parsePayload(runEventSchema, payload);
  await ensureDelivered(visit.parts.store, visit.repositoryKey, run.head_sha);
  const number = run.conclusion === 'failure' ? await visit.links.pullOfHead(run.head_sha) : null;
  if (number === null || (await visit.links.issueOfPull(number)) === null) return;
  const history = tasksOn(number, await visit.parts.store.tasks.inThread(await visit.links.threadOf(number)));
  const pushed = history.find(({ state }) => state.delivery?.head === run.head_sha)?.state;
  const result = pushed?.pins && !pushed.publishing ? await visit.settings() : null;
  if (!pushed?.pins || !result?.ok || !result.settings.enabled) return;

  const repository = await visit.repository();
  const { data: pull } = await repository.api.pulls.get({ ...repository.ref, pull_number: number });
  if (pull.state !== 'open' || pull.head.sha !== run.head_sha) return;
  const onBase = await failingJobs(repository, run.workflow_id, pushed.pins.base);
  const jobs = (await failingJobs(repository, run.workflow_id, run.head_sha)).filter(
    ({ name }) => !onBase.some((job) => job.name === name),
  );
  if (jobs.length === 0) return;

  if (history.filter(({ brief }) => brief.ciLog !== null).length >= MAX_REPAIRS) {
    const names = jobs.map(({ name }) => name);
    return visit.reply(number, `ci:${number}`, REPLIES.ciStillRed(names, MAX_REPAIRS));
  }
  const logs = await Promise.all(jobs.slice(0, MAX_JOBS).map((job) => logOf(repository, job, visit.parts.secrets)));
  const brief = { ciLog: logs.join('\n\n') };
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
