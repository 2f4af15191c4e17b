import { sql } from 'kysely';
import { oneLine } from '../lib/format.ts';
import { shorten } from '../lib/text.ts';
import type { Database } from './tables.ts';

/** Why an event started nothing. `web/dashboard/ignored-reasons.ts` explains each one. */
export const IGNORE_REASONS = [
  'not-writer',
  'not-listed',
  'low-role',
  'bot',
  'wrong-label',
  'closed',
  'edited',
  'not-update',
  'disabled',
  'invalid-settings',
  'owner',
  'paused',
  'repeat',
  'stopped',
  'too-many',
  'outdated',
  'late-answer',
  'waiting',
  'repaired',
  'red-on-base',
  'refused',
] as const;
export type IgnoreReason = (typeof IGNORE_REASONS)[number];

/**
 * Each reason has limits of its own, so a flood from outsiders can push out only entries of the kinds that outsiders
 * cause, and one sender can push out no more than a fifth of those.
 */
export const KEPT_EVENTS = { days: 14, perRepository: 50, perSender: 10 } as const;

const MAX_NAMES = 5;
const MAX_NAME_LENGTH = 200;

export interface Ignored {
  readonly reason: IgnoreReason;
  /** What the explanation names, such as a label or a file. Never the text of a comment. */
  readonly names?: readonly string[];
}

export interface IgnoredEvent extends Ignored {
  readonly repositoryId: string;
  /** As `owner/name`, if the webhook gave it. */
  readonly repositoryName?: string | null;
  /** The issue or pull request. */
  readonly number: number;
  /** Null when no person asked. */
  readonly sender: string | null;
  readonly at: Date;
}

export interface IgnoredFilter {
  /** Null selects all. */
  readonly repositoryIds: readonly string[] | null;
  readonly reason?: IgnoreReason | undefined;
  readonly number?: number | undefined;
}

/** The recent events that started nothing. One entry stands for all with the same issue, sender and reason. */
export class IgnoredEvents {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Adding the same event again changes nothing. A late event for a purged repository is not stored. */
  async add({ repositoryId, repositoryName, reason, sender, number, names = [], at }: IgnoredEvent): Promise<void> {
    const kept = names.slice(0, MAX_NAMES).map((name) => shorten(oneLine(name), MAX_NAME_LENGTH));
    await sql`insert into ignored_events (repository_id, reason, sender, number, repository_name, names, at)
      select ${repositoryId}, ${reason}, ${sender ?? ''}, ${number}, ${repositoryName ?? null}, ${kept}::text[],
        ${at.toISOString()}
      where ${repositoryId} in (select repository_id from repositories)
        or ${repositoryId} not in (select repository_id from purges)
      on conflict (reason, repository_id, sender, number) do update set names = excluded.names, at = excluded.at
      where excluded.at > ignored_events.at`.execute(this.#db);

    // Anyone can install a public App on any number of repositories, so those of other owners share one limit.
    const group = sql`reason = ${reason} and ${reason === 'owner' ? sql`true` : sql`repository_id = ${repositoryId}`}`;
    for (const [where, limit] of [
      [sql`${group} and sender = ${sender ?? ''}`, KEPT_EVENTS.perSender],
      [group, KEPT_EVENTS.perRepository],
    ] as const) {
      await sql`delete from ignored_events where ${where} and (repository_id, sender, number) in (
        select repository_id, sender, number from ignored_events where ${where}
        order by at desc, number desc offset ${limit})`.execute(this.#db);
    }
  }

  /** Returns the newest first, without those whose reason only a later release knows. */
  async find(
    { repositoryIds, reason, number }: IgnoredFilter,
    range: { readonly offset: number; readonly limit: number },
  ): Promise<Required<IgnoredEvent>[]> {
    const { rows } = await sql<Required<IgnoredEvent>>`
      select repository_id as "repositoryId", coalesce(name, repository_name) as "repositoryName", reason,
        nullif(sender, '') as sender, number, names, at
      from ignored_events left join repositories using (repository_id)
      where reason = any(${reason ? [reason] : IGNORE_REASONS}::text[])
        and ${repositoryIds ? sql`repository_id = any(${repositoryIds}::text[])` : sql`true`}
        and ${number ? sql`number = ${number}` : sql`true`}
      order by at desc, repository_id, number desc, reason, sender
      offset ${range.offset} limit ${range.limit}`.execute(this.#db);
    return rows;
  }
}
