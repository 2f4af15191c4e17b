import { createHash } from 'node:crypto';
import { masked } from '../../report/mask.ts';
import { redact } from '../../report/redact.ts';
import { cutBytes } from '../../report/text.ts';
import type { Repository } from '../api/app.ts';
import { insist } from '../api/client.ts';
import { isTransient, orNull } from '../api/faults.ts';
import type { GitHubParts } from '../parts.ts';

/** GitHub's limit is 65,536, and in places it counts bytes. */
const MAX_TEXT_BYTES = 65_000;
const CREATE_TRIES = 3;
/** A database password may well be the product's name. Masking that would break the markers by which we find our own. */
const PUBLIC_WORDS = ['redgreen'];

type PublisherParts = Pick<GitHubParts, 'app' | 'store' | 'secrets' | 'log' | 'publicUrl'>;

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
    const { publications } = this.parts.store;
    const digest = createHash('sha256')
      .update(JSON.stringify(thing.content ?? null))
      .digest('hex');
    const known = await publications.get(this.repository.key, thing.key);
    if (known?.remoteId && (known.digest === digest || !thing.update)) return Number(known.remoteId);

    const found = known?.remoteId ? Number(known.remoteId) : known && (await thing.find());
    const id = found !== null && (await this.#update(thing, found)) ? found : await this.#create(thing);
    await publications.set(this.repository.key, thing.key, { remoteId: String(id), digest });
    return id;
  }

  /** For a write that GitHub itself makes harmless to repeat, and that is only not worth a second request. */
  async once(key: string, write: () => Promise<unknown>): Promise<void> {
    const { publications } = this.parts.store;
    if (await publications.get(this.repository.key, key)) return;
    await insist(write);
    await publications.set(this.repository.key, key, { remoteId: null, digest: null });
  }

  /** False when someone has deleted it. */
  async #update({ key, update }: Thing, id: number): Promise<boolean> {
    if (!update) return true;
    // Until the answer has come, nobody knows what GitHub shows.
    await this.parts.store.publications.set(this.repository.key, key, { remoteId: String(id), digest: null });
    return (await orNull(update(id), 404)) !== null;
  }

  async #create(thing: Thing): Promise<number> {
    // The intent is stored first. Whoever finds it without an id must look before posting.
    await this.parts.store.publications.set(this.repository.key, thing.key, { remoteId: null, digest: null });
    for (let tries = 1; ; tries++) {
      try {
        return await thing.create();
      } catch (error) {
        const id = isTransient(error) ? await thing.find() : null;
        if (id !== null) return id;
        if (!isTransient(error) || tries === CREATE_TRIES) throw error;
      }
    }
  }
}
