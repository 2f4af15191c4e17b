import { type Outcome, skipped } from '../../core/task/outcome.ts';
import type { Stage } from '../../core/task/stage.ts';
import type { StageContext } from '../../stages/context.ts';
import { NO_EXPLORING } from './messages.ts';

/** They get the tool loop only where guided mode cannot serve, and then need its tools. */
const WRITING_STAGES: readonly Stage[] = ['reproduce', 'code'];

/** Guided mode cannot do this work, which goes to the tool loop. */
export interface Unserved {
  readonly status: 'unserved';
  readonly reason: string;
}

export function unserved(reason: string): Unserved {
  return { status: 'unserved', reason };
}

function isGuided({ model }: StageContext): boolean {
  return model.mode === 'guided';
}

/** Runs a stage in the way that its model's mode calls for, and tells when guided mode had to give way. */
export async function inMode<T>(
  context: StageContext,
  guided: () => Promise<Outcome<T> | Unserved>,
  toolLoop: () => Promise<Outcome<T>>,
): Promise<Outcome<T>> {
  if (!isGuided(context)) return toolLoop();
  const outcome = await guided();
  return outcome.status === 'unserved' ? { ...(await toolLoop()), unguided: outcome.reason } : outcome;
}

/** For an optional stage that is nothing without tools. */
export function unlessGuided<T>(
  stage: (context: StageContext) => Promise<Outcome<T>>,
): (context: StageContext) => Promise<Outcome<T>> {
  return async (context) => (isGuided(context) ? skipped(NO_EXPLORING) : stage(context));
}

export function mayExplore(context: StageContext): boolean {
  return !isGuided(context) || WRITING_STAGES.includes(context.stage);
}
