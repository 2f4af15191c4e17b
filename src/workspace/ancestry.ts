import { createHash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { type FileHandle, open, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Pins } from '../core/task/change.ts';
import { CACHEABLE, type Git } from './git.ts';
import { sweepMirror } from './mirror-disk.ts';
import { packRefs, type Tag, type Tags } from './tags.ts';
import type { Trees } from './trees.ts';

/** The history depths to try, in commits. A checkout gets the deepest whose objects fit in `MAX_HISTORY_BYTES`. */
const DEPTHS = [10, 100, 1000, 3000, 10_000, 30_000];
const MAX_HISTORY_BYTES = 16 * 2 ** 20;
const LIST_OBJECTS = ['rev-list', '--objects', '--no-walk', '--stdin'];

/** The part of the history that a checkout gets. */
interface Extent {
  readonly commits: readonly string[];
  /** Those of the commits whose parents are left out, newest first. */
  readonly boundary: readonly string[];
}

/** A commit's ancestors and their tags, as a checkout gets them. Nothing else in the mirror is ever among them. */
export class Ancestry {
  readonly #git: Git;
  readonly #trees: Trees;
  readonly #tags: Tags;

  constructor(git: Git, trees: Trees, tags: Tags) {
    this.#git = git;
    this.#trees = trees;
    this.#tags = tags;
  }

  /** The commit whose history a checkout of the tree has. */
  async tipFor(tree: string, { base, start }: Pick<Pins, 'base' | 'start'>): Promise<string> {
    return (await this.#trees.of(tree)) === (await this.#trees.of(base)) ? base : start;
  }

  /** When the commit was made. Null for one that has no date, as those that only wrap a tree. */
  async dateOf(commit: string): Promise<Date | null> {
    const args = ['log', '-1', '--format=%ct', '--no-show-signature', commit, '--'];
    const seconds = Number(await this.#git.line(args, CACHEABLE));
    return seconds > 0 ? new Date(seconds * 1000) : null;
  }

  /** Returns the tags that `git describe` names, with and without `--tags`. A version that is derived from git starts from these. */
  async nearestTags(commit: string): Promise<Tag[]> {
    const tags = await this.#tags.list();
    if (tags.length === 0) return [];
    const options = { ...CACHEABLE, dependsOn: hashOf(tags) };
    const refs: string[] = [];
    for (const flags of [[], ['--tags']])
      refs.push(`refs/tags/${await this.#git.line(['describe', '--always', '--abbrev=0', ...flags, commit], options)}`);
    return tags.filter(({ ref }) => refs.includes(ref));
  }

  /** The commits whose parents the mirror lacks, because it was fetched from a shallow clone. */
  async shallowCommits(): Promise<string[]> {
    const file = join(this.#git.dir, 'shallow');
    return existsSync(file) ? (await readFile(file, 'utf8')).split('\n').filter(Boolean) : [];
  }

  /**
   * Opens an archive of four files for a `.git` folder: `packed-refs`, `shallow`, a pack's index and the pack. Its first line
   * lists their sizes. The pack lacks the commit's own tree. It is built once, so that a checkout only copies it.
   */
  async open(commit: string): Promise<FileHandle> {
    const tags = await this.#tags.list();
    const path = join(this.#git.dir, `history-${commit}-${hashOf(tags)}`);
    const cachedArchive = await open(path).catch(() => null);
    if (cachedArchive) return cachedArchive;
    await sweepMirror(this.#git.dir);
    const temporary = join(this.#git.dir, `history-${randomUUID()}`);
    const parts = await this.#build(commit, tags, temporary);
    await writeFile(temporary, [`${parts.map(({ length }) => length).join(' ')}\n`, ...parts]);
    await rename(temporary, path);
    return open(path);
  }

  async #build(commit: string, allTags: readonly Tag[], prefix: string): Promise<Buffer[]> {
    const extent = await this.#extent(commit);
    const commits = new Set(extent.commits);
    const tags = allTags.filter((tag) => commits.has(tag.commit));
    // Move a nearest tag that lies beyond the included history to the oldest commit. Its distance comes out too small,
    // but without it there would be no version at all.
    const oldest = extent.boundary.at(-1);
    for (const tag of oldest ? await this.nearestTags(commit) : []) {
      if (oldest && !commits.has(tag.commit)) tags.push(await this.#moved(tag, oldest));
    }
    const shallow = [...extent.boundary, ...(await this.shallowCommits()).filter((sha) => commits.has(sha))];

    const wanted = [...commits, ...tags.map(({ object }) => object)];
    const input = lines(await this.#objectsBeyond(commit, wanted));
    const name = await this.#git.line(['pack-objects', '-q', '--delta-base-offset', '--threads=1', prefix], { input });
    const files = ['idx', 'pack'].map((extension) => `${prefix}-${name}.${extension}`);
    const pack = await Promise.all(files.map((file) => readFile(file)));
    await Promise.all(files.map((file) => rm(file)));
    return [Buffer.from(packRefs(tags)), Buffer.from(lines(shallow)), ...pack];
  }

  /** Each depth is measured only if the one before it fits, so a long history is never walked to its end. */
  async #extent(commit: string): Promise<Extent> {
    const sizeOf = async (commits: readonly string[]): Promise<number> =>
      Number(await this.#git.line([...LIST_OBJECTS, '--disk-usage'], { input: lines(commits) }));
    const maxBytes = (await sizeOf([commit])) + MAX_HISTORY_BYTES;
    let largestFitting: Extent = { commits: [commit], boundary: [commit] };
    for (const depth of DEPTHS) {
      const listing = await this.#git.line(['rev-list', '--boundary', `--max-count=${depth}`, commit, '--']);
      const commits = listing.replaceAll('-', '').split('\n');
      if ((await sizeOf(commits)) > maxBytes) break;
      largestFitting = { commits, boundary: listing.match(/(?<=^-)\w+/gm) ?? [] };
      if (largestFitting.boundary.length === 0) break;
    }
    return largestFitting;
  }

  /** Lists the objects of these commits and tags that are not in the tip's tree. */
  async #objectsBeyond(tip: string, wanted: readonly string[]): Promise<string[]> {
    const list = async (objects: readonly string[]): Promise<string[]> =>
      (await this.#git.line(LIST_OBJECTS, { input: lines(objects) })).split('\n');
    const idOf = (line: string): string | undefined => line.split(' ', 1)[0];
    // Filter here, because git's `^object` exclusion would make it walk the commits' parents too.
    const tipObjects = new Set((await list([await this.#trees.of(tip)])).map(idOf));
    return (await list(wanted)).filter((line) => !tipObjects.has(idOf(line)));
  }

  /** Returns a copy of the tag that points at another commit. */
  async #moved({ ref, object, commit: from }: Tag, commit: string): Promise<Tag> {
    if (object === from) return { ref, object: commit, commit };
    const text = (await this.#git.bytes(['cat-file', 'tag', object])).toString();
    const input = text.replace(/^object \w+\ntype \w+/, `object ${commit}\ntype commit`);
    return {
      ref,
      commit,
      object: await this.#git.line(['hash-object', '-t', 'tag', '-w', '--literally', '--stdin'], { input }),
    };
  }
}

function lines(items: readonly string[]): string {
  return items.map((item) => `${item}\n`).join('');
}

function hashOf(tags: readonly Tag[]): string {
  return createHash('sha256').update(packRefs(tags)).digest('hex');
}
