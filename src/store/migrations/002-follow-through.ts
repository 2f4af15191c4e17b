import { type Kysely, sql } from 'kysely';

const STATEMENTS = [
  'alter table tasks add column wakes_at timestamptz',
  'create index deliveries_received on deliveries (received_at)',
  `create table open_checks (
    thread text not null,
    sha text not null,
    repository_id text not null,
    account_id text not null,
    primary key (thread, sha)
  )`,
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
