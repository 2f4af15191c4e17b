import { type Outcome, passed } from '../../domain/outcome.ts';
import type { Recall } from '../../domain/recall.ts';
import type { StageContext } from '../context.ts';

/** A stage of its own, so that what was recalled is saved once, and every prompt and the pull request show the same. */
export async function recall(context: StageContext): Promise<Outcome<Recall>> {
  return passed(await context.recall());
}
