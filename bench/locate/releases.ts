// Downloads releases from the registries that this machine's package managers are set to. Nothing in them is run.
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import { findGoRegistries } from '../../src/languages/go/host.ts';
import { findMavenRegistries } from '../../src/languages/java/registries.ts';
import { findNpmRegistries } from '../../src/languages/node/host.ts';
import { findPipRegistries } from '../../src/languages/python/host.ts';
import { findCargoRegistries } from '../../src/languages/rust/host.ts';
import type { RegistrySettings } from '../../src/sandbox/egress/registry-settings.ts';
import { type Row, releaseName } from './rows.ts';

export const DEFAULT_CACHE = path.join(tmpdir(), 'redgreen-locate');

interface Source {
  findRegistry(env: NodeJS.ProcessEnv): Promise<RegistrySettings | null>;
  /** Where the archive may be, likeliest first. */
  archives(registry: URL, row: Row): Promise<URL[]>;
  /** The tree's folder inside the archive, where that is not its only entry. */
  root?(row: Row): string;
}

const SOURCES: Record<Row['ecosystem'], Source> = {
  npm: {
    findRegistry: findNpmRegistries,
    archives: async (registry, { package: name, version }) => [
      new URL(`${name}/-/${path.basename(name)}-${version}.tgz`, registry),
    ],
  },
  pypi: { findRegistry: findPipRegistries, archives: sourceDistributions },
  crates: {
    findRegistry: findCargoRegistries,
    archives: async (registry, { package: name, version }) => {
      const { dl } = (await (await get(new URL('config.json', registry))).json()) as { dl: string };
      return [new URL(`${dl}/${name}/${version}/download`)];
    },
  },
  go: {
    findRegistry: findGoRegistries,
    archives: async (registry, { package: name, version }) => [new URL(`${name}/@v/${version}.zip`, registry)],
    root: ({ package: name, version }) => `${name}@${version}`,
  },
  maven: {
    findRegistry: findMavenRegistries,
    archives: async (registry, { package: name, version }) => {
      const [group = '', artifact] = name.split(':');
      const folder = `${group.replaceAll('.', '/')}/${artifact}/${version}`;
      return [new URL(`${folder}/${artifact}-${version}-sources.jar`, registry)];
    },
    root: () => '.',
  },
};

/** Unpacks the rows' releases into `dir`, each once. One that cannot be had is reported and left out. */
export async function downloadReleases(rows: readonly Row[], dir: string): Promise<void> {
  await mkdir(dir, { recursive: true });
  const releases = new Map(rows.map((row) => [path.join(dir, releaseName(row)), row]));
  const missing = [...releases].filter(([target]) => !existsSync(target));
  for (const [ecosystem, wanted] of Map.groupBy(missing, ([, row]) => row.ecosystem)) {
    const source = SOURCES[ecosystem];
    const address = (await source.findRegistry(process.env))?.urls[0]?.href.replace(/\/?$/, '/');
    for (const [target, row] of wanted) {
      try {
        if (!address) throw new Error('its package manager is not installed');
        const archive = await firstAvailable(await source.archives(new URL(address), row));
        await unpack(archive, target, source.root?.(row));
      } catch (error) {
        console.error(`Skipped ${releaseName(row)}: ${error instanceof Error ? error.message : error}`);
      }
    }
  }
}

async function sourceDistributions(index: URL, { package: name, version }: Row): Promise<URL[]> {
  const page = await get(new URL(`${name.toLowerCase()}/`, index));
  const endings = ['tar.gz', 'zip'].map((extension) => `-${version}.${extension}`);
  return [...(await page.text()).matchAll(/href="([^"#]+)/g)]
    .map(([, link = '']) => new URL(link, page.url))
    .filter(({ pathname }) => endings.some((ending) => pathname.endsWith(ending)));
}

async function firstAvailable(urls: readonly URL[]): Promise<Buffer> {
  for (const url of urls) {
    const answer = await fetch(url);
    if (answer.ok) return Buffer.from(await answer.arrayBuffer());
  }
  throw new Error('the registry has no archive of it');
}

async function get(url: URL): Promise<Response> {
  const answer = await fetch(url);
  if (!answer.ok) throw new Error(`the registry answered ${answer.status}`);
  return answer;
}

async function unpack(archive: Buffer, target: string, root: string | undefined): Promise<void> {
  const scratch = await mkdtemp(`${target}.part-`);
  try {
    const [file, content] = [path.join(scratch, 'archive'), path.join(scratch, 'content')];
    await Promise.all([writeFile(file, archive), mkdir(content)]);
    const isZip = archive.toString('latin1', 0, 2) === 'PK';
    await (isZip ? execa('unzip', ['-qo', file, '-d', content]) : execa('tar', ['-xzf', file, '-C', content]));
    await rename(path.join(content, root ?? (await readdir(content))[0] ?? ''), target);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
