import { z } from 'zod';
import { judge } from '../../../core/pipeline/verdicts.ts';
import { changeSchema } from '../../../core/task/change.ts';
import { evidenceSchema, frozenTestsSchema, reviewSchema } from '../../../core/task/evidence.ts';
import { locatedFileSchema, planSchema, rulingSchema } from '../../../core/task/notes.ts';
import { isCheck, type Stage } from '../../../core/task/routes.ts';
import type { ReviewMode } from '../../../core/task/settings.ts';
import { type Content, type Html, html } from '../../html.ts';
import { capitalised, nameList, output, prose, sentence } from '../components/elements.ts';
import type { OutputView } from '../deps.ts';
import { stopDetail } from './status.ts';
import type { PastOutcome } from './timeline.ts';
import { evidenceView, failureView, redSide, verdictView } from './verdicts.ts';

// Renders the outcome of one run of a stage.

/** A view is chosen by the output's shape, since several stages share one. The first that matches is used. */
const VIEWS: readonly OutputView[] = [
  viewFor(z.string(), prose),
  viewFor(evidenceSchema, (evidence) => evidenceView(evidence, null)),
  viewFor(z.object({ frozen: frozenTestsSchema }), ({ frozen }) => redSide(frozen)),
  viewFor(changeSchema, changeView),
  viewFor(z.object({ change: changeSchema }), ({ change }) => changeView(change)),
  viewFor(planSchema, ({ approach, steps }) => html`${prose(approach)}${numberedList(steps)}`),
  viewFor(rulingSchema, ({ ruling, reason, conditions }) =>
    titled(ruling, html`${prose(reason)}${numberedList(conditions)}`),
  ),
  viewFor(z.object({ status: z.string(), reason: z.string() }), ({ status, reason }) => titled(status, prose(reason))),
  viewFor(z.array(locatedFileSchema), (files) =>
    nameList(
      'Likeliest files',
      files.map(({ path }) => path),
    ),
  ),
  viewFor(z.record(z.string(), z.union([z.string(), z.number(), z.array(z.string()), z.null()])), fieldList),
  viewFor(z.unknown(), (given) => (given ? output(JSON.stringify(given, null, 2)) : null)),
];

export function resultView(
  stage: Stage,
  outcome: PastOutcome,
  mode: ReviewMode,
  featureViews: readonly OutputView[],
): Content {
  switch (outcome.status) {
    case 'failed':
      return failureView(outcome.failure);
    case 'skipped':
    case 'errored':
      return prose(outcome.reason);
    case 'held':
      return titled(outcome.wait.cause, stopDetail(outcome.wait));
    case 'cancelled':
      return titled(outcome.cancellation.cause, stopDetail(outcome.cancellation));
    case 'passed': {
      const review = reviewSchema.safeParse(outcome.output).data;
      if (review && isCheck(stage)) return verdictView(judge(stage, review, mode));
      return [...featureViews, ...VIEWS]
        .values()
        .map((view) => view(outcome.output))
        .find((content) => content !== false);
    }
  }
}

export function changeView({ title, summary }: { title: string; summary: string }): Html {
  return html`<p><strong>${sentence(title)}</strong></p>${prose(summary)}`;
}

/** Makes a view for outputs that match the schema. */
export function viewFor<Shape>(schema: z.ZodType<Shape>, view: (shape: Shape) => Html | null): OutputView {
  return (given) => {
    const parsed = schema.safeParse(given);
    return parsed.success && view(parsed.data);
  };
}

function titled(code: string, body: Content): Html {
  return html`<p><strong>${capitalised(code.replaceAll(/[-_]/g, ' '))}</strong></p>${body}`;
}

function numberedList(items: readonly string[]): Html | null {
  return items.length > 0
    ? html`<ol class="numbered">${items.map((item) => html`<li>${sentence(item)}</li>`)}</ol>`
    : null;
}

export function fieldList(given: Record<string, string | number | string[] | null>): Html | null {
  const rows = Object.entries(given).flatMap(([name, value]) => {
    const lines = [value ?? []].flat().map((line) => html`<p>${sentence(String(line))}</p>`);
    return lines.length > 0 ? html`<dt>${capitalised(name)}</dt><dd>${lines}</dd>` : [];
  });
  return rows.length > 0 ? html`<dl>${rows}</dl>` : null;
}
