import { sql } from 'kysely';
import { z } from 'zod';
import type { Database } from './tables.ts';

const diagnosisSchema = z.object({
  subject: z.string(),
  /** A `problem` keeps tasks from succeeding. A `warning` only weakens them. */
  status: z.enum(['ok', 'warning', 'problem']),
  finding: z.string(),
  cure: z.string().optional(),
  /** What a command printed, or a list of names. */
  detail: z.string().optional(),
  /** Lines of `agent.yml` that fix the problem, or are a starting point for the fix. */
  settings: z.array(z.string()).readonly().optional(),
});
/** One line of what `doctor` found. */
export type Diagnosis = z.infer<typeof diagnosisSchema>;

const testProbeSchema = z.object({
  toolchain: z.string(),
  testCommand: z.string().nullable(),
  installSeconds: z.number().nullable(),
  testSeconds: z.number().nullable(),
  /** This is also null when the tests reported only an exit code. */
  tests: z.object({ passed: z.number(), failed: z.number(), skipped: z.number() }).nullable(),
});
/** What installing and testing a repository showed. Each part is null when it was not reached. */
export type TestProbe = z.infer<typeof testProbeSchema>;

const obstacleSchema = z.enum(['suspended', 'no-access', 'archived', 'settings']);
/** Something that keeps every task from starting, and is known without running anything. */
export type Obstacle = z.infer<typeof obstacleSchema>;

const readinessSchema = z.object({
  /** Set when the record describes an obstacle, and is not the result of `doctor`. */
  obstacle: obstacleSchema.optional(),
  diagnoses: z.array(diagnosisSchema).readonly(),
  trial: testProbeSchema.nullable(),
});
export type Readiness = z.infer<typeof readinessSchema>;

export function isReady({ diagnoses }: Readiness): boolean {
  return diagnoses.every(({ status }) => status !== 'problem');
}

/** What the latest `doctor` found in each repository, or the obstacle that has been seen since. */
export class ReadinessReports {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Stores nothing for a repository that was purged while the check ran. */
  async save(repositoryId: string, readiness: Readiness): Promise<void> {
    await sql`insert into readiness (repository_id, record)
      select repository_id, ${JSON.stringify(readiness)} from repositories where repository_id = ${repositoryId}
      on conflict (repository_id) do update set record = excluded.record, at = now()`.execute(this.#db);
  }

  /** Deletes the records that describe one of these obstacles, which leaves their repositories unchecked. */
  async clear(
    repositoryIds: readonly string[],
    obstacles: readonly Obstacle[] = obstacleSchema.options,
  ): Promise<void> {
    const isListed = sql<boolean>`repository_id = any(${repositoryIds}::text[])`;
    const rows = await this.#db.selectFrom('readiness').select('record').where(isListed).execute();
    const cleared = rows
      .map(({ record }) => record)
      .filter((record) => obstacles.some((each) => each === parse(record).obstacle));
    if (cleared.length === 0) return;
    await this.#db
      .deleteFrom('readiness')
      .where(isListed)
      .where('record', 'in', [...new Set(cleared)])
      .execute();
  }

  async latest(repositoryId: string): Promise<{ readiness: Readiness; at: Date } | null> {
    const query = this.#db.selectFrom('readiness').select(['record', 'at']).where('repository_id', '=', repositoryId);
    const row = await query.executeTakeFirst();
    return row ? { readiness: parse(row.record), at: row.at } : null;
  }
}

function parse(record: string): Readiness {
  return readinessSchema.parse(JSON.parse(record));
}
