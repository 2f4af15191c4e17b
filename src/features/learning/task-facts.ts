import type { RunnerDeps } from '../../core/runner/deps.ts';
import type { Task } from '../../core/task/task.ts';
import type { StageContext } from '../../stages/context.ts';
import { factsAtBase, noteFlaky } from './facts.ts';

/** Facts are advice, so a fault in keeping them is only logged. */
export function factsFor(task: Task, { store, recallScope, services, log }: RunnerDeps): StageContext['facts'] {
  const scene = { task, recallScope, store, secrets: services.secrets };
  const logged = (error: unknown): null => {
    log.error({ err: error, task: task.id }, "The repository's facts could not be kept");
    return null;
  };
  return {
    atBase: (baseline) => factsAtBase(scene, baseline).catch(logged),
    noteFlaky: async (names) => void (await noteFlaky(scene, names).catch(logged)),
  };
}
