import { suggestedSettings } from '../../../messages/doctor.ts';
import { type Diagnosis, isReady, type Readiness } from '../../../store/readiness-types.ts';
import { type Html, html } from '../../html.ts';
import { repositoryPath } from '../../paths.ts';
import type { StoredReadiness } from '../../ports.ts';
import { badge, capitalised, empty, mark, output, section, sentence, type Tone } from '../components/elements.ts';
import { ago } from '../components/format.ts';
import { actionButton, type Frame } from '../frame.ts';

const TONES: Record<Diagnosis['status'], Tone> = { ok: 'good', warning: 'warning', problem: 'bad' };

export function readinessOf({ last, isChecking }: StoredReadiness): [Tone, verdict: string] {
  if (isChecking) return ['busy', 'Checking'];
  if (!last) return ['due', 'Not checked'];
  return isReady(last.readiness) ? ['good', 'Ready'] : ['bad', 'Not ready'];
}

export function readinessSection(frame: Frame, repositoryId: string, stored: StoredReadiness): Html {
  const { last, isChecking } = stored;
  const button = actionButton(frame, `${repositoryPath(repositoryId)}/check`, last ? 'Check again' : 'Check now');
  const checked = last && html`<small>Checked ${ago(last.at, frame.now)}</small>`;
  const aside = html`<div class="actions">${checked}${!isChecking && button}</div>`;
  const content = last
    ? findings(last.readiness)
    : empty(
        isChecking ? 'Checking' : 'Not checked yet',
        'A check installs the repository and runs its tests in the sandbox.',
      );
  return section('readiness', html`Readiness ${badge(...readinessOf(stored))}`, content, aside);
}

function findings(readiness: Readiness): Html {
  const rows = readiness.diagnoses.map(
    ({ subject, status, finding, cure, detail }) => html`
      <li class="row check">
        ${mark(TONES[status], status)}<strong>${capitalised(subject)}</strong>
        <div class="stack">
          <p>${sentence(finding)}</p>${cure && html`<p class="hint">${sentence(cure)}</p>`}${detail && output(detail)}
        </div>
      </li>`,
  );
  const settings = suggestedSettings(readiness);
  const suggestion = html`
    <details class="more">
      <summary>Suggested <code>.github/agent.yml</code></summary>${settings && output(settings)}
    </details>`;
  return html`<ul class="rows">${rows}${settings && html`<li class="row">${suggestion}</li>`}</ul>`;
}
