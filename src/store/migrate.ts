import { type Migration, Migrator } from 'kysely/migration';
import { UsageError } from '../lib/usage-error.ts';
import * as tasks from './migrations/001-tasks.ts';
import * as followThrough from './migrations/002-follow-through.ts';
import * as trajectories from './migrations/003-trajectories.ts';
import * as lessons from './migrations/004-lessons.ts';
import * as specialists from './migrations/005-specialists.ts';
import * as factsAndMilestones from './migrations/006-facts-and-milestones.ts';
import * as operations from './migrations/007-operations.ts';
import * as dashboard from './migrations/008-dashboard.ts';
import * as chargeKeys from './migrations/009-charge-keys.ts';
import * as githubLinks from './migrations/010-github-links.ts';
import * as recipes from './migrations/011-recipes.ts';
import * as ignoredEvents from './migrations/012-ignored-events.ts';
import * as pullHeads from './migrations/013-pull-heads.ts';
import type { Database } from './tables.ts';

/** A released migration is never edited: a change to the schema is a new one. */
const MIGRATIONS: Record<string, Migration> = {
  '001-tasks': tasks,
  '002-follow-through': followThrough,
  '003-trajectories': trajectories,
  '004-lessons': lessons,
  '005-specialists': specialists,
  '006-facts-and-milestones': factsAndMilestones,
  '007-operations': operations,
  '008-dashboard': dashboard,
  '009-charge-keys': chargeKeys,
  '010-github-links': githubLinks,
  '011-recipes': recipes,
  '012-ignored-events': ignoredEvents,
  '013-pull-heads': pullHeads,
};

/** Safe when several processes start at once: the migrator holds a lock. */
export async function migrate(db: Database): Promise<void> {
  const migrator = new Migrator({ db, provider: { getMigrations: async () => MIGRATIONS } });
  const { error } = await migrator.migrateToLatest();
  if (error instanceof Error && /previously executed migration .* is missing/.test(error.message)) {
    throw new UsageError('The database was written by a later release of Redgreen. Run that release, or a later one.');
  }
  if (error) throw error;
}
