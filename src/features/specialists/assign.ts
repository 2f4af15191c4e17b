import { randomInt } from 'node:crypto';
import { isFollowUp, routeOf } from '../../core/task/routes.ts';
import type { RecallContext, TaskScope } from '../learning/context.ts';
import type { AssignedSpecialist, Recall } from '../learning/recall-types.ts';
import type { Subject } from '../learning/text-index.ts';
import { type CatalogEntry, listSpecialists, readRepositoryPages } from './catalog.ts';
import { enrolInTrial, storedSpecialists } from './queries.ts';
import { matchScorer } from './triggers.ts';
import type { Page } from './types.ts';

/** Picks at most one specialist for a task. A repeated call picks the same one. */
export async function assignSpecialist(
  context: RecallContext,
  subject: Subject,
): Promise<Pick<Recall, 'specialist' | 'skippedPages'>> {
  const { task, recallScope, mirror } = context;
  if (recallScope.type === 'replay') return { specialist: recallScope.specialist };

  const { kind, pins } = task.state;
  const repoPages = pins
    ? await readRepositoryPages(await mirror.trees.files(pins.trusted))
    : { pages: [], skipped: [] };
  const score = matchScorer({ ...subject, kind: kind === 'revise' ? task.brief.parentKind : kind });
  const matching = (await listSpecialists(repoPages.pages, await storedSpecialists(context))).filter(
    ({ page, origin }) => (task.settings.learning || origin !== 'grown') && score(page) > 0,
  );
  const bestActive = bestOf(matching, score);
  // A page that maintainers wrote is never withheld for an experiment.
  const canBeMerged = routeOf(kind).pushes && !isFollowUp(kind);
  const mayJoinTrial = canBeMerged && bestActive?.origin !== 'repository';
  const page = (mayJoinTrial ? await drawCandidate(context, matching) : null) ?? bestActive?.page;
  return { specialist: page ? toAssigned(page) : null, skippedPages: [...repoPages.skipped] };
}

export function toAssigned({ name, instructions, stages }: Page): AssignedSpecialist {
  return { name, instructions, stages };
}

/** Returns the best active match. The repository's own pages come before grown ones, and those before built-in ones. */
function bestOf(matching: readonly CatalogEntry[], score: (page: Page) => number): CatalogEntry | undefined {
  const active = matching.filter(({ status }) => status === 'active');
  return active.filter(({ origin }) => origin === active[0]?.origin).sort((a, b) => score(b.page) - score(a.page))[0];
}

/**
 * Enrols the task in the oldest trial that it matches, and flips a coin. Returns null if there is no such trial, or the
 * task is in the control group. The trial is not blind, since a pull request names its specialist.
 */
async function drawCandidate(scope: TaskScope, matching: readonly CatalogEntry[]): Promise<Page | null> {
  const onTrial = matching.filter(({ status }) => status === 'trial').map(({ page }) => page);
  const [oldest] = onTrial;
  if (!oldest) return null;
  const { name, hadCandidate } = await enrolInTrial(scope, scope.task.id, oldest.name, randomInt(2) === 1);
  return (hadCandidate && onTrial.find((page) => page.name === name)) || null;
}
