import type { Pins } from '../../domain/change.ts';
import { failed, type Outcome, passed } from '../../domain/outcome.ts';
import type { StageContext } from '../context.ts';

/** Pins the commits that the task works between. */
export async function fetch({ host, mirror }: StageContext): Promise<Outcome<Pins>> {
  const heads = await host.fetch();
  if (heads.status !== 'passed') return heads;
  const clearance = await host.clear();
  if (clearance.status !== 'passed') return clearance;

  const { base: tip, head, trusted } = heads.output;
  const base = head ? await mirror.history.mergeBase(tip, head) : tip;
  if (!base) return failed({ type: 'patch', summary: 'The branch shares no history with its base.' });
  const start = head ?? tip;
  return passed({ base, start, startTree: await mirror.trees.of(start), trusted });
}
