// Finds the workspaces of a monorepo that a change cannot affect. A manifest may omit a dependency that hoisting or a
// relative path provides, so a workspace counts as depending on another if any of its files names that other.
import { posix } from 'node:path';
import type { ProofContext } from '../../core/runner/stage.ts';
import { changeOf, pinsOf } from '../../core/task/state.ts';
import { ownerOf } from '../../languages/folders.ts';
import { isLockfile } from '../../languages/install-review.ts';
import type { Project, Workspace } from '../../languages/project.ts';
import { escapePattern } from '../../languages/selection.ts';

/** A change to one of these can move a dependency that all workspaces share. */
const MANIFEST = /(^|\/)(package\.json|go\.mod)$/;
/** These name workspaces, and cannot lead one workspace's code to another's, as an alias or a shared helper could. */
const ONLY_LISTS =
  /\.mdx?$|^\.(github|changeset)\/|^(package\.json|pnpm-workspace\.yaml|lerna\.json|go\.work|\.\w+ignore)$/i;

/** The folders to test, and those to leave out. Null when all must be tested. */
export async function chooseWorkspaces(
  context: ProofContext,
  { workspaces = [], isRunnableTest }: Project,
): Promise<{ tested: string[]; leftOut: string[] } | null> {
  const { mirror, state } = context;
  const { tree } = changeOf(state);
  const packages = workspaces.filter(({ folder }) => folder !== '.');
  const { entries } = await mirror.trees.files(tree);
  // The search sees neither where a link leads nor what a submodule holds.
  const isInDoubt = entries.some(
    ({ path, isLinked }) => (isLinked && !ONLY_LISTS.test(path)) || path === '.gitmodules',
  );
  // A workspace inside another can share its code without naming it.
  const areNested = packages.some(({ folder }) => ownerOf(packages, posix.dirname(folder)));
  let paths = (await mirror.trees.changes(pinsOf(state).base, tree)).map(({ path }) => path);
  if (packages.length === 0 || isInDoubt || areNested || paths.some((path) => MANIFEST.test(path))) return null;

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

/** Null if the search fails. */
async function filesNaming(
  { mirror }: ProofContext,
  tree: string,
  workspaces: readonly Workspace[],
): Promise<string[] | null> {
  const patterns = workspaces.flatMap(({ folder, names }) => [
    `(^|[^[:alnum:]_-])(${[folder, ...names].map(escapePattern).join('|')})($|[^[:alnum:]_-])`,
    `(["'\`]|\\.\\./([^[:space:]]*/)?)${escapePattern(posix.basename(folder))}($|[^[:alnum:]_-])`,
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
