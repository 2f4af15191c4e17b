import type { Verdict } from '../../../core/task/evidence.ts';
import { checkSchema } from '../../../core/task/routes.ts';
import type { Candidate, State } from '../../../core/task/state.ts';
import { type Bill, hasOutsiderText, type Progress, type Task } from '../../../core/task/task.ts';
import { count, exactLine } from '../../../lib/format.ts';
import { type Html, html } from '../../html.ts';
import { diff } from '../components/diff.ts';
import {
  badge,
  capitalised,
  dotted,
  output,
  prose,
  section,
  statusIcon,
  type Tone,
  table,
} from '../components/elements.ts';
import { FINE_DIGITS, money, proofBadge } from '../components/format.ts';
import { changeView, evidenceView, measurementView, redSide, verdictView } from './result.ts';
import { quotation } from './status.ts';
import { triedSections } from './tried.ts';

const VERDICT_TONES: Record<Verdict['status'], Tone> = {
  passed: 'good',
  failed: 'bad',
  dismissed: 'warning',
  incomplete: 'warning',
  skipped: 'off',
};

/** A task that gave up is shown with its last change. */
export function shownCandidate({ candidate, attempts }: State): Candidate | null {
  return candidate ?? attempts.findLast((attempt) => attempt.candidate)?.candidate ?? null;
}

export interface Patches {
  /** The diff of the shown candidate. */
  readonly patch: string | null;
  /** The diff that adds the failing test. */
  readonly testPatch: string | null;
}

/** `approval` is what waits for approval, which includes that change. */
export function summary({ task, bill }: Progress, { patch, testPatch }: Patches, approval: Html | null): Html {
  const { state } = task;
  const candidate = shownCandidate(state);
  const change = candidate && html`<div class="inset">${changeView(candidate.change)}${patch && diff(patch)}</div>`;
  const caveat = !state.candidate && badge('off', 'From an attempt that failed');
  return html`
    ${approval && section('decision', 'For your approval', html`<div class="inset">${approval}</div>`)}
    ${state.answer && section('answer', 'Answer', html`<div class="inset">${prose(state.answer)}</div>`)}
    ${triedSections(state, testPatch)}
    ${proof(state, candidate)}
    ${change && !approval && state.kind !== 'review' && section('change', 'Change', change, caveat)}
    ${candidate && checks(candidate)}
    ${request(task)}
    ${bill.calls > 0 && cost(bill)}`;
}

function proof(state: State, candidate: Candidate | null): Html | null {
  const head = state.delivery?.head ?? null;
  const red = state.measurement ? measurementView(state.measurement, null) : state.frozen && redSide(state.frozen);
  const evidence = candidate?.evidence ? evidenceView(candidate.evidence, head) : red;
  return evidence && section('evidence', 'Evidence', html`<div class="inset">${evidence}</div>`, proofBadge(state));
}

function checks({ verdicts }: Candidate): Html | null {
  const rows = checkSchema.options.flatMap((check) => {
    const verdict = verdicts[check];
    if (!verdict) return [];
    const tone = VERDICT_TONES[verdict.status];
    return html`
      <li class="row check" id="check-${check}">
        ${statusIcon(tone)}<strong>${capitalised(check)}</strong><div class="stack">${verdictView(verdict)}</div>
        ${badge(tone, verdict.status)}
      </li>`;
  });
  return rows.length > 0 ? section('checks', 'Checks', html`<ul class="rows">${rows}</ul>`) : null;
}

function request(task: Task): Html {
  const { brief, state } = task;
  const part = (label: string, text: string | null): Html | null =>
    text ? html`<details class="more"><summary>${label}</summary>${output(text)}</details>` : null;
  const remarks = brief.remarks.map(({ path, text }) => `${path}: ${text}`).join('\n\n');
  const content = html`
    <div class="inset">
      ${prose(brief.body) ?? html`<p class="hint">It has a title and no text.</p>`}
      ${part('Discussion', brief.discussion)}${part('Review comments', remarks)}${part('Log of the failing job', brief.ciLog)}
      ${state.guidance.map((text) => quotation('Guidance', text))}
    </div>`;
  return section('request', 'Request', content, hasOutsiderText(task) && badge('warning', 'From an outsider'));
}

function cost(bill: Bill): Html {
  const figure = (amount: number): string => amount.toLocaleString('en');
  const rows = bill.lines.map(({ stage, model, calls, tokens, cachedTokens, usd }) => [
    stage,
    html`<code>${exactLine(model)}</code>`,
    ...[calls, tokens, cachedTokens].map(figure),
    usd === null ? 'unknown' : money(usd, FINE_DIGITS),
  ]);
  const total = dotted(count(bill.calls, 'call'), count(bill.tokens, 'token'), bill.usd !== null && money(bill.usd));
  return section(
    'cost',
    'Cost',
    table('Cost by stage', ['Stage', 'Model', 'Calls', 'Tokens', 'Cached', 'Cost'], rows, 2),
    total,
  );
}
