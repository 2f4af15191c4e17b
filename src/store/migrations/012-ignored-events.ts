import { type Kysely, sql } from 'kysely';

const STATEMENTS = [
  `create table ignored_events (
    repository_id text not null,
    reason text not null,
    sender text not null,
    number integer not null,
    repository_name text,
    names text[] not null,
    at timestamptz not null,
    primary key (reason, repository_id, sender, number)
  )`,

  'alter table lessons add column is_deleted boolean not null default false',
  // Until now only the audit trail told a lesson that a person deleted from one that had gone out of date.
  `update lessons set is_deleted = true where (repository_id, id::text) in (
    select repository_id, substring(data from '"lesson":([0-9]+)') from actions where type = 'delete-lesson')`,
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
