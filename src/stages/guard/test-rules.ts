import { reproducesFirst } from '../../core/task/routes.ts';
import { Declarations } from '../shared/declared-tests.ts';
import { splitTests } from '../shared/test-hunks.ts';
import { about, type Rule, type Subject } from './inspect.ts';

/** A writer's request may change a frozen test, and so may a merge. Verification then needs it red on base again. */
function mayThaw({ state, task }: Subject, path: string): boolean {
  return state.conflicts.includes(path) || (state.kind === 'revise' && task.brief.ciLog === null);
}

async function frozen(subject: Subject): Promise<string[]> {
  const { state, trees, changes } = subject;
  const altered = [];
  for (const { path, blob, hunks } of state.frozen?.files ?? []) {
    // What a person's commit or a merge did to the file is not the coder's doing.
    const change = changes.find((candidate) => candidate.path === path);
    const isOurs = reproducesFirst(state.kind);
    if ((!change && !isOurs) || change?.after?.blob === blob || mayThaw(subject, path)) continue;
    const [before, after] = [
      String(await trees.content(change?.before ?? null)),
      String(await trees.content(change?.after ?? null)),
    ];
    const standing = hunks.filter((hunk) => isOurs || before.includes(hunk));
    if (hunks.length === 0 || standing.some((hunk) => !after.includes(hunk))) altered.push({ path });
  }
  return about(
    altered,
    (paths) => `A frozen test was altered in ${paths}. Put it back; if it is wrong, submit \`test_is_wrong\`.`,
  );
}

async function undeclared(subject: Subject): Promise<string[]> {
  const { state, trees, project, startTree, tree } = subject;
  // Edits are measured from the floor, since the frozen tests and a merge's own changes are accounted for.
  const rewritten = (await splitTests(trees, project, state.resetTree ?? startTree, tree)).tests.filter(
    ({ path, before, added, removed }) => before && (removed > 0 || added === 0) && !state.conflicts.includes(path),
  );
  const declarations = new Declarations(subject.declaredTests);
  const unnamed = rewritten.filter(({ path }) => !declarations.mentions(path));
  // A title without its file has to be looked up.
  const tests = unnamed.length > 0 && subject.declaredTests.length > 0 ? await subject.testsOnBase() : [];
  const named = declarations.namedAmong(tests);
  return about(
    unnamed.filter(({ path }) => !named.some(({ file }) => file === path)),
    (paths) =>
      `Existing lines of tests changed in ${paths}. Undo that, or declare each test in \`changed_tests\` as \`file > title\`.`,
  );
}

/** What keeps the evidence honest. */
export const TEST_RULES: readonly Rule[] = [frozen, undeclared];
