import type { Download } from '../../core/task/attachment.ts';
import type { Commit } from '../../core/task/change.ts';
import type { Heads, Host, IssueHit } from '../../core/task/host.ts';
import type { Referenced } from '../../core/task/link.ts';
import { type DeliveryResult, failed, type Outcome, passed } from '../../core/task/outcome.ts';
import type { Progress } from '../../core/task/task.ts';
import type { Mirror } from '../../workspace/mirror.ts';
import type { LocalRepository } from './local-repository.ts';

const MAX_SLUG_WORDS = 6;

/** The `Host` for `redgreen fix`. The only change that a task makes to the local repository is one new branch. */
export class TerminalHost implements Host {
  readonly reportEveryMs = 0;
  readonly #repository: LocalRepository;
  readonly #mirror: Mirror;
  readonly #files: ReadonlyMap<string, Uint8Array>;
  readonly #show: (progress: Progress) => void;

  constructor(
    repository: LocalRepository,
    mirror: Mirror,
    files: ReadonlyMap<string, Uint8Array>,
    show: (progress: Progress) => void,
  ) {
    this.#repository = repository;
    this.#mirror = mirror;
    this.#files = files;
    this.#show = show;
  }

  /**
   * Copies the commit that was checked out when the command began into the mirror. The task then works only in the
   * mirror, so the user may switch branches once the copy is done. A switch before that can fail the task.
   */
  async fetch(): Promise<Outcome<Heads>> {
    const commit = this.#repository.head;
    // That commit is both the base to build on and the source of trusted rule files. There is no pull request head.
    if (await this.#repository.copyTo(this.#mirror)) return passed({ base: commit, trusted: commit, head: null });
    return failed({ type: 'environment', summary: "The repository's HEAD moved while it was being read." });
  }

  async preflight(): Promise<Outcome<null>> {
    const folder = await this.#repository.readOnlyFolder();
    if (!folder) return passed(null);
    return failed({ type: 'environment', summary: `No branch can be added, since you cannot write to ${folder}.` });
  }

  /** Returns the user's git identity. `issue` is the number for the commit's `Refs` line, and a local task has none. */
  async commitAuthor(): Promise<Outcome<{ author: Commit['author']; issue: null }>> {
    return passed({ author: await this.#repository.author(), issue: null });
  }

  /**
   * Looks the address up among the files that `--image` and `--attach` loaded. It never reads the disk or the
   * network, so a path or URL in the issue's text cannot load anything else.
   */
  async attachment(address: string): Promise<Outcome<Download>> {
    const bytes = this.#files.get(address);
    return passed(bytes ? { bytes } : { unread: { cause: 'offline' } });
  }

  async referenced(): Promise<Outcome<Referenced>> {
    return passed({ unread: { cause: 'offline' } });
  }

  /** A local repository has no issues. */
  async searchIssues(): Promise<IssueHit[]> {
    return [];
  }

  /** There is no issue tracker for prerequisite work, so this makes the task wait and describes that work. */
  async openSubtask({ title, body }: { title: string; body: string }): Promise<Outcome<number>> {
    return { status: 'held', wait: { cause: 'blocked', reason: `Other work must come first: ${title}\n\n${body}` } };
  }

  async deliver({ task }: Progress): Promise<Outcome<DeliveryResult>> {
    const { commit, candidate } = task.state;
    if (!commit) throw new Error('There is no commit to deliver.');
    const words = (candidate?.change.title || task.brief.title).toLowerCase().match(/[a-z0-9]{1,20}/g) ?? ['change'];
    const name = task.settings.branch_prefix + words.slice(0, MAX_SLUG_WORDS).join('-');
    const branch = await this.#repository.addBranch(name, commit, this.#mirror);
    return passed({ status: 'delivered', delivery: { branch, head: commit.sha, pull: null } });
  }

  async report(progress: Progress): Promise<void> {
    this.#show(progress);
  }
}
