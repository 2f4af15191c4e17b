import { reproducesFirst, routeOf } from '../../core/task/routes.ts';
import { fenceOf, isDocumentation } from '../shared/paths.ts';
import { splitTests } from '../shared/test-hunks.ts';
import { about, type Rule, type Subject } from './inspect.ts';

const CONFLICT_MARKER = /^(<{7}|>{7}) /m;

function empty({ state, tree, startTree, changes }: Subject): string[] {
  // A merge needs no edit of its own, and after a move the floor holds the whole change.
  if (state.kind === 'update') return [];
  const isEmpty =
    changes.length === 0 ||
    (state.rebases === 0 && state.kind !== 'revise' && tree === state.resetTree && tree !== startTree);
  return isEmpty ? ['Nothing was changed. A new file counts only if it is listed in `files`.'] : [];
}

export async function fence({ task, trees, project, startTree, tree, state }: Subject): Promise<string[]> {
  const scope = fenceOf(task);
  if (!scope) return [];
  const { rest } = await splitTests(trees, project, startTree, tree);
  const outside = rest.filter(({ path }) => !scope.admits(path) && !state.conflicts.includes(path));
  return about(
    outside,
    (paths) => `Outside the scope fence (${scope.description}), so undo your changes there: ${paths}.`,
  );
}

async function kindOfFiles({ state, trees, project, startTree, tree, changes }: Subject): Promise<string[]> {
  const { tests, rest } = await splitTests(trees, project, startTree, tree);
  const { allowedFiles } = routeOf(state.kind);
  if (allowedFiles === 'tests') {
    return about(rest, (paths) => `Only test files may change, so undo: ${paths}.`);
  }
  if (allowedFiles === 'documentation') {
    return about(
      changes.filter(({ path }) => !isDocumentation(path)),
      (paths) => `Only documentation may change, so undo: ${paths}.`,
    );
  }
  const needsTest = reproducesFirst(state.kind) && state.unproven === null;
  if (!needsTest || tests.some(({ after }) => after)) return [];
  return about(
    changes.filter(({ path }) => project.isSource(path)),
    (paths) => `Source changed with no test: ${paths}.`,
  );
}

async function conflictMarkers({ state, trees, tree }: Subject): Promise<string[]> {
  const files = await trees.files(tree);
  const texts = await Promise.all(
    state.conflicts.map(async (path) => ({ path, text: String(await files.read(path)) })),
  );
  return about(
    texts.filter(({ text }) => CONFLICT_MARKER.test(text)),
    (paths) => `Conflict markers are left in ${paths}.`,
  );
}

/** What the task's route and scope allow. */
export const ROUTE_RULES: readonly Rule[] = [fence, kindOfFiles, conflictMarkers, empty];
