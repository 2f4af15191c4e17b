import { defineStage, type StageContext } from '../../core/runner/stage.ts';
import type { Pins } from '../../core/task/change.ts';
import { failed, type Outcome, passed } from '../../core/task/outcome.ts';
import { missingReviewRules } from '../shared/repository-rules.ts';

/** Fetches the branches, and records (pins) the commits that later stages work against. */
export const fetch = defineStage({ name: 'fetch', run });

async function run(context: StageContext): Promise<Outcome<Pins>> {
  const { host, mirror } = context;
  const heads = await host.fetch();
  if (heads.status !== 'passed') return heads;
  const preflight = await host.preflight();
  if (preflight.status !== 'passed') return preflight;

  const { base: tip, head, trusted } = heads.output;
  // Check for custom review rules now, before any model call. A retry then pins the commit that adds them.
  const rulesError = await missingReviewRules(context, trusted);
  if (rulesError) return rulesError;
  const base = head ? await mirror.history.mergeBase(tip, head) : tip;
  if (!base) return failed({ type: 'patch', summary: 'The branch shares no history with its base.' });
  const start = head ?? tip;
  return passed({ base, start, startTree: await mirror.trees.of(start), trusted });
}
