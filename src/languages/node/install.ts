import type { TreeFiles } from '../../lib/files.ts';
import { digest, digestFiles } from '../trees.ts';
import { DEPENDENCY_KEYS, INSTALL_SCRIPTS, isManifest, type Manifest, readManifest } from './manifest.ts';

/** npm, bun and pnpm up to 10 read the first, and later pnpm only the second. */
export const IGNORE_SCRIPTS = { npm_config_ignore_scripts: 'true', pnpm_config_ignore_scripts: 'true' };
/** Yarn 1 reads the first. Most releases of Yarn 2+ refuse to start with it, so their launcher removes it. */
export const SCRIPTS_OFF = { ...IGNORE_SCRIPTS, YARN_IGNORE_SCRIPTS: 'true', YARN_ENABLE_SCRIPTS: 'false' };
const INSTALL_INPUT =
  /(?:^|\/)(?:package-lock\.json|npm-shrinkwrap\.json|yarn\.lock|pnpm-(?:lock|workspace)\.yaml|\.(?:npm|yarn)rc(?:\.yml)?|\.pnpmfile\.cjs)$|^(?:patches|\.yarn)\/|\.(?:tgz|tar\.gz)$/;
/** Install scripts that read no source: they set up git hooks, or apply what is in `patches/`. */
const SOURCE_BLIND =
  /^(?:npx )?(?:husky|simple-git-hooks|lefthook|patch-package)(?: install)?(?: \|\| (?:true|exit 0))?$/;

/** An install that runs the repository's own scripts may build from any file, so then every file counts. */
export async function environmentKey(files: TreeFiles): Promise<string> {
  const root = await readManifest(files);
  const isWorkspace =
    root?.workspaces !== undefined || files.entries.some(({ path }) => path === 'pnpm-workspace.yaml');
  const linksFolders = isWorkspace || (root !== null && specifiers(root).some(isLocal));
  const paths = new Set(linksFolders ? files.entries.map(({ path }) => path).filter(isManifest) : ['package.json']);
  let readsSource = files.entries.some(({ path }) => path === 'binding.gyp');
  for (const path of paths) readsSource ||= buildsOnInstall(await readManifest(files, path));
  const isInput = (path: string): boolean => readsSource || paths.has(path) || INSTALL_INPUT.test(path);
  return digest('node', process.versions.modules, digestFiles(files, isInput));
}

export function isPlainInstall(command: string): boolean {
  return /^(?:npm (?:ci|i|install)|pnpm (?:i|install)|yarn(?: install)?)(?: --[a-z-]+(?:=\w+)?)*$/.test(command);
}

export function hasDependencies(manifest: Manifest): boolean {
  return manifest.workspaces !== undefined || specifiers(manifest).length > 0;
}

function specifiers(manifest: Manifest): string[] {
  return DEPENDENCY_KEYS.flatMap((key) => [...manifest[key].values()]);
}

function isLocal(specifier: string): boolean {
  return /^(?:file:|link:|workspace:|\.)/.test(specifier);
}

function buildsOnInstall(manifest: Manifest | null): boolean {
  const scripts = INSTALL_SCRIPTS.flatMap((name) => manifest?.scripts.get(name) ?? []);
  return scripts.some((script) => !SOURCE_BLIND.test(script.trim()));
}
