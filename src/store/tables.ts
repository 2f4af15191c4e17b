import type { ColumnType, Generated, Kysely } from 'kysely';

/** Written as ISO text. */
type Instant = ColumnType<Date, string, string>;

/**
 * Documents are JSON in `text` columns, since `jsonb` refuses the NUL characters and lone surrogates that people's
 * text and programs' output can hold. What is queried has a column of its own.
 */
export interface Tables {
  deliveries: {
    id: string;
    event: string;
    /** Null once it is handled. The row then only records that the id was seen. */
    payload: string | null;
    received_at: Generated<Date>;
  };
  requests: {
    id: Generated<number>;
    key: string;
    repository_id: string;
    thread: string;
    payload: string;
    handled_at: Date | null;
  };
  /** `sender` is empty when no person asked. */
  ignored_events: {
    repository_id: string;
    reason: string;
    sender: string;
    number: number;
    repository_name: string | null;
    names: string[];
    at: Instant;
  };
  tasks: {
    id: string;
    position: Generated<number>;
    repository_id: string;
    account_id: string;
    thread: string;
    status: string;
    origin: string;
    brief: string;
    settings: string;
    state: string;
    revision: Generated<number>;
    reported_revision: Generated<number>;
    lease: string | null;
    /** How many times in a row a worker crashed while running the task. */
    crashes: Generated<number>;
    cancellation: string | null;
    /** Set while the task waits for a time. */
    wakes_at: Instant | null;
    created_at: Generated<Date>;
    updated_at: Generated<Date>;
  };
  events: {
    id: Generated<number>;
    task_id: string;
    stage: string | null;
    type: string;
    data: string;
    at: Generated<Date>;
  };
  patches: { task_id: string; tree: string; against: string; patch: Uint8Array };
  charges: {
    id: Generated<number>;
    /** Makes a charge safe to repeat. Null in rows that were written before the column existed. */
    key: string | null;
    task_id: string;
    repository_id: string;
    account_id: string;
    round: number;
    /** Both null for a charge of time. */
    stage: string | null;
    model: string | null;
    input_tokens: number;
    cached_tokens: number;
    output_tokens: number;
    usd: number | null;
    milliseconds: number;
    at: Generated<Date>;
  };
  baselines: { repository_id: string; key: string; run: string; created_at: Generated<Date> };
  recipes: { repository_id: string; recipe: string };
  failed_setups: { repository_id: string; key: string; reason: string; at: Generated<Date> };
  open_checks: { thread: string; sha: string; repository_id: string; account_id: string };
  publications: {
    repository_id: string;
    key: string;
    remote_id: string | null;
    content_hash: string | null;
    reserved_until: Date | null;
  };
  /** The pull requests that Redgreen opened. `head` is null until a webhook has named it. */
  own_pulls: { repository_id: string; pull: number; issue: number; is_open: boolean; head: string | null };
  commits: {
    repository_id: string;
    sha: string;
    pull: number | null;
    pushed_by: string | null;
    signed_sha: string | null;
  };
  trigger_labels: { repository_id: string; issue: number; name: string; added_at: Instant };
  /** The tasks that have reserved one of `max_open_pull_requests`. */
  pull_slots: { task_id: string };
  trajectories: {
    position: Generated<number>;
    task_id: string;
    repository_id: string;
    account_id: string;
    kind: string | null;
    is_follow_up: boolean;
    status: string;
    is_proven: boolean;
    attempts: number;
    model: string | null;
    specialist: string | null;
    usd: number | null;
    tokens: number;
    minutes: number;
    pull: number | null;
    started_at: Instant;
    ended_at: Instant;
    record: string;
  };
  fates: { repository_id: string; pull: number; outcome: string; at: Instant; record: string };
  postings: { repository_id: string; term: string; position: number; weight: number };
  term_counts: { repository_id: string; term: string; count: number };
  facts: { repository_id: string; type: string; name: string; seen_at: Instant };
  milestones: { repository_id: string; number: number; task_id: string; record: string };
  specialists: {
    position: Generated<number>;
    repository_id: string;
    name: string;
    status: string;
    decided_by: string;
    since: Generated<Date>;
    record: string;
  };
  backtest_cases: {
    repository_id: string;
    name: string;
    task_id: string;
    solved_with: boolean | null;
    solved_without: boolean | null;
    is_usable: boolean;
  };
  trial_tasks: {
    position: Generated<number>;
    task_id: string;
    repository_id: string;
    name: string;
    had_candidate: boolean;
    entered_at: Generated<Date>;
    /** Null until the reward is settled. */
    is_merged: boolean | null;
  };
  learning_spend: { month: Instant; usd: number };
  lessons: {
    position: Generated<number>;
    repository_id: string;
    id: number;
    /** Both null unless a comment taught it. */
    account_id: string | null;
    request: string | null;
    is_rule: boolean;
    strength: number;
    terms: string[];
    record: string;
    since: Generated<Date>;
    /** Null for the current version. */
    until: Date | null;
    /** Set on every version of a lesson that a person deleted. */
    is_deleted: Generated<boolean>;
  };
  /** `due_at` is null once it is distilled. */
  occasions: { repository_id: string; key: string; tries: number; due_at: Date | null };
  told_patterns: { repository_id: string; key: string; tasks: number; task_id: string };
  /** `id` is a bigint, which PostgreSQL's driver returns as text. */
  transcripts: {
    id: Generated<number | string>;
    task_id: string;
    stage: string;
    type: string;
    entry: string;
    at: Date;
  };
  controls: { name: string; value: string; at: Generated<Date> };
  purges: { position: Generated<number>; repository_id: string };
  /** `name` is `owner/name`, as GitHub last reported it. */
  repositories: { repository_id: string; account_id: string; name: string };
  readiness: { repository_id: string; record: string; at: Generated<Date> };
  sessions: {
    digest: string;
    login: string | null;
    token_digest: string | null;
    repository_ids: string[];
    checked_at: Generated<Date>;
    expires_at: Date;
  };
  /** What people did, for the audit export. */
  actions: {
    id: Generated<number>;
    key: string | null;
    repository_id: string | null;
    task_id: string | null;
    actor: string | null;
    via: string;
    type: string;
    data: string;
    at: Generated<Date>;
  };
}

export type Database = Kysely<Tables>;
