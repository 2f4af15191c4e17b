import { sql } from 'kysely';
import { transcriptEntrySchema } from '../core/task/transcript.ts';
import type { Database } from './tables.ts';
import type { StoredEntry } from './transcripts.ts';

export interface PastEvent {
  readonly id: number;
  readonly at: Date;
  readonly data: unknown;
}

/** Where in the transcript one run of a stage begins. */
export interface StageStart {
  readonly id: number;
  readonly stage: string;
  readonly at: Date;
}

export interface PastCall {
  readonly stage: string;
  readonly at: Date;
  readonly usd: number | null;
  readonly tokens: number;
}

/** The data for a task's timeline. It includes none of the transcript's text, so it stays small. */
export interface TaskOutline {
  readonly events: readonly PastEvent[];
  readonly beginnings: readonly StageStart[];
  readonly calls: readonly PastCall[];
}

export interface EntrySize {
  readonly id: number;
  readonly bytes: number;
}

/** What one task did, for people to read. Every list is oldest first. */
export class TaskHistory {
  readonly #db: Database;
  readonly #taskId: string;

  constructor(db: Database, taskId: string) {
    this.#db = db;
    this.#taskId = taskId;
  }

  /** Null when there is no such task. */
  async repositoryId(): Promise<string | null> {
    const query = this.#db.selectFrom('tasks').select('repository_id').where('id', '=', this.#taskId);
    return (await query.executeTakeFirst())?.repository_id ?? null;
  }

  async outline(): Promise<TaskOutline> {
    const events = await sql<{ id: number; at: Date; data: string }>`
      select id, at, data from events where task_id = ${this.#taskId} order by id`.execute(this.#db);
    const beginnings = await sql<StageStart>`select id::float8, stage, at from transcripts
      where task_id = ${this.#taskId} and type = 'began' order by transcripts.id`.execute(this.#db);
    const calls = await sql<PastCall>`select stage, at, usd, input_tokens + output_tokens as tokens from charges
      where task_id = ${this.#taskId} and stage is not null order by id`.execute(this.#db);
    return {
      events: events.rows.map((row) => ({ ...row, data: JSON.parse(row.data) })),
      beginnings: beginnings.rows,
      calls: calls.rows,
    };
  }

  /** Returns the size of each transcript entry from one run of a stage. */
  async sizes({ id, stage }: StageStart): Promise<EntrySize[]> {
    const later = sql`transcripts where task_id = ${this.#taskId} and stage = ${stage} and id > ${id}`;
    const { rows } = await sql<EntrySize>`select id::float8, octet_length(entry) as bytes from ${later}
      and id < coalesce((select min(id) from ${later} and type = 'began'), ${Number.MAX_SAFE_INTEGER}::bigint)
      order by transcripts.id`.execute(this.#db);
    return rows;
  }

  async entries(ids: readonly number[]): Promise<StoredEntry[]> {
    const { rows } = await sql<StageStart & { entry: string }>`select id::float8, stage, at, entry from transcripts
      where task_id = ${this.#taskId} and id = any(${ids}::bigint[]) order by transcripts.id`.execute(this.#db);
    return rows.map((row) => ({ ...row, entry: transcriptEntrySchema.parse(JSON.parse(row.entry)) }));
  }

  /** Returns null once the transcript has expired. */
  async patchOf(tree: string): Promise<string | null> {
    const { rows } = await sql<{ entry: string }>`select entry from transcripts
      where task_id = ${this.#taskId} and type = 'diff' and strpos(entry, ${`"tree":"${tree}"`}) > 0
      order by id desc limit 1`.execute(this.#db);
    const entry = rows[0] && transcriptEntrySchema.parse(JSON.parse(rows[0].entry));
    return entry?.type === 'diff' ? entry.patch : null;
  }
}
