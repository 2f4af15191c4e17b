import type { Download } from './attachment.ts';
import type { Commit } from './change.ts';
import type { DeliveryResult, Outcome } from './outcome.ts';
import type { Progress } from './task.ts';

/** Where the task's branches stand now. Both commits are in the repository's mirror. */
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

/** The runner's only door to where one task came from. */
export interface Host {
  /** Brings the mirror up to date. */
  fetch(): Promise<Outcome<Heads>>;
  /** Finds what would make the work vain, before anything is spent on it and again before it is pushed. */
  preflight(): Promise<Outcome<null>>;
  /** Who commits, and the issue that a commit refers to. */
  commitAuthor(): Promise<Outcome<{ readonly author: Commit['author']; readonly issue: number | null }>>;
  /** The bytes of one of the task's attachments, unchecked. The address is anyone's text: the host decides what it may fetch. */
  attachment(address: string, signal: AbortSignal): Promise<Outcome<Download>>;
  searchIssues(query: string): Promise<IssueHit[]>;
  /** Opens a linked issue, once for each key, and gives its number. */
  openSubtask(subtask: {
    readonly key: string;
    readonly title: string;
    readonly body: string;
  }): Promise<Outcome<number>>;
  /** Publishes the task's commit. Repeating it is harmless. */
  deliver(progress: Progress): Promise<Outcome<DeliveryResult>>;
  /** While a task runs, it is reported no more often than this. */
  readonly reportEveryMs: number;
  /** Shows where the task stands. Repeating it is harmless. */
  report(progress: Progress): Promise<void>;
}
