import type { Warn } from '../../store/records.ts';
import type { Store } from '../../store/store.ts';
import { judgedCases } from './backtest-plan.ts';
import { ageOf, isSpent } from './life.ts';
import { rewardOf, settledInOrder } from './reward.ts';
import type { Entry } from './shelf.ts';
import { judgeTrial } from './trial.ts';
import type { Job, Profile, Specialist } from './types.ts';

const STATUS_AFTER_TRIAL = { graduated: 'active', archived: 'archived', inconclusive: 'inconclusive' } as const;

/** Ends the trials that are decided, and archives the grown specialists that have declined. It asks no model. */
export async function reviewCareers(store: Store, repositoryId: string, now: Date, warn: Warn): Promise<void> {
  for (const specialist of await store.specialists.all(repositoryId, warn)) {
    const { name, page, status, since } = specialist;
    if (status === 'trial') await reviewTrial(store, repositoryId, specialist, now);
    if (status === 'active' && page && isSpent(await jobsSince(store, repositoryId, name, since, now))) {
      await store.specialists.move(repositoryId, specialist, 'archived', 'record');
    }
  }
}

async function reviewTrial(store: Store, repositoryId: string, specialist: Specialist, now: Date): Promise<void> {
  const { trials, specialists } = store;
  // A reward is written once, so that a pull request that is reopened cannot rewrite a bet that was settled.
  for (const { taskId, isMerged } of settledInOrder(await trials.unsettled(repositoryId, specialist.name), now)) {
    await trials.settle(taskId, isMerged);
  }
  const { result } = judgeTrial(await trials.observations(repositoryId, specialist.name));
  if (result !== 'open') await specialists.move(repositoryId, specialist, STATUS_AFTER_TRIAL[result], 'trial');
}

async function jobsSince(
  store: Store,
  repositoryId: string,
  name: string,
  since: string | null,
  now: Date,
): Promise<Job[]> {
  return settledInOrder(await store.specialists.courses(repositoryId, name, since), now);
}

/** Its record holds every task that it was given. Its age goes by the settled ones since it last became active. */
export async function profileOf(store: Store, repositoryId: string, entry: Entry, now: Date): Promise<Profile> {
  const { page, origin, status, stored } = entry;
  const courses = await store.specialists.courses(repositoryId, page.name, null);
  return {
    page,
    origin,
    status,
    decidedBy: stored?.decidedBy ?? null,
    age: ageOf(await jobsSince(store, repositoryId, page.name, stored?.since ?? null, now)),
    jobs: courses.map((course) => ({ ...course, isMerged: rewardOf(course, now) === true })),
    backtest: origin === 'grown' ? judgedCases(await store.trials.backtest(repositoryId, page.name)) : [],
    trial: origin === 'grown' ? await store.trials.observations(repositoryId, page.name) : [],
  };
}
