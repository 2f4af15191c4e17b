import type { StageContext } from '../../core/runner/stage.ts';
import type { Change } from '../../core/task/change.ts';
import { pinsOf } from '../../core/task/selectors.ts';
import type { State } from '../../core/task/state.ts';
import type { Task } from '../../core/task/task.ts';
import type { TestResult } from '../../core/task/test-run.ts';
import type { Project } from '../../languages/project.ts';
import type { FileChange, Trees } from '../../workspace/trees.ts';

const MAX_PATHS_NAMED = 10;

/** A change as the rules see it: from the mirror, measured against the tree that the task started from. */
export interface Subject extends Pick<Change, 'tree' | 'declaredTests'> {
  readonly task: Task;
  readonly state: State;
  readonly trees: Trees;
  readonly project: Project;
  readonly startTree: string;
  readonly changes: readonly FileChange[];
  testsOnBase(): Promise<readonly TestResult[]>;
}

/** Gives its objections, each a sentence that tells the coder what to mend. */
export type Rule = (subject: Subject) => string[] | Promise<string[]>;

export async function inspect(
  { task, state, mirror: { trees }, checkouts }: StageContext,
  { tree, declaredTests }: Pick<Change, 'tree' | 'declaredTests'>,
  rules: readonly Rule[],
): Promise<string[]> {
  const { base, startTree } = pinsOf(state);
  const [project, changes] = [await checkouts.project(startTree), await trees.changes(startTree, tree)];
  const testsOnBase = async (): Promise<TestResult[]> => (await checkouts.baseline(base)).tests;
  const subject: Subject = { task, state, trees, project, startTree, tree, declaredTests, changes, testsOnBase };
  const objections: string[] = [];
  for (const rule of rules) {
    objections.push(...(await rule(subject)));
    // An oversized change is refused before later rules read all of it.
    if (changes.length > task.settings.limits.files) break;
  }
  return objections;
}

function listPaths(changes: readonly { readonly path: string }[]): string {
  const paths = changes.slice(0, MAX_PATHS_NAMED).map(({ path }) => path);
  return paths.join(', ') + (changes.length > paths.length ? ` and ${changes.length - paths.length} more` : '');
}

/** One objection that names all the offending files, or none. */
export function about(changes: readonly { readonly path: string }[], objection: (paths: string) => string): string[] {
  return changes.length > 0 ? [objection(listPaths(changes))] : [];
}
