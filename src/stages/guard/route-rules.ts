import { fenceOf, isDocumentation } from '../shared/paths.ts';
import { about, type Rule, type Subject } from './inspect.ts';

const CONFLICT_MARKER = /^(<{7}|>{7}) /m;

function empty({ state, tree, startTree, changes }: Subject): string[] {
  // A merge needs no edit of its own, and after a move the floor holds the whole change.
  if (state.kind === 'update') return [];
  const isEmpty =
    changes.length === 0 ||
    (state.rebases === 0 && state.kind !== 'revise' && tree === state.floor && tree !== startTree);
  return isEmpty ? ['Nothing was changed. A new file counts only if it is listed in `files`.'] : [];
}

function fence({ task, project, changes, state }: Subject): string[] {
  const scope = fenceOf(task);
  if (!scope) return [];
  const outside = changes.filter(
    ({ path }) => !scope.admits(path) && !project.isTest(path) && !state.conflicts.includes(path),
  );
  return about(
    outside,
    (paths) => `Outside the scope fence (${scope.description}), so undo your changes there: ${paths}.`,
  );
}

function kindOfFiles({ state, project, changes }: Subject): string[] {
  if (state.kind === 'tests') {
    return about(
      changes.filter(({ path }) => !project.isTest(path)),
      (paths) => `Only test files may change, so undo: ${paths}.`,
    );
  }
  if (state.kind === 'docs') {
    return about(
      changes.filter(({ path }) => !isDocumentation(path)),
      (paths) => `Only documentation may change, so undo: ${paths}.`,
    );
  }
  const needsTest = (state.kind === 'fix' || state.kind === 'feature') && state.unproven === null;
  if (!needsTest || changes.some(({ path, after }) => after && project.isTest(path))) return [];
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
