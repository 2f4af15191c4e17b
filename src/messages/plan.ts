import { type Stage, traitsOf } from '../core/task/routes.ts';
import type { Limits } from '../core/task/settings.ts';
import type { Progress, ProgressStep } from '../core/task/task.ts';
import { count, paragraphs } from '../lib/format.ts';
import { phrase, prose } from './safe-markdown.ts';

export function shownSteps(steps: readonly ProgressStep[]): ProgressStep[] {
  return steps.filter(({ stage }) => !traitsOf(stage).hidden);
}

/** Lists a dry run's stages. Its task has a preset kind and so skips triage, which is inserted here. */
export function previewRoute(steps: readonly ProgressStep[]): Stage[] {
  const stages = shownSteps(steps).map(({ stage }) => stage);
  return stages.toSpliced(stages.indexOf('vision') + 1, 0, 'triage');
}

export function describeLimits(limits: Limits, attempts: number): string {
  const spend = [`${limits.minutes} minutes`, `$${limits.usd}`, count(limits.tokens, 'token')];
  return [count(attempts, 'attempt'), ...spend, count(limits.files, 'file'), count(limits.lines, 'changed line')].join(
    ', ',
  );
}

export function describePlan({ task, steps, attempt }: Progress): string {
  const { plan } = task.state.notes;
  return paragraphs(
    plan && prose(plan.approach, 4000),
    plan?.steps.map((step, i) => `${i + 1}. ${phrase(step, 1000)}`).join('\n'),
    `Route (${task.state.kind}): ${shownSteps(steps)
      .map(({ stage }) => stage)
      .join(' → ')}`,
    `Limits: ${describeLimits(task.settings.limits, attempt.of)}.`,
  );
}
