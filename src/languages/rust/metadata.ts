// Asks cargo which crates a workspace has.
import { z } from 'zod';
import type { Session } from '../session.ts';
import { parseJson } from '../test-run.ts';
import type { InstalledPackage } from '../upgrades.ts';
import { CARGO_ENVIRONMENT, withToolchain } from './install.ts';

const metadataSchema = z.object({
  packages: z.array(
    z.object({
      id: z.string(),
      name: z.string(),
      version: z.string(),
      source: z.string().nullable(),
      manifest_path: z.string(),
      targets: z.array(z.object({ kind: z.array(z.string()), src_path: z.string() })),
    }),
  ),
  workspace_members: z.array(z.string()),
  resolve: z.object({ nodes: z.array(z.object({ id: z.string(), dependencies: z.array(z.string()) })) }),
});

export interface Crate extends InstalledPackage {
  /** What names it to cargo's commands. Every release of cargo accepts the colon. */
  readonly specification: string;
  /** The first file of its library. */
  readonly root: string | undefined;
}

/** A registry treats these spellings as one name. */
export function normalName(name: string): string {
  return name.toLowerCase().replaceAll('_', '-');
}

/** Optional crates are included, and the repository's own are not. */
export async function installedCrates(session: Session): Promise<Crate[] | null> {
  const line = withToolchain('cargo metadata --format-version 1 --all-features');
  const metadata = parseJson(metadataSchema, (await session.printed(line, CARGO_ENVIRONMENT)) ?? '');
  if (!metadata) return null;
  const { packages, workspace_members: members, resolve } = metadata;
  const folderOf = (manifest: string): string => manifest.slice(0, -'/Cargo.toml'.length);
  const users = packages
    .filter(({ id }) => members.includes(id))
    .map(({ id, manifest_path: manifest }) => ({
      folder: folderOf(manifest).slice(session.root.length + 1) || '.',
      needs: resolve.nodes.find((node) => node.id === id)?.dependencies ?? [],
    }));
  return packages
    .filter(({ source }) => source !== null)
    .map(({ id, name, version, manifest_path: manifest, targets }) => ({
      name: normalName(name),
      version,
      location: folderOf(manifest),
      usedBy: users.filter(({ needs }) => needs.includes(id)).map(({ folder }) => folder),
      specification: `${name}:${version}`,
      root: targets.find(({ kind }) => kind.some((it) => /lib$|^proc-macro$/.test(it)))?.src_path,
    }));
}
