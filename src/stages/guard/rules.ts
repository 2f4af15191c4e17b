import type { StageContext } from '../../core/runner/stage.ts';
import type { Change } from '../../core/task/change.ts';
import { reproducesFirst, routeOf } from '../../core/task/routes.ts';
import { pinsOf, type State } from '../../core/task/state.ts';
import type { Task } from '../../core/task/task.ts';
import type { TestResult } from '../../core/task/test-run.ts';
import { isLockfile } from '../../languages/install-review.ts';
import type { Project } from '../../languages/project.ts';
import { changedPaths } from '../../languages/trees.ts';
import { type FileChange, SUBMODULE_MODE, type Trees } from '../../workspace/trees.ts';
import { fenceOf, isDocumentation, protectedMatcher } from '../shared/paths.ts';
import { MAX_SCANNED_MEGABYTES, scanChange } from '../shared/secrets.ts';
import { splitTests } from '../shared/test-hunks.ts';
import { Declarations } from '../shared/test-results.ts';

const MAX_PATHS_NAMED = 10;
const CONFLICT_MARKER = /^(<{7}|>{7}) /m;

/** A change as the rules see it: from the mirror, measured against the tree that the task started from. */
export interface RuleInput extends Pick<Change, 'tree' | 'declaredTests'> {
  readonly task: Task;
  readonly state: State;
  readonly trees: Trees;
  readonly project: Project;
  readonly startTree: string;
  readonly changes: readonly FileChange[];
  testsOnBase(): Promise<readonly TestResult[]>;
}

/** Returns its violations, each a sentence that tells the coder what to fix. */
export type Rule = (input: RuleInput) => string[] | Promise<string[]>;

export async function findViolations(
  { task, state, mirror: { trees }, checkouts }: StageContext,
  { tree, declaredTests }: Pick<Change, 'tree' | 'declaredTests'>,
  rules: readonly Rule[],
): Promise<string[]> {
  const { base, startTree } = pinsOf(state);
  const [project, changes] = [await checkouts.project(startTree), await trees.changes(startTree, tree)];
  const testsOnBase = async (): Promise<TestResult[]> => (await checkouts.baseline(base)).tests;
  const input: RuleInput = { task, state, trees, project, startTree, tree, declaredTests, changes, testsOnBase };
  const violations: string[] = [];
  for (const rule of rules) {
    violations.push(...(await rule(input)));
    // An oversized change is refused before later rules read all of it.
    if (changes.length > task.settings.limits.files) break;
  }
  return violations;
}

function listPaths(changes: readonly { readonly path: string }[]): string {
  const paths = changes.slice(0, MAX_PATHS_NAMED).map(({ path }) => path);
  return paths.join(', ') + (changes.length > paths.length ? ` and ${changes.length - paths.length} more` : '');
}

/** Returns one violation that names all the files, or none if there are no files. */
export function violationFor(
  changes: readonly { readonly path: string }[],
  describe: (paths: string) => string,
): string[] {
  return changes.length > 0 ? [describe(listPaths(changes))] : [];
}

function withinSizeLimits({ task, changes }: RuleInput): string[] {
  const { files, lines } = task.settings.limits;
  // Lockfiles do not count towards the line limit: one dependency adds thousands of lines, and nobody reads them.
  const changed = changes.reduce((sum, { path, added, removed }) => sum + (isLockfile(path) ? 0 : added + removed), 0);
  if (changes.length > files)
    return [`The change touches ${changes.length} files, and the limit is ${files}. It was not scanned for secrets.`];
  return changed > lines ? [`The change has ${changed} changed lines, and the limit is ${lines}.`] : [];
}

async function noProtectedPaths({ task, trees, startTree, tree, changes }: RuleInput): Promise<string[]> {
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
    ...violationFor(
      changes.filter(({ path }) => isProtected(path)),
      (paths) => `These paths are protected, so undo your changes there: ${paths}.`,
    ),
    ...violationFor(
      throughLinks,
      (paths) => `These links are protected, so undo your changes to their targets: ${paths}.`,
    ),
    ...violationFor(submodules, (paths) => `Submodules cannot be changed: ${paths}.`),
    ...violationFor(
      changes.filter(({ path }) => lfs.includes(path)),
      (paths) => `Files kept in Git LFS cannot be changed: ${paths}.`,
    ),
  ];
}

async function testHarnessKept({ project, trees, startTree, tree }: RuleInput): Promise<string[]> {
  const changed = await project.harnessChanges(await trees.files(startTree), await trees.files(tree));
  return changed.length > 0 ? [`The way that tests are run must stay as it is, so undo: ${changed.join('; ')}.`] : [];
}

async function noSecrets({ trees, startTree, tree }: RuleInput): Promise<string[]> {
  const { secrets, unscanned } = await scanChange(trees, startTree, tree);
  return [
    ...secrets.map(({ path, line, kind }) => `${path}:${line} adds what looks like a secret (${kind}). Remove it.`),
    ...violationFor(
      unscanned,
      (paths) => `A file over ${MAX_SCANNED_MEGABYTES} MB cannot be scanned for secrets, so undo: ${paths}.`,
    ),
  ];
}

/** These rules apply to everything that Redgreen pushes, including tests. */
export const SAFETY_RULES: readonly Rule[] = [withinSizeLimits, noProtectedPaths, testHarnessKept, noSecrets];

/** A maintainer's request may change a frozen test, and so may a merge. Verification then needs it red on base again. */
function mayEditFrozen(input: RuleInput, path: string): boolean {
  return input.state.conflicts.includes(path) || isRequestedRevision(input);
}

export function isRequestedRevision({ state, task }: RuleInput): boolean {
  return state.kind === 'revise' && task.brief.ciLog === null;
}

async function frozenTestsKept(input: RuleInput): Promise<string[]> {
  const { state, trees, changes } = input;
  const altered = [];
  for (const { path, blob, hunks } of state.frozen?.files ?? []) {
    // What a person's commit or a merge did to the file does not count against the coder.
    const change = changes.find((candidate) => candidate.path === path);
    const frozenByThisTask = reproducesFirst(state.kind);
    if ((!change && !frozenByThisTask) || change?.after?.blob === blob || mayEditFrozen(input, path)) continue;
    const [before, after] = [
      String(await trees.content(change?.before ?? null)),
      String(await trees.content(change?.after ?? null)),
    ];
    const requiredHunks = hunks.filter((hunk) => frozenByThisTask || before.includes(hunk));
    if (hunks.length === 0 || requiredHunks.some((hunk) => !after.includes(hunk))) altered.push({ path });
  }
  return violationFor(
    altered,
    (paths) => `A frozen test was altered in ${paths}. Put it back; if it is wrong, submit \`test_is_wrong\`.`,
  );
}

async function testEditsDeclared(input: RuleInput): Promise<string[]> {
  const { state, trees, project, startTree, tree } = input;
  // Edits are measured from `resetTree`, since the frozen tests and a merge's own changes are accounted for.
  const rewritten = (await splitTests(trees, project, state.resetTree ?? startTree, tree)).tests.filter(
    ({ path, before, added, removed }) => before && (removed > 0 || added === 0) && !state.conflicts.includes(path),
  );
  const declarations = new Declarations(input.declaredTests);
  const unnamed = rewritten.filter(({ path }) => !declarations.mentions(path));
  // A title without its file has to be looked up.
  const tests = unnamed.length > 0 && input.declaredTests.length > 0 ? await input.testsOnBase() : [];
  const named = declarations.namedAmong(tests);
  return violationFor(
    unnamed.filter(({ path }) => !named.some(({ file }) => file === path)),
    (paths) =>
      `Existing lines of tests changed in ${paths}. Undo that, or declare each test in \`changed_tests\` as \`file > title\`.`,
  );
}

/** These rules stop a change from passing by weakening its tests. */
export const TEST_RULES: readonly Rule[] = [frozenTestsKept, testEditsDeclared];

function notEmpty({ state, tree, startTree, changes }: RuleInput): string[] {
  // A merge needs no edit of its own, and after a rebase `resetTree` holds the whole change.
  if (state.kind === 'update') return [];
  const mayBeComplete = state.rebases > 0 || state.kind === 'revise' || routeOf(state.kind).mayNeedNoCoder;
  const isEmpty = changes.length === 0 || (!mayBeComplete && tree === state.resetTree && tree !== startTree);
  return isEmpty ? ['Nothing was changed. A new file counts only if it is listed in `files`.'] : [];
}

export async function withinFence({ task, trees, project, startTree, tree, state }: RuleInput): Promise<string[]> {
  const scope = fenceOf(task);
  if (!scope) return [];
  const { rest } = await splitTests(trees, project, startTree, tree);
  const outside = rest.filter(({ path }) => !scope.admits(path) && !state.conflicts.includes(path));
  return violationFor(
    outside,
    (paths) => `These paths are outside the scope fence (${scope.description}), so undo your changes there: ${paths}.`,
  );
}

async function onlyAllowedFiles({ state, trees, project, startTree, tree, changes }: RuleInput): Promise<string[]> {
  const { tests, rest } = await splitTests(trees, project, startTree, tree);
  const { allowedFiles } = routeOf(state.kind);
  if (allowedFiles === 'tests') {
    return violationFor(rest, (paths) => `Only test files may change, so undo: ${paths}.`);
  }
  if (allowedFiles === 'documentation') {
    return violationFor(
      changes.filter(({ path }) => !isDocumentation(path)),
      (paths) => `Only documentation may change, so undo: ${paths}.`,
    );
  }
  const needsTest = reproducesFirst(state.kind) && state.unproven === null;
  if (!needsTest || tests.some(({ after }) => after)) return [];
  return violationFor(
    changes.filter(({ path }) => project.isSource(path)),
    (paths) => `Source changed with no test: ${paths}.`,
  );
}

async function noConflictMarkers({ state, trees, tree }: RuleInput): Promise<string[]> {
  const files = await trees.files(tree);
  const texts = await Promise.all(
    state.conflicts.map(async (path) => ({ path, text: String(await files.read(path)) })),
  );
  return violationFor(
    texts.filter(({ text }) => CONFLICT_MARKER.test(text)),
    (paths) => `Conflict markers are left in ${paths}.`,
  );
}

/** These rules enforce the task's route and scope. */
export const ROUTE_RULES: readonly Rule[] = [withinFence, onlyAllowedFiles, noConflictMarkers, notEmpty];
