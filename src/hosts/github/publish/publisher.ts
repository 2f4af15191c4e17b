import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { masked } from '../../../lib/mask.ts';
import { redact } from '../../../lib/redact.ts';
import { cutBytes } from '../../../messages/text.ts';
import type { Publication } from '../../../store/publications.ts';
import type { Repository } from '../api/app.ts';
import { withRetry } from '../api/client.ts';
import { orNull } from '../api/faults.ts';
import type { GitHubDeps } from '../parts.ts';

/** GitHub's limit is 65,536, and in places it counts bytes. */
const MAX_TEXT_BYTES = 65_000;
/** How long others leave a thing to the worker that began to create it. GitHub ends a request after ten seconds. */
const HEAD_START_MS = 10_000;
const LOOK_AGAIN_MS = 1000;
/** A database password may well be the product's name. Masking that would break the markers by which we find our own. */
const PUBLIC_WORDS = ['redgreen'];

type PublisherParts = Pick<GitHubDeps, 'app' | 'store' | 'secrets' | 'log' | 'publicUrl'>;

export interface Thing {
  /** Names it within the repository, for good. */
  readonly key: string;
  /** All that is written. Nothing is sent while it stays the same. */
  readonly content?: unknown;
  /** Looks for it on GitHub, where a write may have taken effect unbeknown to us. */
  find(): Promise<number | null>;
  create(): Promise<number>;
  /** Absent for what is written once. */
  update?(id: number): Promise<object>;
}

/** Writes to one repository so that repeating a write, even after a crash or a lost answer, changes nothing. */
export class Publisher {
  readonly repository: Repository;
  readonly parts: PublisherParts;
  readonly #secrets: readonly string[];

  constructor(repository: Repository, parts: PublisherParts) {
    this.repository = repository;
    this.parts = parts;
    this.#secrets = parts.secrets.filter((secret) => !PUBLIC_WORDS.includes(secret));
  }

  /** The first step for anything that is put into words. */
  mask<Data extends object | string>(data: Data): Data {
    return masked(data, this.#secrets);
  }

  /** The last step for any text that is posted. */
  fit(text: string): string {
    return cutBytes(redact(text, this.#secrets), MAX_TEXT_BYTES);
  }

  /** Gives GitHub's id for it. */
  async ensure(thing: Thing): Promise<number> {
    const digest = createHash('sha256')
      .update(JSON.stringify(thing.content ?? null))
      .digest('hex');
    for (; ; await sleep(LOOK_AGAIN_MS)) {
      const known = await this.parts.store.publications.get(this.repository.key, thing.key);
      if (known?.remoteId && (known.digest === digest || !thing.update)) return Number(known.remoteId);
      const id = await this.#write(thing, known);
      if (id === null) continue;
      await this.#note(thing.key, { remoteId: String(id), digest });
      return id;
    }
  }

  /** For a write that GitHub itself makes harmless to repeat, and that is only not worth a second request. */
  async once(key: string, write: () => Promise<unknown>): Promise<void> {
    if (await this.parts.store.publications.get(this.repository.key, key)) return;
    await withRetry(write);
    await this.#note(key, { remoteId: null, digest: null });
  }

  /** Null while another worker is creating it. */
  async #write(thing: Thing, known: Publication | null): Promise<number | null> {
    const found = known?.remoteId ? Number(known.remoteId) : known && (await thing.find());
    if (found === null) return this.#create(thing, known);
    if (!thing.update) return found;
    // Until the answer has come, nobody knows what GitHub shows.
    const unsure = { remoteId: String(found), digest: null };
    await this.#note(thing.key, unsure);
    const isDeleted = (await orNull(thing.update(found), 404)) === null;
    return isDeleted ? this.#create(thing, unsure) : found;
  }

  /** The intent is stored first. Whoever finds it without an id must look before posting. */
  async #create(thing: Thing, seen: Publication | null): Promise<number | null> {
    if (seen?.remoteId === null && Date.parse(seen.digest ?? '') > Date.now()) return null;
    const intent = { remoteId: null, digest: new Date(Date.now() + HEAD_START_MS).toISOString() };
    const { publications } = this.parts.store;
    if (!(await publications.swap(this.repository.key, thing.key, seen, intent))) return null;
    let tries = 0;
    try {
      return await withRetry(async () => (tries++ > 0 ? await thing.find() : null) ?? thing.create());
    } catch (error) {
      await publications.swap(this.repository.key, thing.key, intent, { remoteId: null, digest: null });
      throw error;
    }
  }

  #note(key: string, publication: Publication): Promise<void> {
    return this.parts.store.publications.set(this.repository.key, key, publication);
  }
}
