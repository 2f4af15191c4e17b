import { type Kysely, sql } from 'kysely';

const STATEMENTS = [
  `create table repositories (
    repository_id text primary key,
    account_id text not null,
    name text not null
  )`,
  `create table readiness (
    repository_id text primary key,
    record text not null,
    at timestamptz not null default now()
  )`,
  `create table sessions (
    digest text primary key,
    login text,
    token_digest text,
    repository_ids text[] not null,
    checked_at timestamptz not null default now(),
    expires_at timestamptz not null
  )`,
  `create table actions (
    id integer primary key generated always as identity,
    key text unique,
    repository_id text,
    task_id text,
    actor text,
    via text not null,
    type text not null,
    data text not null,
    at timestamptz not null default now()
  )`,
  'create index actions_at on actions (at)',
  'create index events_at on events (at)',
  'create index charges_at on charges (at)',
  'create index tasks_created_at on tasks (created_at)',
  'create index trajectories_ended_at on trajectories (ended_at)',
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
