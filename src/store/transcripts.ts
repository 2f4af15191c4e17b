import { type TranscriptEntry, transcriptEntrySchema } from '../core/task/transcript.ts';
import type { Database } from './tables.ts';

const PAGE_ROWS = 500;

export interface NewEntry {
  readonly stage: string;
  readonly at: Date;
  readonly entry: TranscriptEntry;
}

export interface StoredEntry extends NewEntry {
  readonly id: number;
}

/** The prompts, replies and commands of each task's stages. They are stored only for people to read. */
export class Transcripts {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async add(taskId: string, entries: readonly NewEntry[]): Promise<void> {
    const rows = entries.map(({ stage, at, entry }) => ({
      task_id: taskId,
      stage,
      at,
      type: entry.type,
      entry: JSON.stringify(entry),
    }));
    await this.#db.insertInto('transcripts').values(rows).execute();
  }

  /** Oldest first. */
  async of(
    taskId: string,
    { after = 0, limit = PAGE_ROWS }: { after?: number; limit?: number } = {},
  ): Promise<StoredEntry[]> {
    const rows = await this.#db
      .selectFrom('transcripts')
      .select(['id', 'stage', 'at', 'entry'])
      .where('task_id', '=', taskId)
      .where('id', '>', after)
      .orderBy('id')
      .limit(limit)
      .execute();
    return rows.map(({ id, stage, at, entry }) => ({
      id: Number(id),
      stage,
      at,
      entry: transcriptEntrySchema.parse(JSON.parse(entry)),
    }));
  }
}
