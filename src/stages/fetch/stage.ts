import type { StageContext } from '../../core/runner/stage.ts';
import { defineStage } from '../../core/runner/stage.ts';
import type { Pins } from '../../core/task/change.ts';
import { failed, type Outcome, passed } from '../../core/task/outcome.ts';
import { missingReviewRules } from '../shared/repository-rules.ts';

/** Pins the commits that the task works between. */
export const fetch = defineStage({ name: 'fetch', run });

async function run(context: StageContext): Promise<Outcome<Pins>> {
  const { host, mirror } = context;
  const heads = await host.fetch();
  if (heads.status !== 'passed') return heads;
  const clearance = await host.preflight();
  if (clearance.status !== 'passed') return clearance;

  const { base: tip, head, trusted } = heads.output;
  // Found now, it costs nothing, and a retry pins the commit that mends it.
  const lack = await missingReviewRules(context, trusted);
  if (lack) return lack;
  const base = head ? await mirror.history.mergeBase(tip, head) : tip;
  if (!base) return failed({ type: 'patch', summary: 'The branch shares no history with its base.' });
  const start = head ?? tip;
  return passed({ base, start, startTree: await mirror.trees.of(start), trusted });
}
