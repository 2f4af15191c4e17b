import { defineStage, type StageContext } from '../../core/runner/stage.ts';
import type { Change } from '../../core/task/change.ts';
import { type Outcome, passed, skipped } from '../../core/task/outcome.ts';
import { changeOf, pinsOf } from '../../core/task/state.ts';
import { editSession } from '../code/edit-session.ts';
import { request } from '../shared/sections.ts';

/** Refactors a passing change. The pull request keeps the coder's title and summary. */
export const refactor = defineStage({ name: 'refactor', run });

async function run(context: StageContext): Promise<Outcome<Change>> {
  const { task, state, mirror } = context;
  const change = changeOf(state);
  const { startTree } = pinsOf(state);
  const outcome = await editSession(context, {
    from: change.tree,
    declared: change.declaredTests,
    prompts: [new URL('prompt.md', import.meta.url)],
    sections: [...request(task), { tag: 'change', text: await mirror.trees.diff(startTree, change.tree), share: 0.3 }],
    maxTurns: 20,
  });
  if (outcome.status !== 'passed') return outcome;
  const tree = outcome.output.status === 'done' ? outcome.output.change.tree : change.tree;
  if (tree === change.tree) return skipped('There was nothing to refactor.');

  const changed = new Set((await mirror.trees.changes(startTree, change.tree)).map(({ path }) => path));
  const extraFile = (await mirror.trees.changes(change.tree, tree)).find(({ path }) => !changed.has(path));
  return extraFile
    ? skipped(`The refactoring was dropped, because it also changed ${extraFile.path}.`)
    : passed({ ...change, tree });
}
