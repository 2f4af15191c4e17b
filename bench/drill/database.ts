import pg from 'pg';
import { stateSchema } from '../../src/core/task/state.ts';
import type { Save, TaskRecord } from './records.ts';

/** Reads the product's database. Each query has its own connection, since the drill restarts the server. */
export class Database {
  readonly #url: string;

  constructor(url: string) {
    this.#url = url;
  }

  /** `jobs` includes those that wait for a later time. */
  async load(): Promise<{ active: number; jobs: number }> {
    const [load] = await this.#rows<{ active: number; jobs: number }>(`select
      (select count(*)::integer from tasks where status in ('queued', 'running')) as active,
      (select count(*)::integer from pgboss.job where state < 'completed') as jobs`);
    return load ?? { active: 0, jobs: 0 };
  }

  async tasks(issueOf: (thread: string) => string): Promise<TaskRecord[]> {
    const rows = await this.#rows<Record<'id' | 'thread' | 'state', string>>('select id, thread, state from tasks');
    return rows.map(({ id, thread, state }) => {
      const { kind, status, stop } = stateSchema.parse(JSON.parse(state));
      return { id, issue: issueOf(thread), kind, status, stop };
    });
  }

  /** Oldest first. */
  saves(): Promise<Save[]> {
    return this.#rows<Save>(`select task_id as task, stage, data::json -> 'outcome' ->> 'status' as status, at
      from events where type = 'outcome' order by id`);
  }

  async #rows<Row extends object>(query: string): Promise<Row[]> {
    const client = new pg.Client({ connectionString: this.#url }).on('error', () => {});
    await client.connect();
    try {
      return (await client.query<Row>(query)).rows;
    } finally {
      await client.end();
    }
  }
}
