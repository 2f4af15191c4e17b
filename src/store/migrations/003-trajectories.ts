import { type Kysely, sql } from 'kysely';

const STATEMENTS = [
  `create table trajectories (
    position integer primary key generated always as identity,
    task_id text not null unique,
    repository_id text not null,
    account_id text not null,
    kind text,
    is_follow_up boolean not null,
    status text not null,
    is_proven boolean not null,
    attempts integer not null,
    model text,
    specialist text,
    usd double precision,
    tokens double precision not null,
    minutes double precision not null,
    pull integer,
    started_at timestamptz not null,
    ended_at timestamptz not null,
    record text not null
  )`,
  'create index trajectories_ended on trajectories (repository_id, ended_at)',
  'create index trajectories_pull on trajectories (repository_id, pull)',
  'create index trajectories_account on trajectories (account_id)',
  `create table fates (
    repository_id text not null,
    pull integer not null,
    outcome text not null,
    at timestamptz not null,
    record text not null,
    primary key (repository_id, pull)
  )`,
  `create table postings (
    repository_id text not null,
    term text not null,
    position integer not null,
    weight real not null,
    primary key (repository_id, term, position) include (weight)
  )`,
  `create table term_counts (
    repository_id text not null,
    term text not null,
    count integer not null,
    primary key (repository_id, term)
  )`,
  `create table told_patterns (
    repository_id text not null,
    key text not null,
    tasks integer not null,
    task_id text not null,
    primary key (repository_id, key)
  )`,
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
