import type { Progress } from '../core/task/task.ts';
import { paragraphs } from '../lib/format.ts';
import { describeBill } from './cost.ts';
import { describeEvidence, describeGaps } from './evidence.ts';
import { describeFinding } from './findings.ts';
import { describeLimits, previewRoute } from './plan.ts';
import { offerRecipe } from './recipe.ts';
import { bullets, code, prose } from './safe-markdown.ts';

/** The output of a successful `redgreen fix`. */
export function localSuccess({ task: { state }, bill }: Progress): string {
  if (!state.delivery) return paragraphs(prose(state.answer ?? '', 30_000), describeBill(bill));
  const { branch, head } = state.delivery;
  const remarks = Object.values(state.candidate?.verdicts ?? {}).flatMap(({ blocking, findings }) => [
    ...blocking,
    ...findings,
  ]);
  return paragraphs(
    prose(state.candidate?.change.summary ?? '', 3000),
    describeEvidence(state, head),
    describeGaps(state),
    remarks.length > 0 && `Comments from the review:\n${bullets(remarks.map(describeFinding))}`,
    offerRecipe(state),
    describeBill(bill),
    `The change is on the branch ${code(branch)}. See it with: git show ${branch}`,
  );
}

/** The output of `redgreen fix --dry-run`. */
export function dryRun({ task, steps }: Progress, toolchain: string, models: ReadonlyMap<string, string>): string {
  const byModel = [...Map.groupBy(models, ([, model]) => model)].map(
    ([model, stages]) => `${model} (${stages.map(([stage]) => stage).join(', ')})`,
  );
  return [
    `Route, if triage finds a fix or a feature: ${previewRoute(steps).join(' → ')}`,
    `Toolchain: ${toolchain}`,
    `Models: ${byModel.join('; ')}`,
    `Limits: ${describeLimits(task.settings.limits, task.settings.limits.attempts)}`,
    'Nothing was run, and no model was asked.',
  ].join('\n');
}
