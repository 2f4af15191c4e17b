import type { Evidence, Failure, FrozenTests, Verdict } from '../../../core/task/evidence.ts';
import type { Finding, Severity } from '../../../core/task/finding.ts';
import { count, exactLine, oneLine, shortSha } from '../../../messages/text.ts';
import { type Html, html } from '../../html.ts';
import { badge, dotted, nameList, output, prose, sentence, statusIcon, type Tone } from '../components/elements.ts';

const MAX_TESTS = 20;

const SEVERITY_TONES: Record<Severity, Tone> = { critical: 'bad', high: 'bad', medium: 'warning', low: 'off' };

export function failureView({ summary, detail }: Failure): Html {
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
  const sides = proof.status === 'proven' && [redSide(proof.frozen), greenSide(proof.frozen, proof.command, head)];
  const unguarded = evidence.unguarded.map(({ path, line }) => `${path}:${line}`);
  return html`
    ${sides && html`<div class="proof">${sides}</div>`}
    ${proof.status === 'unproven' && prose(`Unproven. ${proof.reason}`)}
    <p class="hint">${suiteSummary(evidence)}</p>${output(evidence.incomplete ?? '')}
    ${proof.status !== 'proven' && nameList('New tests', evidence.added)}
    ${nameList('Failing on the base commit too', evidence.failingOnBase)}
    ${nameList('Cannot run in the sandbox', evidence.cannotRunHere)}
    ${nameList('Flaky', evidence.flaky)}${nameList('Removed or skipped', evidence.removed)}
    ${nameList('Existing tests whose original version fails', evidence.rewritten)}
    ${nameList('Changed lines that the new tests do not check', unguarded)}`;
}

export function redSide({ base, tests, output: printed }: FrozenTests): Html {
  const failures = tests
    .slice(0, MAX_TESTS)
    .map(({ name, message }) => html`<p class="prose">${exactLine(name)}</p>${output(message)}`);
  return html`
    <div class="side bad">
      <h3>${statusIcon('bad')} Red on <code>${shortSha(base)}</code></h3>
      ${failures.length > 0 ? failures : output(printed)}${moreTests(tests.length)}
    </div>`;
}

function greenSide({ tests }: FrozenTests, command: string, head: string | null): Html {
  return html`
    <div class="side good">
      <h3>${statusIcon('good')} Green ${head ? html`on <code>${shortSha(head)}</code>` : 'with the change'}</h3>
      ${tests.slice(0, MAX_TESTS).map(({ name }) => html`<p class="prose">${exactLine(name)}</p>`)}${moreTests(tests.length)}${output(`$ ${command}`)}
    </div>`;
}

function moreTests(total: number): Html | false {
  return total > MAX_TESTS && html`<p class="hint">and ${total - MAX_TESTS} more</p>`;
}

function suiteSummary({ extent, passed, command, incomplete }: Evidence): Html {
  const run = html`<code>${exactLine(command ?? '')}</code>`;
  if (incomplete) return html`${count(passed, 'test')} passed, but the results of ${run} are incomplete:`;
  switch (extent) {
    case 'all':
      return html`Whole suite (${run}): ${passed.toLocaleString('en')} passing, none broken by the change.`;
    case 'affected':
      return html`The whole suite is too slow to run here. ${count(passed, 'affected test')} passed.`;
    case 'exit-code':
      return html`${run} exits with 0.`;
    case 'none':
      return html`No test could be run.`;
  }
}
