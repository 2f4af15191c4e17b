// An install reaches the package registries, so it must never run code that a model or a fork wrote. It therefore runs
// on the base commit's files, with only the change's manifests and lockfiles applied.
import { posix } from 'node:path';
import type { TreeFiles } from '../lib/files.ts';
import { loadToolings } from './index.ts';
import type { InstallRules } from './language.ts';
import { conventionalNaming } from './naming.ts';
import type { Setup } from './project.ts';
import { type FailedStep, refused } from './session.ts';
import { executedPaths } from './shell-line.ts';
import { changedPaths } from './trees.ts';

const MAX_REPORTED_CAUSES = 10;
const { isTest } = conventionalNaming();

/** `paths` are the changed files that the install may see. */
export type InstallReview = { readonly ok: true; readonly paths: ReadonlySet<string> } | FailedStep;

/** Refuses a change whose dependencies cannot be installed without running its code. */
export async function reviewInstall(
  before: TreeFiles,
  after: TreeFiles,
  setups: readonly Setup[],
): Promise<InstallReview> {
  // A `setup` command may start the package manager of any language, so the rules of all of them apply.
  const rules = await loadRules();
  const scripts = setups.flatMap(({ folder, command }) => executedPaths(command).map((it) => posix.join(folder, it)));
  const allowsInertFiles = !setups.some(({ isCustom }) => isCustom);
  const entries = new Map(after.entries.map((entry) => [entry.path, entry]));

  async function codeIn(path: string, fileRules: InstallRules | undefined): Promise<string | null> {
    if (!entries.has(path)) return null;
    if (scripts.includes(path)) return 'the setup command runs it';
    if (rules.some(({ pluginFiles }) => pluginFiles?.test(path))) return 'it can load code into the package manager';
    if (!fileRules?.codeIn) return null;
    const text = async (files: TreeFiles): Promise<string> => (await files.read(path))?.toString() ?? '';
    return fileRules.codeIn({ path, before: await text(before), after: await text(after) }, setups);
  }

  const matchers = await Promise.all(rules.map((each) => each.dependencyFilesIn?.(after)));
  const paths = new Set<string>();
  const causes: string[] = [];
  for (const path of changedPaths(before, after, () => true)) {
    const fileRules = rules.find((each, i) => matchers[i]?.(path) ?? each.dependencyFiles.test(path));
    const cause = await codeIn(path, fileRules);
    const isNeeded = fileRules || (allowsInertFiles && rules.some(({ inertFiles }) => inertFiles?.test(path)));
    // Withhold symlinks: a target may be withheld, so the install would read other content than was reviewed.
    if (cause === null && isNeeded && !entries.get(path)?.isLinked) paths.add(path);
    // Withhold a test fixture without refusing the change, since no install depends on it.
    if (cause !== null && (scripts.includes(path) || !isTest(path))) causes.push(`- ${path}: ${cause}`);
  }
  return causes.length === 0 ? { ok: true, paths } : refused('install', refusal(causes));
}

/** Returns the paths that `reviewInstall` would admit or refuse. */
export async function installRelated(paths: readonly string[]): Promise<string[]> {
  const patterns = (await loadRules()).flatMap((it) => [it.dependencyFiles, it.inertFiles, it.pluginFiles]);
  return paths.filter((path) => patterns.some((pattern) => pattern?.test(path)));
}

/** Whether a lockfile differs. That moves dependencies although no manifest says so. */
export function changesLockfile(before: TreeFiles, after: TreeFiles): boolean {
  return changedPaths(before, after, isLockfile).length > 0;
}

export function isLockfile(path: string): boolean {
  return /(^|\/)([^/]+\.lock(file)?|[^/]+-lock\.(json|yaml)|npm-shrinkwrap\.json|go\.sum)$/.test(path);
}

async function loadRules(): Promise<InstallRules[]> {
  return (await loadToolings()).map(({ installRules }) => installRules);
}

function refusal(causes: readonly string[]): string {
  return [
    'Redgreen refused the install, because it would run code from this change while the package registries are in reach:',
    ...causes.slice(0, MAX_REPORTED_CAUSES),
    'Undo those edits. If they are needed, a maintainer must review them and merge them into the base branch first.',
  ].join('\n');
}
