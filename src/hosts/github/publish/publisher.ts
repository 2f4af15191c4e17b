import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { cutBytes } from '../../../lib/format.ts';
import { masked, redact } from '../../../lib/redact.ts';
import type { Publication } from '../../../store/publications.ts';
import type { Store } from '../../../store/store.ts';
import type { GitHubApp, Repository } from '../api/app.ts';
import { withRetry } from '../api/client.ts';
import { isTransient, orNull } from '../api/errors.ts';
import { SHORT_LAG_MS } from '../api/lag.ts';

/** GitHub's limit is 65,536, and in places it counts bytes. */
const MAX_TEXT_BYTES = 65_000;
/** GitHub ends a request after this long. */
const REQUEST_MS = 10_000;
/** How often a reserved resource is looked for in the time that a list may lag. */
const LOOKS_PER_LAG = 10;
/**
 * A database password may be the product's name. Masking it would break the markers that identify Redgreen's comments.
 */
const NEVER_MASKED = ['redgreen'];
const EMPTY_PUBLICATION: Publication = { remoteId: null, contentHash: null, reservedUntil: null };

export interface PublisherDeps {
  readonly app: GitHubApp;
  readonly store: Store;
  /** The operator's own secrets, which are masked in everything that is posted. */
  readonly secrets: readonly string[];
  /** The dashboard's public address. */
  readonly publicUrl: string | null;
  readonly log: Logger;
}

export interface RemoteResource {
  /** A permanent name for it, unique within the repository. */
  readonly key: string;
  /** Everything that is written. No request is sent while this stays the same. */
  readonly content?: unknown;
  /** Looks for it on GitHub, since a write may have taken effect even though its response was lost. */
  find(): Promise<number | null>;
  create(): Promise<number>;
  /** Absent for a resource that is never updated. */
  update?(id: number): Promise<object>;
}

/** Writes to one repository idempotently: repeating a write, even after a crash or a lost response, changes nothing. */
export class Publisher {
  readonly repository: Repository;
  readonly deps: PublisherDeps;
  readonly #secrets: readonly string[];
  readonly #lagMs: number;

  /** `lagMs` is how long a write may be missing from GitHub's lists. */
  constructor(repository: Repository, deps: PublisherDeps, lagMs = SHORT_LAG_MS) {
    this.#lagMs = lagMs;
    this.repository = repository;
    this.deps = deps;
    this.#secrets = deps.secrets.filter((secret) => !NEVER_MASKED.includes(secret));
  }

  /** Masks secrets in data. Call it before the data is rendered as text. */
  mask<Data extends object | string>(data: Data): Data {
    return masked(data, this.#secrets);
  }

  /** Redacts secrets and cuts to GitHub's size limit. Call it last on any text that is posted. */
  sanitize(text: string): string {
    return cutBytes(redact(text, this.#secrets), MAX_TEXT_BYTES);
  }

  /** Creates or updates the resource as needed, and returns GitHub's id for it. */
  ensure(resource: RemoteResource): Promise<number> {
    return withRetry(() => this.#ensure(resource));
  }

  async #ensure(resource: RemoteResource): Promise<number> {
    const contentHash = hashOf(resource.content ?? null);
    for (; ; await sleep(this.#lagMs / LOOKS_PER_LAG)) {
      const known = await this.deps.store.publications.get(this.repository.key, resource.key);
      if (known?.remoteId && (known.contentHash === contentHash || !resource.update)) return Number(known.remoteId);
      const id = await this.#write(resource, known);
      if (id === null) continue;
      await this.#save(resource.key, { ...EMPTY_PUBLICATION, remoteId: String(id), contentHash });
      return id;
    }
  }

  /**
   * Returns the key for a resource that cannot be edited once it has its final content. Any other content after that
   * gets the key of the next version. `final` is null for content that may still change.
   */
  async versionedKey(key: string, final: object | null): Promise<string> {
    const contentHash = final && hashOf(final);
    // This row holds the version's number in place of an id. It is saved before the write, whose response may be lost.
    const last = await this.deps.store.publications.get(this.repository.key, `${key}:version`);
    const isReplaced = Boolean(last?.contentHash) && last?.contentHash !== contentHash;
    const version = Number(last?.remoteId ?? 1) + Number(isReplaced);
    if ((last?.contentHash ?? null) !== contentHash)
      await this.#save(`${key}:version`, { ...EMPTY_PUBLICATION, remoteId: String(version), contentHash });
    return `${key}:${version}`;
  }

  /** Runs a write once. It must already be idempotent on GitHub, since this only saves the second request. */
  async once(key: string, write: () => Promise<unknown>): Promise<void> {
    if (await this.deps.store.publications.get(this.repository.key, key)) return;
    await withRetry(() => write());
    await this.#save(key, EMPTY_PUBLICATION);
  }

  /** Returns null while a request to create the resource may still take effect, or may not show in the lists yet. */
  async #write(resource: RemoteResource, known: Publication | null): Promise<number | null> {
    // The time is read before the search, since only a search that began after the reservation ended proves anything.
    const isReserved = (known?.reservedUntil?.getTime() ?? 0) > Date.now();
    const found = known?.remoteId ? Number(known.remoteId) : known && (await resource.find());
    if (found === null) return isReserved ? null : this.#create(resource, known);
    if (!resource.update) return found;
    // Clear the stored hash first, because until the response arrives it is unknown which content GitHub shows.
    const withoutHash = { ...EMPTY_PUBLICATION, remoteId: String(found) };
    await this.#save(resource.key, withoutHash);
    const isDeleted = (await orNull(resource.update(found), 404)) === null;
    return isDeleted ? this.#create(resource, withoutHash) : found;
  }

  /**
   * A reservation is stored first. A worker that finds a row without an id must search GitHub before it creates
   * anything.
   */
  async #create(resource: RemoteResource, seen: Publication | null): Promise<number | null> {
    const reservation = reservedFor(REQUEST_MS + this.#lagMs);
    if (!(await this.#save(resource.key, reservation, seen))) return null;
    try {
      return await resource.create();
    } catch (error) {
      // A refusal had no effect, but after a lost response the resource may exist before any list shows it.
      await this.#save(resource.key, isTransient(error) ? reservedFor(this.#lagMs) : EMPTY_PUBLICATION, reservation);
      throw error;
    }
  }

  #save(key: string, next: Publication, expected?: Publication | null): Promise<boolean> {
    return this.deps.store.publications.set(this.repository.key, key, next, expected);
  }
}

function hashOf(content: unknown): string {
  return createHash('sha256').update(JSON.stringify(content)).digest('hex');
}

function reservedFor(ms: number): Publication {
  return { ...EMPTY_PUBLICATION, reservedUntil: new Date(Date.now() + ms) };
}
