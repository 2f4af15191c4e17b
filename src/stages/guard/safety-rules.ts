import { changedPaths } from '../../languages/trees.ts';
import { SUBMODULE_MODE } from '../../workspace/trees.ts';
import { protectedMatcher } from '../shared/paths.ts';
import { MAX_SCANNED_MEGABYTES, scanChange } from '../shared/secrets.ts';
import { about, type Rule, type Subject } from './inspect.ts';

/** Lockfiles run to thousands of lines for one dependency, and nobody reads them. */
const LOCKFILE = /(^|\/)([^/]+\.lock|[^/]+-lock\.(json|yaml)|npm-shrinkwrap\.json|go\.sum)$/;

function size({ task, changes }: Subject): string[] {
  const { files, lines } = task.settings.limits;
  const changed = changes.reduce(
    (sum, { path, added, removed }) => sum + (LOCKFILE.test(path) ? 0 : added + removed),
    0,
  );
  if (changes.length > files) return [`The change touches ${changes.length} files, and the limit is ${files}.`];
  return changed > lines ? [`The change has ${changed} changed lines, and the limit is ${lines}.`] : [];
}

async function offLimits({ task, trees, startTree, tree, changes }: Subject): Promise<string[]> {
  const isProtected = protectedMatcher(task);
  // A protected path that is a symbolic link changes with the file that it leads to.
  const throughLinks = changedPaths(await trees.files(startTree), await trees.files(tree), isProtected)
    .filter((path) => !changes.some((change) => change.path === path))
    .map((path) => ({ path }));
  const lfs = await trees.lfsPaths(
    startTree,
    changes.map(({ path }) => path),
  );
  const submodules = changes.filter(({ before, after }) => [before?.mode, after?.mode].includes(SUBMODULE_MODE));
  return [
    ...about(
      changes.filter(({ path }) => isProtected(path)),
      (paths) => `Protected, so undo your changes there: ${paths}.`,
    ),
    ...about(throughLinks, (paths) => `Protected, so undo your changes to what these links lead to: ${paths}.`),
    ...about(submodules, (paths) => `Submodules cannot be changed: ${paths}.`),
    ...about(
      changes.filter(({ path }) => lfs.includes(path)),
      (paths) => `Files kept in Git LFS cannot be changed: ${paths}.`,
    ),
  ];
}

async function harness({ project, trees, startTree, tree }: Subject): Promise<string[]> {
  const changed = await project.harnessChanges(await trees.files(startTree), await trees.files(tree));
  return changed.length > 0 ? [`The way that tests are run must stay as it is, so undo: ${changed.join('; ')}.`] : [];
}

async function secrets({ trees, startTree, tree }: Subject): Promise<string[]> {
  const { secrets, unscanned } = await scanChange(trees, startTree, tree);
  return [
    ...secrets.map(({ path, line, kind }) => `${path}:${line} adds what looks like a secret (${kind}). Remove it.`),
    ...about(
      unscanned,
      (paths) => `A file over ${MAX_SCANNED_MEGABYTES} MB cannot be scanned for secrets, so undo: ${paths}.`,
    ),
  ];
}

/** What holds for anything that Redgreen pushes, tests included. */
export const SAFETY_RULES: readonly Rule[] = [size, offLimits, harness, secrets];
