import { rankFiles } from '../../codemap/rank.ts';
import type { LocatedFile } from '../../domain/notes.ts';
import { type Outcome, passed } from '../../domain/outcome.ts';
import { lastAttempt } from '../../pipeline/attempts.ts';
import type { StageContext } from '../context.ts';
import { startingTree } from '../shared/state.ts';

const FILES = 8;
const WITH_SNIPPETS = 3;

/** A hint for the next stage, never a wall. After a failure, its stack trace is part of the query. */
export async function locate({ task, state, mirror }: StageContext): Promise<Outcome<LocatedFile[]>> {
  const setback = lastAttempt(state)?.setback;
  const trace = setback?.type === 'failure' ? setback.failure.detail : '';
  const query = {
    title: task.brief.title,
    body: [task.brief.body, task.brief.discussion, ...state.guidance, trace].join('\n'),
  };
  const ranked = await rankFiles(await mirror.trees.files(startingTree(state)), query, FILES);
  return passed(ranked.map(({ path, snippet }, rank) => ({ path, snippet: rank < WITH_SNIPPETS ? snippet : '' })));
}
