import { type Kysely, sql } from 'kysely';

const STATEMENTS = [
  `create table transcripts (
    id bigint primary key generated always as identity,
    task_id text not null references tasks on delete cascade,
    stage text not null,
    type text not null,
    entry text not null,
    at timestamptz not null default now()
  )`,
  'create index transcripts_task on transcripts (task_id, id)',
  'create index transcripts_age on transcripts (at)',
  'create index tasks_position on tasks (position)',
  `create table controls (
    name text primary key,
    value text not null,
    at timestamptz not null default now()
  )`,
  `create table purges (
    position integer primary key generated always as identity,
    repository_id text not null
  )`,
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
