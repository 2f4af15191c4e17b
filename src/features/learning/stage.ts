import { type Outcome, passed } from '../../core/task/outcome.ts';
import type { StageContext } from '../../stages/context.ts';
import type { Recall } from './recall-types.ts';

/** A stage of its own, so that what was recalled is saved once, and every prompt and the pull request show the same. */
export async function recall(context: StageContext): Promise<Outcome<Recall>> {
  return passed(await context.recall());
}
