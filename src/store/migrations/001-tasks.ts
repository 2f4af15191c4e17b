import { type Kysely, sql } from 'kysely';

const STATEMENTS = [
  `create table deliveries (
    id text primary key,
    event text not null,
    payload text,
    received_at timestamptz not null default now()
  )`,
  `create table requests (
    id integer primary key generated always as identity,
    key text not null unique,
    repository_id text not null,
    thread text not null,
    payload text not null,
    handled_at timestamptz
  )`,
  'create index requests_pending on requests (thread, id) where handled_at is null',
  `create table tasks (
    id text primary key,
    position integer not null generated always as identity,
    repository_id text not null,
    account_id text not null,
    thread text not null,
    status text not null,
    origin text not null,
    brief text not null,
    settings text not null,
    state text not null,
    revision integer not null default 1,
    reported_revision integer not null default 0,
    lease text,
    crashes integer not null default 0,
    cancellation text,
    created_at timestamptz not null default now(),
    updated_at timestamptz not null default now()
  )`,
  'create index tasks_thread on tasks (thread, position)',
  'create index tasks_repository on tasks (repository_id, status)',
  `create table events (
    id integer primary key generated always as identity,
    task_id text not null references tasks on delete cascade,
    stage text,
    type text not null,
    data text not null,
    at timestamptz not null default now()
  )`,
  'create index events_task on events (task_id, id)',
  `create table patches (
    task_id text not null references tasks on delete cascade,
    tree text not null,
    against text not null,
    patch bytea not null,
    primary key (task_id, tree)
  )`,
  `create table charges (
    id integer primary key generated always as identity,
    task_id text not null references tasks on delete cascade,
    repository_id text not null,
    account_id text not null,
    round integer not null,
    stage text,
    model text,
    input_tokens integer not null,
    cached_tokens integer not null,
    output_tokens integer not null,
    usd double precision,
    milliseconds integer not null,
    at timestamptz not null default now()
  )`,
  'create index charges_task on charges (task_id)',
  'create index charges_repository on charges (repository_id, at)',
  'create index charges_account on charges (account_id, at)',
  `create table baselines (
    repository_id text not null,
    key text not null,
    run text not null,
    created_at timestamptz not null default now(),
    primary key (repository_id, key)
  )`,
  `create table publications (
    repository_id text not null,
    key text not null,
    remote_id text,
    digest text,
    primary key (repository_id, key)
  )`,
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
