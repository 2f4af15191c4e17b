import type { Store } from '../../../store/store.ts';

/** What ties pull requests, commits and subtasks to the issues that they belong to. */
export class Links {
  readonly #store: Store;
  readonly #repository: string;

  constructor(store: Store, repositoryKey: string) {
    this.#store = store;
    this.#repository = repositoryKey;
  }

  /** An issue and Redgreen's pull request for it are one thread. */
  async threadOf(number: number): Promise<string> {
    return `${this.#repository}#${(await this.issueOfPull(number)) ?? number}`;
  }

  /** Null unless the pull request is Redgreen's own. */
  issueOfPull(pull: number): Promise<number | null> {
    return this.#get(`pull:${pull}`);
  }

  /** Of a pull request that is not Redgreen's own, nothing is kept. */
  async setPull(pull: number, state: 'open' | 'closed', issue?: number): Promise<void> {
    const number = issue ?? (await this.issueOfPull(pull));
    if (number === null) return;
    await this.#store.publications.set(this.#repository, `pull:${pull}`, { remoteId: String(number), digest: state });
  }

  async openPulls(): Promise<number[]> {
    const keys = await this.#store.publications.keys(this.#repository, 'pull:', 'open');
    return keys.map((key) => Number(key.slice('pull:'.length)));
  }

  /** The pull request on whose head Redgreen posted checks. GitHub does not say, for a fork's. */
  pullOfHead(sha: string): Promise<number | null> {
    return this.#get(`head:${sha}`);
  }

  setHead(sha: string, pull: number): Promise<void> {
    return this.#store.publications.set(this.#repository, `head:${sha}`, { remoteId: String(pull), digest: null });
  }

  async #get(key: string): Promise<number | null> {
    const remoteId = (await this.#store.publications.get(this.#repository, key))?.remoteId;
    return remoteId ? Number(remoteId) : null;
  }
}

/** Questions have a thread of their own, so that one neither waits for a fix nor replaces it. */
export function questionThread(thread: string): string {
  return `${thread}?`;
}
