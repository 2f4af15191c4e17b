import { mkdirSync, realpathSync } from 'node:fs';
import { readFile, rename, stat, utimes } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import type { CacheEntry } from '../../lib/cache.ts';
import { UsageError } from '../../lib/usage-error.ts';
import { nullOn, sizeOfTree, syncTree, writeReadableFile } from '../host-files.ts';
import { Channel, digest, INDEX_LIFE_MS } from './channel.ts';
import { readVersions } from './repodata.ts';
import { SharedFolder } from './shared-folder.ts';
import { jobRunner } from './threads.ts';
import type { ClaimedPrefix, Conda, CondaOptions } from './types.ts';

const PREFIX_LIMITS = { bytes: 6 * 1024 ** 3, entries: 300_000 };
const MANIFEST = '.redgreen.json';
const PLATFORMS: Readonly<Record<string, string>> = {
  'linux x64': 'linux-64',
  'linux arm64': 'linux-aarch64',
  'linux ppc64': 'linux-ppc64le',
  'darwin x64': 'osx-64',
  'darwin arm64': 'osx-arm64',
};
/** A name, and then versions and a build. The forms that name a channel or an address do not match. */
const SPEC = /^\w[\w.-]{0,99}([ =<>!~][\w.*+!<>=~,| ]{1,200})?$/;

const manifestSchema = z.object({ folder: z.string(), id: z.string(), bytes: z.number() });
type Manifest = z.infer<typeof manifestSchema>;

export function openConda({ dir, mirror, system }: CondaOptions): Conda {
  mkdirSync(dir, { recursive: true });
  const machine = `${system} ${process.arch}`;
  return new PrefixCache(
    new SharedFolder(realpathSync(dir)),
    mirror,
    PLATFORMS[machine] ?? `${system}-${process.arch}`,
  );
}

/** A prefix is named after what was asked for, so finding one takes neither the solver nor the index. */
class PrefixCache implements Conda {
  readonly #folder: SharedFolder;
  readonly #platform: string;
  readonly #channel: Channel;
  readonly #run = jobRunner();

  constructor(folder: SharedFolder, mirror: string | null, platform: string) {
    this.#folder = folder;
    this.#platform = platform;
    this.#channel = new Channel({ folder, mirror, platform, run: this.#run });
  }

  versions(name: string, signal: AbortSignal): Promise<string[]> {
    return this.#channel.withIndex(signal, (index) => readVersions(index, name));
  }

  async provide(specs: readonly string[], signal: AbortSignal, { dependencies = true } = {}): Promise<ClaimedPrefix> {
    const malformed = specs.find((spec) => !SPEC.test(spec));
    if (malformed !== undefined) throw new UsageError(`${JSON.stringify(malformed)} is not a package and a version.`);
    const name = digest([this.#folder.dir, this.#platform, specs.toSorted(), dependencies]);
    using resources = new DisposableStack();
    resources.use(await this.#folder.claim(name, signal));
    const manifest =
      (await this.#manifestOf(name)) ??
      (await this.#folder.fill(
        name,
        signal,
        async (scratch) => (await this.#manifestOf(name)) ?? this.#install(name, specs, dependencies, scratch, signal),
      ));
    await utimes(manifest.folder, new Date(), new Date());
    const claim = resources.move();
    return { ...manifest, [Symbol.dispose]: () => claim.dispose() };
  }

  async scan(): Promise<CacheEntry[]> {
    await this.#folder.sweep();
    const entries = await Promise.all((await this.#folder.names()).map((name) => this.#entry(name)));
    return entries.filter((entry) => entry !== null);
  }

  async #entry(name: string): Promise<CacheEntry | null> {
    const found = await stat(path.join(this.#folder.dir, name)).catch(nullOn('ENOENT'));
    if (!found) return null;
    const evict = (): Promise<boolean> => this.#folder.evict(name);
    // An index has the time at which it was fetched, and may be in use for as long as it is fresh.
    if (found.isFile()) return { bytes: found.size, usedAt: found.mtimeMs + INDEX_LIFE_MS, evict };
    return { bytes: (await this.#manifestOf(name))?.bytes ?? 0, usedAt: found.mtimeMs, evict };
  }

  async #install(
    name: string,
    specs: readonly string[],
    dependencies: boolean,
    scratch: string,
    signal: AbortSignal,
  ): Promise<Manifest> {
    const [platform, folder, target] = [this.#platform, path.join(this.#folder.dir, name), path.join(scratch, name)];
    const explain = (reason: string): Error =>
      new UsageError(`Could not install ${specs.join(' and ')} for ${platform}. ${reason}.`);
    const builds = await this.#channel.withIndex(signal, (index) =>
      this.#run('solve', { index, platform, specs, dependencies }, signal, explain),
    );
    await this.#channel.fetchArchives(builds, scratch, signal);
    const installation = { builds, archives: scratch, target, prefix: folder, limits: PREFIX_LIMITS };
    await this.#run('unpack', installation, signal, explain);
    const manifest: Manifest = {
      folder,
      id: digest([folder, builds.map(({ sha256 }) => sha256)]),
      bytes: await sizeOfTree(target),
    };
    // A package may have left a link of this name, which must not be followed.
    await writeReadableFile(path.join(scratch, MANIFEST), JSON.stringify(manifest));
    await rename(path.join(scratch, MANIFEST), path.join(target, MANIFEST));
    // Sync first, or a power cut could leave a prefix with empty files.
    await syncTree(target);
    // A folder of this name has lost its manifest.
    await rename(folder, path.join(scratch, 'damaged')).catch(nullOn('ENOENT'));
    await rename(target, folder);
    return manifest;
  }

  async #manifestOf(name: string): Promise<Manifest | null> {
    const text = await readFile(path.join(this.#folder.dir, name, MANIFEST), 'utf8').catch(nullOn('ENOENT', 'ENOTDIR'));
    try {
      return manifestSchema.parse(JSON.parse(text ?? ''));
    } catch {
      return null;
    }
  }
}
