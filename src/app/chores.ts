import type { LearningJobContext } from '../features/learning/job-context.ts';
import { learnLessons } from '../features/learning/learn.ts';
import { tendSpecialists } from '../features/specialists/maintain.ts';

/** What is done for a repository after a task or a pull request has ended, in this order. */
const CHORES: readonly ((study: LearningJobContext) => Promise<void>)[] = [learnLessons, tendSpecialists];

export async function doChores(study: LearningJobContext): Promise<void> {
  using _mirror = study.parts.mirrors.hold(study.repositoryId);
  for (const chore of CHORES) if (!study.signal.aborted) await chore(study);
}
