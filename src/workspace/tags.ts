import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Git } from './git.ts';

export interface Tag {
  readonly ref: string;
  /** An annotated tag's own object, or else the commit. */
  readonly object: string;
  readonly commit: string;
}

/** The tags among what `git ls-remote` lists. */
export function parseTags(refs: ReadonlyMap<string, string>): Tag[] {
  return [...refs]
    .filter(([ref]) => ref.startsWith('refs/tags/') && !ref.endsWith('^{}'))
    .map(([ref, object]) => ({ ref, object, commit: refs.get(`${ref}^{}`) ?? object }));
}

/** The text of a `packed-refs` file. */
export function packRefs(tags: readonly Tag[]): string {
  return tags.map(({ ref, object, commit }) => `${object} ${ref}\n${object === commit ? '' : `^${commit}\n`}`).join('');
}

/**
 * A mirror's tags. They are all that its `packed-refs` holds, and that file is replaced as a whole. So a tag that is
 * gone is dropped, and no two names can clash as files, as `v1` and `v1/a` or `V1` would.
 */
export class Tags {
  readonly #git: Git;
  readonly #file: string;

  constructor(git: Git) {
    this.#git = git;
    this.#file = join(git.dir, 'packed-refs');
  }

  async list(): Promise<Tag[]> {
    const text = existsSync(this.#file) ? await readFile(this.#file, 'utf8') : '';
    const entries = [...text.matchAll(/^(\w+) ([^\n]+)\n(?:\^(\w+)\n)?/gm)];
    return entries.map(([, object = '', ref = '', commit = object]) => ({ ref, object, commit }));
  }

  async set(tags: readonly Tag[]): Promise<void> {
    const text = packRefs(tags);
    if (text === packRefs(await this.list())) return;
    // `sweepMirror` removes a file of this name if a crash leaves it behind.
    const temporary = join(this.#git.dir, `history-${randomUUID()}`);
    await writeFile(temporary, text);
    await rename(temporary, this.#file);
  }

  /** Copies only those of a remote's tags whose commits are here, so that a tag never pulls in another branch. */
  async update(remote: readonly Tag[], download: (objects: string[]) => Promise<void>): Promise<void> {
    if (remote.length === 0) return this.set([]);
    const input = remote.map(({ object, commit }) => `${object}\n${commit}\n`).join('');
    const found = new Set(
      (await this.#git.line(['cat-file', '--batch-check=%(objectname) %(objecttype)'], { input })).split('\n'),
    );
    const wanted = remote.filter(({ commit }) => found.has(`${commit} commit`));
    const missing = wanted.map(({ object }) => object).filter((object) => found.has(`${object} missing`));
    if (missing.length > 0) await download(missing);
    await this.set(wanted);
  }
}
