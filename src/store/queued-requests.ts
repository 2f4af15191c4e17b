import { sql } from 'kysely';
import { z } from 'zod';
import type { Database } from './tables.ts';
import { inRepositories, type RepositoryIds } from './task-list.ts';

/** The part of a host's request that people are shown. */
const shownSchema = z.object({
  verb: z.string(),
  number: z.number(),
  words: z.string().nullable(),
  brief: z.object({ title: z.string() }),
});

/** A request that no worker has taken yet. */
export interface QueuedRequest extends z.infer<typeof shownSchema> {
  readonly id: number;
  readonly repositoryId: string;
  readonly thread: string;
}

export interface RequestFilter {
  readonly repositoryIds: RepositoryIds;
  readonly thread?: string;
  readonly id?: number;
}

export interface QueuedRequests {
  /** The oldest, up to the limit. */
  readonly requests: readonly QueuedRequest[];
  readonly total: number;
}

type Row = Pick<QueuedRequest, 'id' | 'repositoryId' | 'thread'> & { payload: string; total: number };

/** A readiness check is left out: it makes no task, and stays a request while it runs. */
export async function findQueuedRequests(
  db: Database,
  { repositoryIds, thread, id }: RequestFilter,
  limit: number,
): Promise<QueuedRequests> {
  const { rows } = await sql<Row>`
    select id, repository_id as "repositoryId", thread, payload, count(*) over ()::integer as total from requests
    where handled_at is null and ${inRepositories(repositoryIds)} and strpos(payload, '"verb":"doctor"') = 0
      and ${thread === undefined ? sql`true` : sql`thread = ${thread}`}
      and ${id === undefined ? sql`true` : sql`id = ${id}`}
    order by id limit ${limit}`.execute(db);
  const requests = rows.map(({ payload, total: _, ...keys }) => ({
    ...keys,
    ...shownSchema.parse(JSON.parse(payload)),
  }));
  return { requests, total: rows[0]?.total ?? 0 };
}
