import type { TreeFiles } from '../../lib/files.ts';
import { isDenoConfig, readDenoConfig } from './deno-config.ts';
import { DEPENDENCY_KEYS, isManifest, parseManifest } from './manifest.ts';
import { parsePnpmWorkspace } from './workspaces.ts';

const MAX_MANIFESTS = 500;
const MAX_DEPTH = 6;
const REDIRECTING_KEYS = ['overrides', 'resolutions', 'pnpm', 'patchedDependencies', 'imports', 'browser', 'scopes'];
/** A specifier that names something other than a version in the registry, or in the workspace's catalog. */
const ELSEWHERE = /^(?!catalog:)(?:\w[\w+]*:|[./]|~\/|[\w.-]+\/)/;

/** See `Upgrader`. */
export async function substitutions(files: TreeFiles, name: string): Promise<string[]> {
  const escaped = name.replaceAll('.', '\\.');
  const word = new RegExp(`(?:^|[/>:])${escaped}(?:$|[@/>])`);
  const mentions = (key: string, value: string): boolean => word.test(key) || word.test(value);
  const lines: string[] = [];
  const note = (path: string, settings: unknown, keys: readonly string[], applies = mentions): void => {
    for (const [place, value] of keys.flatMap((key) => stringsIn(Object(settings)[key], [key])))
      if (place.slice(1).some((key) => applies(key, value)))
        lines.push(`${path}: ${place.join('.')} is ${JSON.stringify(value)}`);
  };

  const manifests = files.entries.filter(({ path }) => isManifest(path)).slice(0, MAX_MANIFESTS);
  for await (const { file, bytes } of files.readMany(manifests)) {
    const manifest = parseManifest(bytes.toString());
    note(file.path, manifest, REDIRECTING_KEYS);
    note(file.path, manifest, DEPENDENCY_KEYS, (key, value) => ELSEWHERE.test(value) && mentions(key, value));
  }
  const workspace = (await files.read('pnpm-workspace.yaml'))?.toString() ?? '';
  note('pnpm-workspace.yaml', parsePnpmWorkspace(workspace), REDIRECTING_KEYS);
  const deno = files.entries.find(({ path }) => !path.includes('/') && isDenoConfig(path));
  if (deno) note(deno.path, await readDenoConfig(files), ['scopes']);

  // Each tool spells a scope's slash in its own way in the name of a patch.
  const patch = new RegExp(`/${escaped.replace('/', '(?:\\+|__|-)')}(?:[+@-][^/]*)?\\.patch$`);
  const isCopyOrPatch = (path: string): boolean => `/${path}`.includes(`/node_modules/${name}/`) || patch.test(path);
  const copies = files.entries.filter(({ path }) => isCopyOrPatch(path));
  return [...lines, ...copies.map(({ path, blob }) => `${path}: the file (${blob.slice(0, 7)})`)];
}

function stringsIn(value: unknown, place: readonly string[]): [readonly string[], string][] {
  if (typeof value === 'string') return [[place, value]];
  if (typeof value !== 'object' || value === null || Array.isArray(value) || place.length > MAX_DEPTH) return [];
  const entries = value instanceof Map ? [...value] : Object.entries(value);
  return entries.flatMap(([key, inner]) => stringsIn(inner, [...place, key]));
}
