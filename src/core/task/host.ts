import type { Download } from './attachment.ts';
import type { Commit, Pins } from './change.ts';
import type { Referenced } from './link.ts';
import type { DeliveryResult, Outcome } from './outcome.ts';
import type { Reference } from './reference.ts';
import type { Progress } from './task.ts';

/** The current tips of the task's branches. All of them are in the repository's mirror. */
export interface Heads {
  /** The tip of the branch that the work is meant for. */
  readonly base: string;
  /** The tip of the pull request that the task builds on, if it builds on one. */
  readonly head: string | null;
  /** The tip of the default branch, whose rule files are the trusted ones. */
  readonly trusted: string;
}

export interface IssueHit {
  readonly number: number;
  readonly title: string;
  readonly state: string;
  readonly excerpt: string;
  /** Someone without write access wrote or edited it. */
  readonly fromOutsider: boolean;
}

/** The runner's interface to where a task came from: GitHub or a terminal. */
export interface Host {
  /** Brings the mirror up to date. */
  fetch(): Promise<Outcome<Heads>>;
  /** Checks for anything that would block delivery. It runs before any money is spent, and again before the push. */
  preflight(): Promise<Outcome<null>>;
  /** Returns what a commit needs from the host: its author, and any issue number for its `Refs` line. */
  commitAuthor(): Promise<Outcome<{ readonly author: Commit['author']; readonly issue: number | null }>>;
  /** Downloads an attachment without validating it. The address is untrusted: the host decides what it may fetch. */
  attachment(address: string, signal: AbortSignal): Promise<Outcome<Download>>;
  /** Reads an issue, a commit or a permalink, if it is the repository's own. `pins` show which commits are merged. */
  referenced(reference: Reference, pins: Pins): Promise<Outcome<Referenced>>;
  searchIssues(query: string): Promise<IssueHit[]>;
  /** Opens an issue for work that this task needs done first, once for each key, and returns its number. */
  openSubtask(subtask: {
    readonly key: string;
    readonly title: string;
    readonly body: string;
  }): Promise<Outcome<number>>;
  /** Publishes the task's commit. It is idempotent. */
  deliver(progress: Progress): Promise<Outcome<DeliveryResult>>;
  /** While a task runs, it is reported no more often than this. */
  readonly reportEveryMs: number;
  /** Shows the task's progress. It is idempotent. */
  report(progress: Progress): Promise<void>;
}
