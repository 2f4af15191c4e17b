import { randomUUID } from 'node:crypto';
import { type Expression, type SqlBool, sql } from 'kysely';
import type { Usage } from '../agent/model/types.ts';
import type { Bill, Spend, Task } from '../core/task/task.ts';
import type { Database } from './tables.ts';

export interface Used {
  /** This counts only the calls whose price is known. */
  readonly usd: number;
  /** A token that was read from the prompt cache counts as a tenth, which is about what it costs. */
  readonly tokens: number;
  readonly minutes: number;
}

const TOKENS = sql<number>`coalesce(sum(input_tokens + output_tokens), 0)::float8`;
const WEIGHTED_TOKENS = sql<number>`coalesce(sum(input_tokens - cached_tokens + cached_tokens / 10 + output_tokens), 0)::float8`;
const MINUTES = sql<number>`(coalesce(sum(milliseconds), 0) / 60000.0)::float8`;
const NO_USAGE: Usage = { inputTokens: 0, cachedTokens: 0, outputTokens: 0, usd: null };

/**
 * What tasks have spent. Each call is written as it returns, outside any checkpoint, so a crash loses none. A charge
 * that is repeated with the same key, a UUID, counts once.
 */
export class Ledger {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  chargeCall(task: Task, stage: string, model: string, usage: Usage, key: string = randomUUID()): Promise<void> {
    return this.#charge(task, { key, stage, model, milliseconds: 0 }, usage);
  }

  chargeTime(task: Task, milliseconds: number, key: string = randomUUID()): Promise<void> {
    return this.#charge(task, { key, stage: null, model: null, milliseconds: Math.round(milliseconds) }, NO_USAGE);
  }

  /** Returns the usage since the task was last resumed, in its repository's month and in its account's day, in UTC. */
  async used(task: Task): Promise<Record<'task' | 'repository' | 'installation', Used>> {
    return {
      task: await this.#sum(sql`task_id = ${task.id} and round = ${task.state.round}`),
      repository: await this.#sum(
        sql`repository_id = ${task.repositoryId} and at >= date_trunc('month', now(), 'UTC')`,
      ),
      installation: await this.#sum(sql`account_id = ${task.accountId} and at >= date_trunc('day', now(), 'UTC')`),
    };
  }

  async bill(taskId: string): Promise<Bill> {
    const rows = await this.#db
      .selectFrom('charges')
      .select(['stage', 'model', TOKENS.as('tokens'), MINUTES.as('minutes')])
      .select(sql<number>`sum(cached_tokens)::float8`.as('cachedTokens'))
      .select(sql<number>`count(*)::integer`.as('calls'))
      .select(sql<number | null>`case when count(usd) = count(*) then sum(usd) end`.as('usd'))
      .where('task_id', '=', taskId)
      .groupBy(['stage', 'model'])
      .orderBy(sql`min(id)`)
      .execute();
    const lines = rows.flatMap(({ stage, model, minutes: _, ...spend }) =>
      stage && model ? [{ stage, model, ...spend }] : [],
    );
    const minutes = rows.reduce((sum, row) => sum + row.minutes, 0);
    return { ...lines.reduce(add, { usd: 0, tokens: 0, cachedTokens: 0, calls: 0 }), minutes, lines };
  }

  #sum(where: Expression<SqlBool>): Promise<Used> {
    const columns = [
      sql<number>`coalesce(sum(usd), 0)::float8`.as('usd'),
      WEIGHTED_TOKENS.as('tokens'),
      MINUTES.as('minutes'),
    ] as const;
    return this.#db.selectFrom('charges').select(columns).where(where).executeTakeFirstOrThrow();
  }

  async #charge(
    task: Task,
    what: { key: string; stage: string | null; model: string | null; milliseconds: number },
    usage: Usage,
  ): Promise<void> {
    await this.#db
      .insertInto('charges')
      .values({
        ...what,
        task_id: task.id,
        repository_id: task.repositoryId,
        account_id: task.accountId,
        round: task.state.round,
        input_tokens: usage.inputTokens,
        cached_tokens: usage.cachedTokens,
        output_tokens: usage.outputTokens,
        usd: usage.usd,
      })
      .onConflict((conflict) => conflict.column('key').doNothing())
      .execute();
  }
}

function add(a: Spend, b: Spend): Spend {
  return {
    usd: a.usd === null || b.usd === null ? null : a.usd + b.usd,
    tokens: a.tokens + b.tokens,
    cachedTokens: a.cachedTokens + b.cachedTokens,
    calls: a.calls + b.calls,
  };
}
