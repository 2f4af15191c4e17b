import { type Kysely, sql } from 'kysely';

const STATEMENTS = [
  `create table lessons (
    position integer primary key generated always as identity,
    repository_id text not null,
    id integer not null,
    account_id text,
    request text,
    is_rule boolean not null,
    strength integer not null,
    terms text[] not null,
    record text not null,
    since timestamptz not null default now(),
    until timestamptz
  )`,
  'create index lessons_id on lessons (repository_id, id)',
  'create unique index lessons_standing on lessons (repository_id, id) where until is null',
  'create index lessons_account on lessons (account_id)',
  `create table occasions (
    repository_id text not null,
    key text not null,
    tries integer not null,
    due_at timestamptz,
    primary key (repository_id, key)
  )`,
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
