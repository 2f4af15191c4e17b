import { BudgetMeter } from '../../core/runner/budget.ts';
import { Interruption } from '../../core/runner/interruption.ts';
import type { Task } from '../../core/task/task.ts';
import type { LearningJobContext } from './context.ts';
import { repositoryScope } from './context.ts';
import type { AskDeps } from './lessons/ask.ts';
import { type Distillation, distil, saveLessons } from './lessons/distil.ts';
import type { EvidenceSource } from './lessons/evidence.ts';
import { countTry, dueTriggers, finishTrigger, postponeTrigger } from './triggers.ts';

/** Further triggers wait for the next run, so that a backlog does not hold up the repository's other jobs. */
const TRIGGERS_PER_RUN = 50;

/** Distils lessons from each trigger that is due. A trigger that fails is logged and retried later. */
export async function learnLessons(job: LearningJobContext): Promise<void> {
  const { repositoryId, deps, signal } = job;
  const source: EvidenceSource = {
    ...repositoryScope(deps, repositoryId),
    secrets: deps.secrets,
    mirror: deps.mirrors.of(repositoryId),
    fetch: (refs) => job.fetch(refs),
    maintainerComments: async (pull) => (await job.maintainerComments?.(pull)) ?? [],
  };

  for (const trigger of await dueTriggers(source, TRIGGERS_PER_RUN)) {
    if (signal.aborted) return;
    const { key } = trigger;
    await countTry(source, key);
    const result = await distil(trigger, source, (task) => chargedTo(task, job)).catch(toFailure);
    if (result.ok) {
      await deps.store.transaction(async (store) => {
        const isFirst = await finishTrigger({ ...source, store }, key);
        if (isFirst && result.lessons.length > 0) await saveLessons({ ...source, store }, result.lessons);
      });
    } else if (!signal.aborted) {
      deps.log.warn({ repository: repositoryId, trigger: key, reason: result.reason }, 'Learning was postponed');
      await postponeTrigger(source, key);
    }
  }
}

function toFailure(error: unknown): Distillation {
  if (error instanceof Interruption) return { ok: false, reason: 'A budget is spent.' };
  return { ok: false, reason: error instanceof Error ? error.message : String(error) };
}

/** The calls count towards the budgets of the task, its repository and its installation. */
function chargedTo(task: Task, { deps, signal }: LearningJobContext): AskDeps {
  const { store, models, secrets, dailyLimits } = deps;
  const overrun = new AbortController();
  const model = models.pick({ taskId: task.id, stage: 'learn', tier: 'primary', name: task.settings.models.learn });
  return {
    model: new BudgetMeter(task, store.ledger, dailyLimits, overrun, signal).wrap(model, 'learn'),
    secrets,
    signal: AbortSignal.any([signal, overrun.signal]),
  };
}
