import { type Kysely, sql } from 'kysely';

const STATEMENTS = [
  `create table facts (
    repository_id text not null,
    type text not null,
    name text not null,
    seen_at timestamptz not null,
    primary key (repository_id, type, name)
  )`,
  `create table milestones (
    repository_id text not null,
    number integer not null,
    task_id text not null unique,
    record text not null,
    primary key (repository_id, number)
  )`,
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
