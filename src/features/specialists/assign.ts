import { randomInt } from 'node:crypto';
import { isFollowUp, routeOf } from '../../core/task/routes.ts';
import type { RecallContext } from '../learning/context.ts';
import type { AssignedSpecialist, Recall } from '../learning/recall-types.ts';
import type { Subject } from '../learning/text-index.ts';
import { type CatalogEntry, listSpecialists, readRepositoryPages } from './catalog.ts';
import { matchScorer } from './triggers.ts';
import type { Page } from './types.ts';

/** At most one specialist for a task. Asking again gives the same answer. */
export async function assignSpecialist(
  scene: RecallContext,
  subject: Subject,
): Promise<Pick<Recall, 'specialist' | 'skippedPages'>> {
  const { task, recallScope, store, mirror, warn } = scene;
  if (recallScope.type === 'replay') return { specialist: recallScope.specialist };

  const { kind, pins } = task.state;
  const own = pins ? await readRepositoryPages(await mirror.trees.files(pins.trusted)) : { pages: [], skipped: [] };
  const fit = matchScorer({ ...subject, kind: kind === 'revise' ? task.brief.parentKind : kind });
  const matching = (await listSpecialists(own.pages, await store.specialists.all(task.repositoryId, warn))).filter(
    ({ page, origin }) => (task.settings.learning || origin !== 'grown') && fit(page) > 0,
  );
  const usual = bestOf(matching, fit);
  // A page that maintainers wrote is never withheld for an experiment.
  const canBeMerged = routeOf(kind).pushes && !isFollowUp(kind);
  const mayBeTried = canBeMerged && usual?.origin !== 'repository';
  const page = (mayBeTried ? await drawCandidate(scene, matching) : null) ?? usual?.page;
  return { specialist: page ? toAssigned(page) : null, skippedPages: [...own.skipped] };
}

export function toAssigned({ name, instructions, stages }: Page): AssignedSpecialist {
  return { name, instructions, stages };
}

/** The best fit among the active ones of the foremost origin. */
function bestOf(matching: readonly CatalogEntry[], fit: (page: Page) => number): CatalogEntry | undefined {
  const active = matching.filter(({ status }) => status === 'active');
  return active.filter(({ origin }) => origin === active[0]?.origin).sort((a, b) => fit(b.page) - fit(a.page))[0];
}

/** Enters the task in the oldest trial that it matches. Null where there is none, and in the baseline's arm. */
async function drawCandidate({ task, store }: RecallContext, matching: readonly CatalogEntry[]): Promise<Page | null> {
  const onTrial = matching.filter(({ status }) => status === 'trial').map(({ page }) => page);
  const [oldest] = onTrial;
  if (!oldest) return null;
  const { name, hadCandidate } = await store.trials.enter(task, oldest.name, randomInt(2) === 1);
  return (hadCandidate && onTrial.find((page) => page.name === name)) || null;
}
