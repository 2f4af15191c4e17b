import { rankFiles } from '../../codemap/rank.ts';
import type { LocatedFile } from '../../domain/notes.ts';
import { type Outcome, passed } from '../../domain/outcome.ts';
import { lastAttempt } from '../../pipeline/attempts.ts';
import type { StageContext } from '../context.ts';
import { startingTree } from '../shared/state.ts';

const FILES = 8;
const WITH_SNIPPETS = 3;
/** A file that scores less than this share of the best one is noise. */
const WEAK_BELOW = 0.5;

/** A hint for the next stage, never a wall. After a failure, its stack trace is part of the query. */
export async function locate({ task, state, mirror }: StageContext): Promise<Outcome<LocatedFile[]>> {
  const setback = lastAttempt(state)?.setback;
  const trace = setback?.type === 'failure' ? setback.failure.detail : '';
  const query = {
    title: task.brief.title,
    body: [task.brief.body, task.brief.discussion, ...state.guidance, trace].join('\n'),
  };
  const ranked = await rankFiles(await mirror.trees.files(startingTree(state)), query, FILES);
  const close = ranked.filter(({ score }) => score >= (ranked[0]?.score ?? 0) * WEAK_BELOW);
  return passed(close.map(({ path, snippet }, rank) => ({ path, snippet: rank < WITH_SNIPPETS ? snippet : '' })));
}
