import { defineStage, type StageContext } from '../../core/runner/stage.ts';
import type { Evidence } from '../../core/task/evidence.ts';
import type { Outcome } from '../../core/task/outcome.ts';
import { changeOf } from '../../core/task/state.ts';
import { EarlyProof } from '../verify/early-proof.ts';
import { byWholeSuite } from '../verify/stage.ts';

/** Runs the whole suite where `verify` ran only a part of it. The further rules of proof have judged this tree already. */
export const suite = defineStage({ name: 'suite', run });

async function run(context: StageContext): Promise<Outcome<Evidence>> {
  const project = await context.checkouts.project(changeOf(context.state).tree);
  await using early = new EarlyProof(context, project);
  return await byWholeSuite(context, project, early);
}
