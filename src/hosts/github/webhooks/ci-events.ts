import { z } from 'zod';
import { failedJobs } from '../ci/actions.ts';
import { failedChecks } from '../ci/checks.ts';
import { requestRepair } from '../ci/repair.ts';
import type { EventContext } from '../context.ts';
import { parsePayload } from './payloads.ts';

// Only failures get here: `receive.ts` drops every other result of CI.
const runSchema = z.object({
  id: z.number(),
  head_sha: z.string(),
  pull_requests: z
    .array(z.object({ number: z.number(), base: z.object({ repo: z.object({ id: z.number() }) }) }).nullable())
    .nullish(),
});
const workflowEventSchema = z.object({ workflow_run: runSchema.extend({ workflow_id: z.number() }) });
const checkEventSchema = z.object({
  check_run: runSchema.extend({ name: z.string(), app: z.object({ id: z.number() }) }),
});
const statusEventSchema = z.object({
  id: z.number(),
  sha: z.string(),
  context: z.string(),
  branches: z.array(z.object({ name: z.string(), commit: z.object({ sha: z.string().nullable() }) })),
});

export async function onWorkflowRun(context: EventContext, payload: unknown): Promise<void> {
  const { workflow_run: run } = parsePayload(workflowEventSchema, payload);
  const head = run.head_sha;
  await requestRepair(context, {
    head,
    findPull: async () => pullOf(context, run),
    newFailures: async (base) => [
      ...(await failedJobs(context, run, base)),
      ...(await failedChecks(context, { head, base })),
    ],
  });
}

export async function onCheckRun(context: EventContext, payload: unknown): Promise<void> {
  const { check_run: run } = parsePayload(checkEventSchema, payload);
  const { head_sha: head, app, name, id } = run;
  if (app.id === context.deps.app.id) return;
  await requestRepair(context, {
    head,
    findPull: async () => pullOf(context, run),
    newFailures: (base) => failedChecks(context, { head, base }, { source: app.id, name, id }),
  });
}

export async function onStatus(context: EventContext, payload: unknown): Promise<void> {
  const { sha: head, context: name, id, branches } = parsePayload(statusEventSchema, payload);
  const branch = branches.find(({ commit }) => commit.sha === head)?.name;
  await requestRepair(context, {
    head,
    findPull: async () => (branch ? pullFrom(context, branch) : undefined),
    newFailures: (base) => failedChecks(context, { head, base }, { source: 'status', name, id }),
  });
}

/** GitHub also lists pull requests that take this branch into other repositories. */
function pullOf({ address }: EventContext, run: z.infer<typeof runSchema>): number | undefined {
  return run.pull_requests?.find((pull) => pull?.base.repo.id === address.repositoryId)?.number;
}

async function pullFrom(context: EventContext, branch: string): Promise<number | undefined> {
  const { api, ref } = await context.repository();
  return (await api.pulls.list({ ...ref, head: `${ref.owner}:${branch}`, state: 'open', per_page: 1 })).data[0]?.number;
}
