import { BudgetMeter } from '../../core/runner/budget.ts';
import { Interruption } from '../../core/runner/interruption.ts';
import type { Task } from '../../core/task/task.ts';
import type { LearningTrigger } from '../../store/occasions.ts';
import type { LearningJobContext } from './context.ts';
import type { AskDeps } from './lessons/ask.ts';
import { type Distillation, distil, saveLessons } from './lessons/distil.ts';
import type { EvidenceSource } from './lessons/evidence.ts';

/** The rest wait for the next run, so that a backlog does not hold up the other chores. */
const OCCASIONS_PER_RUN = 50;

/** Runs the learn stage on each occasion that is due. One that fails is logged and put off. */
export async function learnLessons(study: LearningJobContext): Promise<void> {
  const { repositoryId, parts, signal } = study;
  const { store, log } = parts;
  const archive: EvidenceSource = {
    store,
    repositoryId,
    secrets: parts.secrets,
    mirror: parts.mirrors.of(repositoryId),
    warn: (message) => log.warn({ repository: repositoryId }, message),
    fetch: (refs) => study.fetch(refs),
    writersWords: async (pull) => (await study.writersWords?.(pull)) ?? [],
  };

  for (const occasion of await store.occasions.due(repositoryId, OCCASIONS_PER_RUN)) {
    if (signal.aborted) return;
    await store.occasions.begin(repositoryId, occasion.key);
    const result = await tryToDistil(occasion, archive, study);
    if (result.ok) {
      await store.transaction(async (inside) => {
        const isFirst = await inside.occasions.finish(repositoryId, occasion.key);
        if (isFirst && result.lessons.length > 0) await saveLessons({ ...archive, store: inside }, result.lessons);
      });
    } else if (!signal.aborted) {
      log.warn({ repository: repositoryId, occasion: occasion.key, reason: result.reason }, 'Learning was put off');
      await store.occasions.postpone(repositoryId, occasion.key);
    }
  }
}

async function tryToDistil(
  occasion: LearningTrigger,
  archive: EvidenceSource,
  study: LearningJobContext,
): Promise<Distillation> {
  try {
    return await distil(occasion, archive, (task) => askerFor(task, study));
  } catch (error) {
    if (error instanceof Interruption) return { ok: false, reason: 'A budget is spent.' };
    return { ok: false, reason: error instanceof Error ? error.message : String(error) };
  }
}

function askerFor(task: Task, { parts, signal }: LearningJobContext): AskDeps {
  const { store, models, secrets, dailyLimits } = parts;
  const overrun = new AbortController();
  const model = models.pick({ taskId: task.id, stage: 'learn', tier: 'primary', name: task.settings.models.learn });
  return {
    model: new BudgetMeter(task, store.ledger, dailyLimits, overrun, signal).wrap(model, 'learn'),
    secrets,
    signal: AbortSignal.any([signal, overrun.signal]),
  };
}
