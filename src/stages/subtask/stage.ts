import { defineStage, type StageContext } from '../../core/runner/stage.ts';
import type { Outcome } from '../../core/task/outcome.ts';

/** Opens an issue for the prerequisite that the arbiter named. */
export const subtask = defineStage({ name: 'subtask', run });

function run({ task, state, host }: StageContext): Promise<Outcome<number>> {
  const ruling = state.deadlock?.ruling;
  if (!ruling) throw new Error('A subtask was asked for with no ruling.');
  const [title = `Prerequisite of: ${task.brief.title}`, ...steps] = ruling.conditions;
  const body = [ruling.reason, ...steps.map((step) => `- ${step}`)].join('\n\n');
  return host.openSubtask({ key: `${task.id}:${state.attempts.length}`, title, body });
}
