// What a task that did not succeed leaves for a person to go on from.
import type { State } from '../../../core/task/state.ts';
import { summariseAttemptFailure } from '../../../messages/findings.ts';
import { isSetback } from '../../../messages/stop.ts';
import { type Html, html } from '../../html.ts';
import { diff } from '../components/diff.ts';
import { prose, section, sentence } from '../components/elements.ts';

/** `testPatch` adds the failing test that the task wrote. */
export function triedSections({ stop, attempts }: State, testPatch: string | null): Html | null {
  if (!stop || !isSetback(stop)) return null;
  const tests = ('failure' in stop && stop.failure.submissions) || [];
  const items = [
    ...tests.map(({ summary, reason }) => item(summary, reason)),
    ...attempts.map(({ candidate, cause, reflection }) =>
      item(candidate?.change.title ?? 'No change', summariseAttemptFailure(cause, String), reflection),
    ),
  ];
  return html`
    ${items.length > 0 && section('tried', 'What was tried', html`<div class="inset"><ol class="numbered">${items}</ol></div>`)}
    ${testPatch && section('failing-test', 'The failing test', html`<div class="inset">${diff(testPatch)}</div>`)}`;
}

function item(title: string, result: string, likelyCause: string | null = null): Html {
  return html`
    <li>
      <p><strong>${sentence(title)}</strong></p>${prose(result)}${likelyCause && prose(`Likely cause: ${likelyCause}`)}
    </li>`;
}
