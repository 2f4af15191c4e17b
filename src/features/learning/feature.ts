import { isDeepStrictEqual } from 'node:util';
import type { Section } from '../../agent/sections.ts';
import type { RunnerDeps } from '../../core/runner/deps.ts';
import { defineStage, type Feature, type StageDefinition, type StageWrapper } from '../../core/runner/stage.ts';
import { defineNote } from '../../core/task/notes.ts';
import { passed } from '../../core/task/outcome.ts';
import type { Stage } from '../../core/task/routes.ts';
import { hasEnded, pinsOf, type State } from '../../core/task/state.ts';
import type { Notice, Task } from '../../core/task/task.ts';
import { milestoneLine } from '../../messages/cost.ts';
import { DatabaseLost, retryWhileDbDown } from '../../store/outage.ts';
import { skippedPages } from '../specialists/messages.ts';
import type { TaskScope } from './context.ts';
import { factsAtBase, factsSchema, recordFlaky, testAdvice } from './facts.ts';
import { recall, refreshRecall } from './recall.ts';
import { describeRecall, patternNotices, recallPrompt } from './recall-messages.ts';
import { type RecallScope, recallNote } from './recall-types.ts';
import { milestoneOf, recordTask } from './record-task.ts';

export interface RecallDeps extends Pick<RunnerDeps, 'store' | 'mirrors' | 'secrets' | 'log'> {
  readonly recallScope: RecallScope;
}

const factsNote = defineNote('facts', factsSchema);

/** Recall is a stage so that its result is saved once, and every prompt and the pull request show the same. */
export function recallStage(deps: RecallDeps): StageDefinition<'recall'> {
  return defineStage({
    name: 'recall',
    async run({ task, state, mirror, model, signal, saveNotes }) {
      const { start, startTree } = pinsOf(state);
      const files = await mirror.trees.files(startTree);
      const recalled = await recall({ ...taskScope(deps, task), mirror, start, files, model, signal });
      await saveNotes(() => ({ requestedStages: recalled.specialist?.stages ?? [] }));
      return passed(recalled);
    },
    findings,
  });
}

function findings(state: State, reader: Stage): Section[] {
  const recalled = recallNote.read(state);
  const facts = reader === 'reproduce' || reader === 'code' ? factsNote.read(state) : null;
  return [
    { tag: 'unreliable_tests', text: facts && testAdvice(facts), need: 'spare' },
    { tag: 'specialist_advice', text: recalled?.specialist?.instructions, need: 'spare' },
    { tag: 'learned_in_this_repository', text: recalled && recallPrompt(recalled), share: 0.15, need: 'spare' },
  ];
}

/**
 * Records what each task shows about its repository, and keeps a running task's recall up to date. "Learnings" is the
 * umbrella term for all that a repository's tasks can recall: lessons and rules, facts about tests, and past tasks.
 */
export function learning(deps: RecallDeps): Feature {
  // Facts are only advice, so an error in saving them does not affect the task.
  const logError = (task: Task) => (error: unknown) =>
    void deps.log.error({ err: error, task: task.id }, "The repository's facts could not be saved");
  const recordingFlaky: StageWrapper<'verify'> = async ({ task }, run) => {
    const outcome = await run();
    if (outcome.status === 'passed')
      await recordFlaky(taskScope(deps, task), outcome.output.flaky).catch(logError(task));
    return outcome;
  };
  return {
    wrapStages: {
      async prepare({ task, state, checkouts, saveNotes }, run): ReturnType<typeof run> {
        const outcome = await run();
        if (outcome.status !== 'passed' || (outcome.output !== null && outcome.output !== 'slow')) return outcome;
        const baseline = await checkouts.baseline(pinsOf(state).base);
        const facts = await factsAtBase(taskScope(deps, task), baseline).catch(logError(task));
        await saveNotes(() => factsNote.write(facts ?? null));
        return outcome;
      },
      verify: recordingFlaky,
      suite: (context, run) => recordingFlaky(context, run),
    },
    async beforeStages(task, saveNotes, signal): Promise<void> {
      const saved = recallNote.read(task.state);
      const current = saved && (await retryWhileDbDown(signal, () => refreshRecall(saved, taskScope(deps, task))));
      if (isDeepStrictEqual(current, saved)) return;
      await saveNotes(() => ({ ...recallNote.write(current), requestedStages: current?.specialist?.stages ?? [] }));
    },
    async afterTask(task): Promise<void> {
      if (deps.recallScope.type === 'replay') return;
      await recordTask(taskScope(deps, task), deps.mirrors.of(task.repositoryId)).catch((error: unknown) => {
        // Only an outage is worth a retry. Any other error would repeat, and must not affect the task's result.
        if (error instanceof DatabaseLost) throw error;
        deps.log.error({ err: error, task: task.id }, "A task's trajectory could not be saved");
      });
    },
    notices: (task) => notices(deps, task),
    pullRequestNote: (state) => describeRecall(recallNote.read(state)),
  };
}

function taskScope({ store, recallScope, secrets, log }: RecallDeps, task: Task): TaskScope {
  const warn = (message: string): void => log.warn({ task: task.id }, message);
  return { store, repositoryId: task.repositoryId, warn, task, recallScope, secrets };
}

async function notices(deps: RecallDeps, task: Task): Promise<Notice[]> {
  const recalled = recallNote.read(task.state);
  const milestone = hasEnded(task.state.status) ? await milestoneOf(taskScope(deps, task), task.id) : null;
  const lines = [
    skippedPages(recalled?.skippedPages),
    ...patternNotices(recalled),
    milestone && milestoneLine(milestone),
  ];
  return lines.flatMap((text) => (text ? { text, isWarning: false } : []));
}
