import type { Download } from '../../core/task/attachment.ts';
import type { Commit } from '../../core/task/change.ts';
import type { Heads, Host, IssueHit } from '../../core/task/host.ts';
import { type Delivering, type Outcome, passed } from '../../core/task/outcome.ts';
import type { Progress } from '../../core/task/task.ts';

const AUTHOR = { name: 'Redgreen', email: 'redgreen@localhost' };

/** Knows of one commit, which is in the mirror already, and of no issue. It publishes nothing. */
export class SilentHost implements Host {
  readonly reportEveryMs = 0;
  readonly #base: string;
  readonly #show: (progress: Progress) => void;

  constructor(base: string, show: (progress: Progress) => void) {
    this.#base = base;
    this.#show = show;
  }

  async fetch(): Promise<Outcome<Heads>> {
    return passed({ base: this.#base, head: null, trusted: this.#base });
  }

  async preflight(): Promise<Outcome<null>> {
    return passed(null);
  }

  async commitAuthor(): Promise<Outcome<{ author: Commit['author']; issue: null }>> {
    return passed({ author: AUTHOR, issue: null });
  }

  async attachment(): Promise<Outcome<Download>> {
    return passed({ unread: { cause: 'offline' } });
  }

  async searchIssues(): Promise<IssueHit[]> {
    return [];
  }

  async openSubtask({ title }: { title: string }): Promise<Outcome<number>> {
    return { status: 'held', wait: { cause: 'blocked', reason: `Other work must come first: ${title}` } };
  }

  async deliver({ task }: Progress): Promise<Outcome<Delivering>> {
    const { commit } = task.state;
    if (!commit) throw new Error('There is no commit to deliver.');
    return passed({ status: 'delivered', delivery: { branch: 'replay', head: commit.sha, pull: null } });
  }

  async report(progress: Progress): Promise<void> {
    this.#show(progress);
  }
}
