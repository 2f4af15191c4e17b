// Finds the workspaces of a monorepo that a change cannot affect. A manifest may omit a dependency that hoisting or a
// relative path provides, so a workspace counts as depending on another if any of its files names that other.
import { posix } from 'node:path';
import { z } from 'zod';
import type { ProofContext } from '../../core/runner/stage.ts';
import { changeOf, pinsOf } from '../../core/task/state.ts';
import { ownerOf } from '../../languages/folders.ts';
import { isLockfile } from '../../languages/install-review.ts';
import { parsePnpmWorkspace } from '../../languages/node/workspaces.ts';
import type { Project, Workspace } from '../../languages/project.ts';
import { escapePattern } from '../../languages/selection.ts';
import type { TreeFiles } from '../../lib/files.ts';

/** A change to one of these can move a dependency that all workspaces share. */
const MANIFEST = /(^|\/)(package\.json|go\.mod)$/;
/** These name workspaces without leading one's code to another's, unless they hold an alias. */
const ONLY_LISTS =
  /\.mdx?$|^\.(github|changeset)\/|^(package\.json|pnpm-workspace\.yaml|lerna\.json|go\.work|\.\w+ignore)$/i;
/** The lists that can hold an alias too, and their keys that cannot. */
const ROOT_MANIFESTS = ['package.json', 'pnpm-workspace.yaml'];
const LISTING_KEYS = ['workspaces', 'packages', 'scripts'];

/** The folders to test, and those to leave out. Null when all must be tested. */
export async function chooseWorkspaces(
  context: ProofContext,
  { workspaces = [], isRunnableTest }: Project,
): Promise<{ tested: string[]; leftOut: string[] } | null> {
  const { mirror, state } = context;
  const { tree } = changeOf(state);
  const packages = workspaces.filter(({ folder }) => folder !== '.');
  const files = await mirror.trees.files(tree);
  // The search sees neither where a link leads nor what a submodule holds.
  const isInDoubt = files.entries.some(
    ({ path, isLinked }) => (isLinked && !ONLY_LISTS.test(path)) || path === '.gitmodules',
  );
  // A workspace inside another can share its code without naming it.
  const areNested = packages.some(({ folder }) => ownerOf(packages, posix.dirname(folder)));
  let paths = (await mirror.trees.changes(pinsOf(state).base, tree)).map(({ path }) => path);
  if (packages.length === 0 || isInDoubt || areNested || paths.some((path) => MANIFEST.test(path))) return null;

  if (await hasRootAlias(files, packages)) return null;

  const affected = new Set<Workspace>();
  while (paths.length > 0) {
    const owners = paths.map((path) => ownerOf(packages, path));
    if (!owners.every((owner) => owner !== undefined)) return null;
    const found = [...new Set(owners).difference(affected)];
    for (const workspace of found) affected.add(workspace);
    const naming = found.length > 0 ? await filesNaming(context, tree, found) : [];
    if (!naming) return null;
    const hasRootTests = workspaces.length > packages.length;
    paths = naming.filter(
      (path) =>
        ownerOf(packages, path) ||
        !(ONLY_LISTS.test(path) || isLockfile(path) || (hasRootTests && isRunnableTest(path))),
    );
  }

  const isNeeded = (workspace: Workspace): boolean => workspace.folder === '.' || affected.has(workspace);
  const foldersOf = (isWanted: boolean): string[] =>
    workspaces.filter((it) => it.hasTests && isNeeded(it) === isWanted).map(({ folder }) => folder);
  const [tested, leftOut] = [foldersOf(true), foldersOf(false)];
  return tested.length > 0 && leftOut.length > 0 ? { tested, leftOut } : null;
}

/** Whether the root names a workspace other than to list it, run it, or depend on it under its own name. */
async function hasRootAlias(files: TreeFiles, workspaces: readonly Workspace[]): Promise<boolean> {
  const names = workspaces.flatMap((workspace) => workspace.names);
  const words = [...names, ...workspaces.map(({ folder }) => folder)].map(escapePattern);
  const naming = new RegExp(`(?<![\\w-])(?:${words.join('|')})(?![\\w-])`);
  for (const path of ROOT_MANIFESTS) {
    const manifest = z.looseObject({}).safeParse(parsePnpmWorkspace(String((await files.read(path)) ?? ''))).data;
    if (!manifest) return true;
    const rest = Object.entries(manifest).filter(([key]) => !LISTING_KEYS.includes(key));
    const text = JSON.stringify(rest, (key, value: unknown) => (names.includes(key) ? undefined : value));
    if (naming.test(text)) return true;
  }
  return false;
}

/** Null if the search fails. */
async function filesNaming(
  { mirror }: ProofContext,
  tree: string,
  workspaces: readonly Workspace[],
): Promise<string[] | null> {
  const patterns = workspaces.flatMap(({ folder, names }) => [
    `(^|[^[:alnum:]_-])(${[folder, ...names].map(escapePattern).join('|')})($|[^[:alnum:]_-])`,
    `["'\`/]${escapePattern(posix.basename(folder))}($|[^[:alnum:]_-])`,
  ]);
  const { exitCode, stdout } = await mirror.git.attempt(['grep', '-lzE', '-f', '-', tree, '--'], {
    input: patterns.join('\n'),
  });
  if (exitCode !== 0 && exitCode !== 1) return null;
  return stdout
    .toString()
    .split('\0')
    .slice(0, -1)
    .map((line) => line.slice(tree.length + 1));
}
