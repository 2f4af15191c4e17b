import type { AuditEntry } from '../web/ports/dashboard.ts';

/** An entry as it is stored. */
export interface Action extends Omit<AuditEntry, 'actor'> {
  /** Null when nobody asked, as for the repair of a failed CI run. */
  readonly actor: AuditEntry['actor'] | null;
  readonly via: 'github' | 'dashboard' | 'api';
  /** A second action with the same key is not stored. */
  readonly key?: string;
}

/** One row of any of the tables that the audit export draws on. */
export interface AuditRecord {
  /** The order of their names is the order within one instant. */
  readonly source: 'action' | 'begin' | 'charge' | 'event' | 'finish';
  /** Unique within its source. */
  readonly id: number;
  /** ISO 8601 in UTC, to the microsecond. */
  readonly at: string;
  readonly repositoryId: string | null;
  readonly repository: string | null;
  readonly taskId: string | null;
  readonly actor: string | null;
  readonly type: string;
  readonly data: unknown;
}

export interface AuditScope {
  /** Null for all, along with what belongs to no repository. */
  readonly repositoryIds: readonly string[] | null;
  readonly from: Date | null;
  /** Not included. */
  readonly to: Date | null;
}
