/** What the drill collects at its end, for the audit to check. */
export interface Records {
  readonly issues: readonly IssueRecord[];
  readonly checks: readonly CheckRecord[];
  readonly tasks: readonly TaskRecord[];
  readonly saves: readonly Save[];
  readonly modelCalls: readonly ModelCall[];
  /** Each has its id and command line. */
  readonly processes: readonly string[];
  readonly checkouts: readonly string[];
}

/** An issue as GitHub shows it, with all that Redgreen made for it. */
export interface IssueRecord {
  /** Such as `repository-3#7`. */
  readonly name: string;
  readonly branches: readonly string[];
  readonly pulls: readonly PullRecord[];
  /** On the issue and on its pull requests. */
  readonly comments: readonly string[];
}

export interface PullRecord {
  readonly number: number;
  /** Redgreen's commit, and then any that a person pushed. */
  readonly heads: readonly string[];
}

export interface CheckRecord {
  readonly repository: string;
  readonly sha: string;
  readonly name: string;
  /** Null while it is open. */
  readonly conclusion: string | null;
}

export interface TaskRecord {
  readonly id: string;
  /** The name of its issue. */
  readonly issue: string;
  readonly kind: string | null;
  readonly status: string;
  /** Why it stopped, if it did. */
  readonly stop: unknown;
}

/** A stage's outcome, as the database holds it. */
export interface Save {
  readonly task: string;
  readonly stage: string;
  readonly status: string;
  readonly at: Date;
}

export interface ModelCall {
  readonly task: string;
  readonly stage: string;
  readonly at: Date;
}
