import type { TreeFiles } from '../../domain/files.ts';
import type { StepResult } from '../project.ts';
import type { Session } from '../session.ts';
import { digest, digestFiles } from '../trees.ts';
import {
  DEPENDENCY_KEYS,
  INSTALL_SCRIPTS,
  isManifest,
  type Manifest,
  parseManifest,
  readManifest,
} from './manifest.ts';

export const SCRIPTS_OFF = { npm_config_ignore_scripts: 'true', YARN_ENABLE_SCRIPTS: 'false' };
const QUIET = { npm_config_audit: 'false', npm_config_fund: 'false', npm_config_update_notifier: 'false' };

const LOCKFILES = ['package-lock.json', 'npm-shrinkwrap.json'];
const LOCKFILE_REJECTED = /\b(?:EUSAGE|ELOCKVERIFY|ENOLOCK)\b|are in sync/;
const INSTALL_INPUT =
  /(?:^|\/)(?:package-lock\.json|npm-shrinkwrap\.json|yarn\.lock|pnpm-(?:lock|workspace)\.yaml|\.(?:npm|yarn)rc(?:\.yml)?)$|^(?:patches|\.yarn)\/|\.(?:tgz|tar\.gz)$/;
/** Install scripts that read no source: they set up git hooks, or apply what is in `patches/`. */
const SOURCE_BLIND =
  /^(?:npx )?(?:husky|simple-git-hooks|lefthook|patch-package)(?: install)?(?: \|\| (?:true|exit 0))?$/;

/** Goes by the checkout as it is now, whose dependencies may differ from those of the detected tree. */
export async function installWithNpm(
  session: Session,
  { scripts }: { readonly scripts: boolean },
): Promise<StepResult> {
  const text = await session.read('package.json');
  const manifest = text === null ? null : parseManifest(text);
  if (text === null || (manifest && !hasDependencies(manifest))) return { ok: true };

  const npm = async (command: string): Promise<StepResult> => {
    const env = { ...QUIET, ...(scripts ? {} : SCRIPTS_OFF) };
    const result = await session.install(command, env);
    const peersConflict = !result.ok && /\bERESOLVE\b/.test(result.output);
    return peersConflict ? session.install(`${command} --legacy-peer-deps`, env) : result;
  };
  if ((await session.list(LOCKFILES)).length === 0) return npm('npm install --no-package-lock');
  const clean = await npm('npm ci');
  return !clean.ok && LOCKFILE_REJECTED.test(clean.output) ? npm('npm install --no-save') : clean;
}

/** An install that runs the repository's own scripts may build from any file, so then every file counts. */
export async function environmentKey(files: TreeFiles): Promise<string> {
  const root = await readManifest(files);
  const linksFolders = root !== null && (root.workspaces !== undefined || specifiers(root).some(isLocal));
  const paths = linksFolders ? files.entries.map(({ path }) => path).filter(isManifest) : ['package.json'];
  let readsSource = files.entries.some(({ path }) => path === 'binding.gyp');
  for (const path of paths) readsSource ||= buildsOnInstall(await readManifest(files, path));
  const isInput = (path: string): boolean => readsSource || paths.includes(path) || INSTALL_INPUT.test(path);
  return digest('node', process.versions.modules, digestFiles(files, isInput));
}

export function isPlainInstall(command: string): boolean {
  return /^(?:npm (?:ci|i|install)|pnpm (?:i|install)|yarn(?: install)?)(?: --[a-z-]+(?:=\w+)?)*$/.test(command);
}

function hasDependencies(manifest: Manifest): boolean {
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
