import { type Kysely, sql } from 'kysely';

const STATEMENTS = [
  `create table specialists (
    position integer generated always as identity,
    repository_id text not null,
    name text not null,
    status text not null,
    decided_by text not null,
    since timestamptz not null default now(),
    record text not null,
    primary key (repository_id, name)
  )`,
  `create table backtest_cases (
    repository_id text not null,
    name text not null,
    task_id text not null,
    solved_with boolean,
    solved_without boolean,
    is_usable boolean not null,
    primary key (repository_id, name, task_id),
    foreign key (repository_id, name) references specialists on delete cascade
  )`,
  `create table trial_tasks (
    position integer generated always as identity,
    task_id text primary key,
    repository_id text not null,
    name text not null,
    had_candidate boolean not null,
    entered_at timestamptz not null default now(),
    is_merged boolean,
    foreign key (repository_id, name) references specialists on delete cascade
  )`,
  'create index trial_tasks_name on trial_tasks (repository_id, name, position)',
  'create index trajectories_specialist on trajectories (repository_id, specialist, started_at)',
  'create table learning_spend (month timestamptz primary key, usd double precision not null)',
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
