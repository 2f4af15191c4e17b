import { z } from 'zod';
import { learnLater } from '../learning.ts';
import { parsePayload } from './payloads.ts';
import type { EventContext } from './visit.ts';

const closedSchema = z.object({
  pull_request: z.object({
    number: z.number(),
    head: z.object({ sha: z.string() }),
    merged: z.boolean().nullish(),
    updated_at: z.string(),
  }),
});

/** Records what became of one of Redgreen's own pull requests. */
export async function recordFate(visit: EventContext, payload: unknown): Promise<void> {
  const { number, head, merged, updated_at: updatedAt } = parsePayload(closedSchema, payload).pull_request;
  if (!merged && (await isReopened(visit, number))) return;
  const edits = merged ? await peoplesCommits(visit, number) : [];
  await visit.parts.store.trajectories.setFate(visit.repositoryKey, number, {
    outcome: merged ? (edits.length > 0 ? 'edited' : 'merged') : 'closed',
    head: head.sha,
    edits,
    // A merge queue merges in its own name, and only what a writer let in.
    byWriter: Boolean(merged) || (await visit.isWriter(visit.sender)),
    at: new Date(updatedAt).toISOString(),
  });
  await learnLater(visit.parts, visit.repositoryKey);
}

/** The webhook of a closing can come after that of the reopening. */
async function isReopened(visit: EventContext, number: number): Promise<boolean> {
  const { api, ref } = await visit.repository();
  return (await api.pulls.get({ ...ref, pull_number: number })).data.state === 'open';
}

/** By author, since a rebase gives Redgreen's own commits other hashes. Merging the base in is no edit. */
async function peoplesCommits(visit: EventContext, number: number): Promise<string[]> {
  const repository = await visit.repository();
  const { api, ref } = repository;
  const { email } = await visit.parts.app.identity(repository);
  const commits = await api.paginate(api.pulls.listCommits, { ...ref, pull_number: number, per_page: 100 });
  return commits
    .filter(({ parents, commit }) => parents.length === 1 && commit.author?.email !== email)
    .map(({ sha }) => sha);
}
