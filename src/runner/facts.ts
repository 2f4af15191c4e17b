import type { Task } from '../domain/task.ts';
import { factsAtBase, noteFlaky } from '../learnings/facts.ts';
import type { StageContext } from '../stages/context.ts';
import type { RunnerParts } from './parts.ts';

/** Facts are advice, so a fault in keeping them is only logged. */
export function factsFor(task: Task, { store, standpoint, services, log }: RunnerParts): StageContext['facts'] {
  const scene = { task, standpoint, store, secrets: services.secrets };
  const logged = (error: unknown): null => {
    log.error({ err: error, task: task.id }, "The repository's facts could not be kept");
    return null;
  };
  return {
    atBase: (baseline) => factsAtBase(scene, baseline).catch(logged),
    noteFlaky: async (names) => void (await noteFlaky(scene, names).catch(logged)),
  };
}
