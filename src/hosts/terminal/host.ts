import type { Download } from '../../core/task/attachment.ts';
import type { Commit } from '../../core/task/change.ts';
import type { Heads, Host, IssueHit } from '../../core/task/host.ts';
import { type DeliveryResult, failed, type Outcome, passed } from '../../core/task/outcome.ts';
import type { Progress } from '../../core/task/task.ts';
import type { Mirror } from '../../workspace/mirror.ts';
import type { LocalRepository } from './local-repository.ts';

const MAX_SLUG_WORDS = 6;

/** A repository on this machine. The only change that a task makes to it is one new branch. */
export class TerminalHost implements Host {
  readonly reportEveryMs = 0;
  readonly #repository: LocalRepository;
  readonly #mirror: Mirror;
  readonly #images: ReadonlyMap<string, Uint8Array>;
  readonly #show: (progress: Progress) => void;

  constructor(
    repository: LocalRepository,
    mirror: Mirror,
    images: ReadonlyMap<string, Uint8Array>,
    show: (progress: Progress) => void,
  ) {
    this.#repository = repository;
    this.#mirror = mirror;
    this.#images = images;
    this.#show = show;
  }

  /** Uses the head from when the command began, so that the user may switch branches meanwhile. */
  async fetch(): Promise<Outcome<Heads>> {
    const { head } = this.#repository;
    if (await this.#repository.copyTo(this.#mirror)) return passed({ base: head, head: null, trusted: head });
    return failed({ type: 'environment', summary: "The repository's HEAD moved while it was being read." });
  }

  async preflight(): Promise<Outcome<null>> {
    const folder = await this.#repository.readOnlyFolder();
    if (!folder) return passed(null);
    return failed({ type: 'environment', summary: `No branch can be added, since you cannot write to ${folder}.` });
  }

  async commitAuthor(): Promise<Outcome<{ author: Commit['author']; issue: null }>> {
    return passed({ author: await this.#repository.author(), issue: null });
  }

  /** Returns only files that were given on the command line. No text can make it read another file, or reach the network. */
  async attachment(address: string): Promise<Outcome<Download>> {
    const bytes = this.#images.get(address);
    return passed(bytes ? { bytes } : { unread: { cause: 'offline' } });
  }

  /** A local repository has no issues. */
  async searchIssues(): Promise<IssueHit[]> {
    return [];
  }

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
