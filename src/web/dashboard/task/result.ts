import { z } from 'zod';
import { judge } from '../../../core/pipeline/verdicts.ts';
import { changeSchema } from '../../../core/task/change.ts';
import type { Finding, Severity } from '../../../core/task/evidence.ts';
import {
  type Evidence,
  evidenceSchema,
  type Failure,
  type FrozenTests,
  frozenTestsSchema,
  reviewSchema,
  type Verdict,
} from '../../../core/task/evidence.ts';
import { type Measurement, measurementSchema } from '../../../core/task/measurements/index.ts';
import { locatedFileSchema, planSchema, rulingSchema } from '../../../core/task/notes.ts';
import { isCheck, type Stage } from '../../../core/task/routes.ts';
import type { ReviewMode } from '../../../core/task/settings.ts';
import type { Stop } from '../../../core/task/stop.ts';
import { count, exactLine, oneLine, shortSha } from '../../../lib/format.ts';
import { placeOf } from '../../../messages/evidence.ts';
import { describeMeasurement } from '../../../messages/measurements/index.ts';
import { type Content, type Html, html } from '../../html.ts';
import {
  badge,
  capitalised,
  dotted,
  nameList,
  output,
  prose,
  sentence,
  statusIcon,
  type Tone,
} from '../components/elements.ts';
import type { OutputView } from '../deps.ts';
import type { PastOutcome } from './timeline.ts';

// Renders what stages produce: failures, verdicts, evidence and other outputs.

const MAX_TESTS = 20;

const SEVERITY_TONES: Record<Severity, Tone> = { critical: 'bad', high: 'bad', medium: 'warning', low: 'off' };

/** A view is chosen by the output's shape, since several stages share one. The first that matches is used. */
const VIEWS: readonly OutputView[] = [
  viewFor(z.string(), prose),
  viewFor(evidenceSchema, (evidence) => evidenceView(evidence, null)),
  viewFor(z.object({ frozen: frozenTestsSchema }), ({ frozen }) => redSide(frozen)),
  viewFor(z.object({ measurement: measurementSchema }), ({ measurement }) => measurementView(measurement, null)),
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
  viewFor(z.unknown(), (stageOutput) => (stageOutput ? output(JSON.stringify(stageOutput, null, 2)) : null)),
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
  return (stageOutput) => {
    const parsed = schema.safeParse(stageOutput);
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

export function fieldList(fields: Record<string, string | number | string[] | null>): Html | null {
  const rows = Object.entries(fields).flatMap(([name, value]) => {
    const lines = [value ?? []].flat().map((line) => html`<p>${sentence(String(line))}</p>`);
    return lines.length > 0 ? html`<dt>${capitalised(name)}</dt><dd>${lines}</dd>` : [];
  });
  return rows.length > 0 ? html`<dl>${rows}</dl>` : null;
}

export function stopDetail(stop: Stop): Content {
  if ('failure' in stop) return failureView(stop.failure);
  if ('question' in stop) return prose(stop.question);
  if ('rule' in stop) return prose(stop.rule);
  return 'reason' in stop && prose(stop.reason);
}

function failureView({ summary, detail }: Failure): Html {
  return html`${prose(summary)}${output(detail)}`;
}

export function verdictView({ summary, note, blocking, findings, unseen, status }: Omit<Verdict, 'tree'>): Html {
  const effect = status === 'dismissed' ? 'dismissed by the arbiter' : 'blocks the change';
  const items = [...blocking.map((each) => finding(each, effect)), ...findings.map((each) => finding(each, null))];
  return html`
    ${prose(summary)}${items.length > 0 && html`<ul class="findings">${items}</ul>`}
    ${nameList('Files that this check did not see', unseen)}${status === 'dismissed' ? prose(note) : output(note)}`;
}

function finding({ severity, category, path, line, title, detail }: Finding, effect: string | null): Html {
  const location = path && html`<code>${exactLine(line ? `${path}:${line}` : path)}</code>`;
  return html`
    <li>
      <p>${badge(SEVERITY_TONES[severity], severity)} <strong>${sentence(title)}</strong></p>
      ${prose(detail)}${dotted(location, oneLine(category), effect)}
    </li>`;
}

/** `head` is the commit that was delivered, once there is one. */
export function evidenceView(evidence: Evidence, head: string | null): Html {
  const { proof } = evidence;
  const sides = 'frozen' in proof && [redSide(proof.frozen), greenSide(proof.frozen, proof.command, head)];
  return html`
    ${sides && html`<div class="proof">${sides}</div>`}
    ${'measurement' in proof && measurementView(proof.measurement, head)}
    ${proof.status === 'unproven' && prose(`Unproven. ${proof.reason}`)}
    <p class="hint">${suiteSummary(evidence)}</p>${output(evidence.incomplete ?? '')}
    ${proof.status !== 'proven' && nameList('New tests', evidence.added)}
    ${nameList('Failing on the base commit too', evidence.failingOnBase)}
    ${nameList('Cannot run in the sandbox', evidence.cannotRunHere)}
    ${nameList('Flaky', evidence.flaky)}${nameList('Removed or skipped', evidence.removed)}
    ${nameList('Existing tests whose original version fails', evidence.rewritten)}
    ${nameList('Changed lines that no test needs', evidence.unguarded.map(placeOf))}
    ${evidence.rules.map(({ gap }) => gap && html`<p class="hint">Not checked: ${gap}</p>`)}`;
}

export function redSide({ base, tests, output: printed }: FrozenTests): Html {
  const failures = tests
    .slice(0, MAX_TESTS)
    .map(({ name, message }) => html`<p class="prose">${exactLine(name)}</p>${output(message)}`);
  return onBase(base, html`${failures.length > 0 ? failures : output(printed)}${moreTests(tests.length)}`);
}

function greenSide({ tests }: FrozenTests, command: string, head: string | null): Html {
  const names = tests.slice(0, MAX_TESTS).map(({ name }) => html`<p class="prose">${exactLine(name)}</p>`);
  return onChange(head, html`${names}${moreTests(tests.length)}${output(`$ ${command}`)}`);
}

export function measurementView(measurement: Measurement, head: string | null): Html {
  const { red, output: printed, green, notes, gaps } = describeMeasurement(measurement);
  const before = onBase(measurement.base, html`${prose(red)}${output(printed)}`);
  if (green === null) return before;
  return html`
    <div class="proof">${before}${onChange(head, html`${prose(green)}${output(`$ ${measurement.command}`)}`)}</div>
    ${notes.map((note) => prose(note))}${gaps.map((gap) => html`<p class="hint">Not checked: ${sentence(gap)}</p>`)}`;
}

function onBase(base: string, content: Html): Html {
  return html`<div class="side bad"><h3>${statusIcon('bad')} Red on <code>${shortSha(base)}</code></h3>${content}</div>`;
}

function onChange(head: string | null, content: Html): Html {
  const where = head ? html`on <code>${shortSha(head)}</code>` : 'with the change';
  return html`<div class="side good"><h3>${statusIcon('good')} Green ${where}</h3>${content}</div>`;
}

function moreTests(total: number): Html | false {
  return total > MAX_TESTS && html`<p class="hint">and ${total - MAX_TESTS} more</p>`;
}

function suiteSummary({ extent, leftOut, passed, command, incomplete }: Evidence): Html {
  const run = html`<code>${exactLine(command ?? '')}</code>`;
  if (incomplete) return html`${count(passed, 'test')} passed, but the results of ${run} are incomplete:`;
  switch (extent) {
    case 'all':
      if (leftOut) {
        return html`${run}: ${passed.toLocaleString('en')} passing, none broken by the change. Not tested, since they do not depend on it: ${exactLine(leftOut.join(', '))}.`;
      }
      return html`Whole suite (${run}): ${passed.toLocaleString('en')} passing, none broken by the change.`;
    case 'affected':
      return html`The whole suite is too slow to run here. ${count(passed, 'affected test')} passed.`;
    case 'provisional':
      return html`${count(passed, 'affected test')} passed. The rest has yet to run.`;
    case 'exit-code':
      return html`${run} exits with 0.`;
    case 'none':
      return html`No test could be run.`;
  }
}
