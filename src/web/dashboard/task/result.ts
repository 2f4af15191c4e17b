// What one run of a stage came to.
import { z } from 'zod';
import { judge } from '../../../core/pipeline/verdicts.ts';
import { changeSchema } from '../../../core/task/change.ts';
import { evidenceSchema, frozenTestsSchema, reviewSchema } from '../../../core/task/evidence.ts';
import { locatedFileSchema, planSchema, rulingSchema } from '../../../core/task/notes.ts';
import { isCheck, type Stage } from '../../../core/task/routes.ts';
import type { ReviewMode } from '../../../core/task/settings.ts';
import { type Recall, recallSchema } from '../../../features/learning/recall-types.ts';
import { type Content, type Html, html } from '../../html.ts';
import { capitalised, names, output, sentence, words } from '../components/elements.ts';
import { stopDetail } from './status.ts';
import type { PastOutcome } from './timeline.ts';
import { evidenceView, failureView, redSide, verdictView } from './verdicts.ts';

type View = (given: unknown) => Content;

/** Outputs go by their shape, since several stages share one. The first that fits is shown. */
const VIEWS: readonly View[] = [
  when(z.string(), words),
  when(evidenceSchema, (evidence) => evidenceView(evidence, null)),
  when(z.object({ frozen: frozenTestsSchema }), ({ frozen }) => redSide(frozen)),
  when(changeSchema, changeView),
  when(z.object({ change: changeSchema }), ({ change }) => changeView(change)),
  when(planSchema, ({ approach, steps }) => html`${words(approach)}${numberedList(steps)}`),
  when(rulingSchema, ({ ruling, reason, conditions }) =>
    titled(ruling, html`${words(reason)}${numberedList(conditions)}`),
  ),
  when(z.object({ status: z.string(), reason: z.string() }), ({ status, reason }) => titled(status, words(reason))),
  when(z.array(locatedFileSchema), (files) =>
    names(
      'Likeliest files',
      files.map(({ path }) => path),
    ),
  ),
  when(recallSchema, recallView),
  when(z.record(z.string(), z.union([z.string(), z.number(), z.array(z.string()), z.null()])), fields),
  when(z.unknown(), (given) => (given ? output(JSON.stringify(given, null, 2)) : null)),
];

export function resultView(stage: Stage, outcome: PastOutcome, mode: ReviewMode): Content {
  switch (outcome.status) {
    case 'failed':
      return failureView(outcome.failure);
    case 'skipped':
    case 'errored':
      return words(outcome.reason);
    case 'held':
      return titled(outcome.wait.cause, stopDetail(outcome.wait));
    case 'cancelled':
      return titled(outcome.cancellation.cause, stopDetail(outcome.cancellation));
    case 'passed': {
      const review = reviewSchema.safeParse(outcome.output).data;
      if (review && isCheck(stage)) return verdictView(judge(stage, review, mode));
      return VIEWS.values()
        .map((view) => view(outcome.output))
        .find((content) => content !== false);
    }
  }
}

export function changeView({ title, summary }: { title: string; summary: string }): Html {
  return html`<p><strong>${sentence(title)}</strong></p>${words(summary)}`;
}

function when<Shape>(schema: z.ZodType<Shape>, view: (shape: Shape) => Html | null): View {
  return (given) => {
    const parsed = schema.safeParse(given);
    return parsed.success && view(parsed.data);
  };
}

function recallView({ lessons, related, patterns, likelyFiles, specialist }: Recall): Html | null {
  return fields({
    lessons: lessons.map(({ text }) => text),
    'related work': related.map((work) => (work.type === 'task' ? work.title : work.subject)),
    'failure patterns': patterns.map(({ summary }) => summary),
    'likely files': likelyFiles,
    specialist: specialist?.name ?? null,
  });
}

function titled(code: string, body: Content): Html {
  return html`<p><strong>${capitalised(code.replaceAll(/[-_]/g, ' '))}</strong></p>${body}`;
}

function numberedList(items: readonly string[]): Html | null {
  return items.length > 0
    ? html`<ol class="numbered">${items.map((item) => html`<li>${sentence(item)}</li>`)}</ol>`
    : null;
}

function fields(given: Record<string, string | number | string[] | null>): Html | null {
  const rows = Object.entries(given).flatMap(([name, value]) => {
    const lines = [value ?? []].flat().map((line) => html`<p>${sentence(String(line))}</p>`);
    return lines.length > 0 ? html`<dt>${capitalised(name)}</dt><dd>${lines}</dd>` : [];
  });
  return rows.length > 0 ? html`<dl>${rows}</dl>` : null;
}
