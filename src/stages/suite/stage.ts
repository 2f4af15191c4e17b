import { defineStage } from '../../core/runner/stage.ts';
import { changeOf } from '../../core/task/state.ts';
import { byWholeSuite } from '../verify/stage.ts';

/** Runs the whole suite where `verify` ran only a part of it. The further rules of proof have judged this tree already. */
export const suite = defineStage({
  name: 'suite',
  run: async (context) => byWholeSuite(context, await context.checkouts.project(changeOf(context.state).tree)),
});
