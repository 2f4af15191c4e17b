import { type Kysely, sql } from 'kysely';

const STATEMENTS = [
  `create table recipes (
    repository_id text primary key,
    recipe text not null
  )`,
  `create table failed_setups (
    repository_id text not null,
    key text not null,
    reason text not null,
    at timestamptz not null default now(),
    primary key (repository_id, key)
  )`,
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
