import type { StageContext } from '../../core/runner/stage.ts';
import type { Reproduction } from '../../core/task/outcome.ts';
import { pinsOf } from '../../core/task/selectors.ts';
import type { Project } from '../../languages/project.ts';
import { inspect } from '../guard/inspect.ts';
import { SAFETY_RULES } from '../guard/safety-rules.ts';
import { testChanges, tryOnBase } from '../shared/red.ts';
import { splitTests } from '../shared/test-hunks.ts';
import { listNames } from '../verify/faults.ts';

const NO_TEST = 'No test file was changed. Name a new one as this repository names its tests, and list it in `files`.';

export type Trial =
  Reproduction | { readonly status: 'green' | 'unusable'; readonly reason: string; readonly detail: string };

/** Runs the test hunks of a tree on the base commit, and freezes them if they are red. Its other edits are dropped. */
export async function tryTests(context: StageContext, project: Project, edited: string): Promise<Trial> {
  const { trees } = context.mirror;
  const { startTree } = pinsOf(context.state);
  const { tree } = await splitTests(trees, project, startTree, edited);
  const changes = await testChanges(context, project, tree);
  const detail = await trees.diff(startTree, tree);
  const faults = changes.length > 0 ? await inspect(context, { tree, declaredTests: [] }, SAFETY_RULES) : [NO_TEST];
  if (faults.length > 0) return { status: 'unusable', reason: faults.join('\n'), detail };

  const redness = await tryOnBase(context, changes);
  if (redness.status !== 'red') {
    return { status: redness.status, reason: redness.reason, detail: `${detail}\n${redness.output}` };
  }
  if (redness.gone.length === 0) return { status: 'red', tree, frozen: redness.frozen };
  const reason = `Existing tests must stay, and these are gone or skipped: ${listNames(redness.gone)}. Put them back.`;
  return { status: 'unusable', reason, detail };
}
