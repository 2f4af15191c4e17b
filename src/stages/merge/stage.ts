import { defineStage, type StageContext } from '../../core/runner/stage.ts';
import { failed, type Outcome, type Outputs, passed } from '../../core/task/outcome.ts';
import { pinsOf } from '../../core/task/state.ts';

/** Merges the base branch into the pull request. From here on, the task's base is that branch's tip. */
export const merge = defineStage({ name: 'merge', run });

async function run({ host, mirror, state }: StageContext): Promise<Outcome<Outputs['merge']>> {
  const heads = await host.fetch();
  if (heads.status !== 'passed') return heads;
  const pins = pinsOf(state);
  const { base } = heads.output;
  if (await mirror.history.contains(pins.start, base)) {
    return failed({ type: 'patch', summary: 'The branch already holds every commit of its base.' });
  }
  const { tree, conflicts } = await mirror.history.merge(pins.start, base);
  return passed({ pins: { ...pins, base, startTree: tree }, tree, conflicts, title: 'Merge the base branch' });
}
