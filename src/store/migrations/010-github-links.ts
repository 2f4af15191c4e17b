import { type Kysely, sql } from 'kysely';

/** `publications` held several kinds of record, told apart by the key's prefix. Each kind gets typed columns. */
const STATEMENTS = [
  `create table own_pulls (
    repository_id text not null,
    pull integer not null,
    issue integer not null,
    is_open boolean not null,
    primary key (repository_id, pull)
  )`,
  `insert into own_pulls
    select repository_id, split_part(key, ':', 2)::integer, remote_id::integer, digest = 'open'
    from publications where key like 'pull:%'`,

  `create table commits (
    repository_id text not null,
    sha text not null,
    pull integer,
    pushed_by text,
    signed_sha text,
    primary key (repository_id, sha)
  )`,
  `insert into commits
    select repository_id, split_part(key, ':', 2),
      max(remote_id) filter (where key like 'head:%')::integer,
      max(digest) filter (where key like 'pushed:%'),
      max(remote_id) filter (where key like 'signed:%')
    from publications where key ~ '^(head|pushed|signed):' group by 1, 2`,

  `create table trigger_labels (
    repository_id text not null,
    issue integer not null,
    name text not null,
    added_at timestamptz not null,
    primary key (repository_id, issue)
  )`,
  `insert into trigger_labels
    select repository_id, split_part(key, ':', 2)::integer, remote_id, digest::timestamptz
    from publications where key like 'labelled:%' and remote_id is not null`,

  'create table pull_slots (task_id text primary key references tasks on delete cascade)',
  `insert into pull_slots
    select id from tasks join publications using (repository_id) where key = 'place:' || id`,

  `insert into controls (name, value)
    select 'deliveries-checked-until', digest from publications where key = 'deliveries-seen-until'`,

  `delete from publications where key ~ '^(pull|head|pushed|signed|labelled|place):' or key = 'deliveries-seen-until'`,
  'alter table publications rename column digest to content_hash',
  'alter table publications add column reserved_until timestamptz',
  `update publications set reserved_until = content_hash::timestamptz, content_hash = null
    where remote_id is null and content_hash is not null`,
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
