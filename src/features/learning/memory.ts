import { isDeepStrictEqual } from 'node:util';
import type { Model } from '../../agent/model/types.ts';
import type { RunnerDeps } from '../../core/runner/deps.ts';
import type { LeasedTask } from '../../core/runner/leased-task.ts';
import type { Task } from '../../core/task/task.ts';
import { pinsOf } from '../../stages/shared/state.ts';
import { DatabaseLost, retryWhileDbDown } from '../../store/outage.ts';
import { recall, refreshRecall } from './recall.ts';
import type { Recall } from './recall-types.ts';
import { keepTrajectory, trajectoryOf } from './trajectory.ts';

export async function recallFor(task: Task, model: Model, parts: RunnerDeps, signal: AbortSignal): Promise<Recall> {
  const { store, recallScope, services, log } = parts;
  const mirror = parts.mirrors.of(task.repositoryId);
  const { start, startTree } = pinsOf(task.state);
  const files = await mirror.trees.files(startTree);
  const warn = (message: string): void => log.warn({ task: task.id }, message);
  return recall({ task, recallScope, store, mirror, start, files, model, secrets: services.secrets, signal, warn });
}

/** Saves any change that writers have made to the lessons and the specialist that the task recalled. */
export async function updateRecall(leased: LeasedTask, parts: RunnerDeps, signal: AbortSignal): Promise<void> {
  const { store, recallScope, services, log } = parts;
  const { task } = leased;
  const saved = task.state.notes.recall;
  if (!saved) return;
  const warn = (message: string): void => log.warn({ task: task.id }, message);
  const scene = { task, recallScope, store, secrets: services.secrets, warn };
  const current = await retryWhileDbDown(signal, () => refreshRecall(saved, scene));
  if (!isDeepStrictEqual(current, saved)) await leased.record({ type: 'recall-changed', recall: current });
}

/** Keeps the trajectory of a task that has ended. A fault that would come again is only logged: the task's own result stands. */
export async function remember({ id, repositoryId }: Task, parts: RunnerDeps): Promise<void> {
  const { store, recallScope, mirrors, services, log } = parts;
  if (recallScope.type === 'replay') return;
  try {
    const [task, bill] = [await store.tasks.get(id), await store.ledger.bill(id)];
    await keepTrajectory(store, await trajectoryOf(task, bill, mirrors.of(repositoryId), services.secrets));
    await store.milestones.mark(repositoryId, id);
  } catch (error) {
    if (error instanceof DatabaseLost) throw error;
    log.error({ err: error, task: id }, 'A task could not be remembered');
  }
}
