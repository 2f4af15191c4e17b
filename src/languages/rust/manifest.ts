import { posix } from 'node:path';
import { parse } from 'smol-toml';
import { z } from 'zod';
import type { TreeFiles } from '../../lib/files.ts';

const MAX_MANIFEST_BYTES = 1024 * 1024;

const table = z.record(z.string(), z.unknown()).catch({});
const targets = z.array(table).catch([]);
const dependencyTables = {
  dependencies: table,
  'dev-dependencies': table,
  'build-dependencies': table,
};
const manifestSchema = z.object({
  ...dependencyTables,
  package: table,
  workspace: table,
  features: table,
  profile: table,
  patch: table,
  replace: table,
  lib: table,
  bin: targets,
  test: targets,
  target: z.record(z.string(), z.object(dependencyTables)).catch({}),
});
export type Manifest = z.infer<typeof manifestSchema>;

export function isManifest(path: string): boolean {
  return posix.basename(path) === 'Cargo.toml';
}

/** A manifest that is missing or broken reads as empty. It is left to cargo, whose error names the place. */
export async function readManifest(files: TreeFiles, path: string): Promise<Manifest> {
  const bytes = await files.read(path);
  try {
    return manifestSchema.parse(
      bytes && bytes.length <= MAX_MANIFEST_BYTES ? parse(new TextDecoder().decode(bytes)) : {},
    );
  } catch {
    return manifestSchema.parse({});
  }
}

/** Each dependency's name with where it comes from: a version, or a table. */
export function dependenciesOf(manifest: Manifest): [string, unknown][] {
  const sections = [manifest, ...Object.values(manifest.target)];
  const tables = [
    ...sections.flatMap((it) => [it.dependencies, it['dev-dependencies'], it['build-dependencies']]),
    table.parse(manifest.workspace.dependencies),
    ...Object.values(manifest.patch).map((patches) => table.parse(patches)),
    manifest.replace,
  ];
  return tables.flatMap((it) => Object.entries(it));
}
