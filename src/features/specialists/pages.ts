import { count } from '../../lib/format.ts';
import { masked } from '../../lib/redact.ts';
import { badge, dotted, nameList, output, section, type Tone } from '../../web/dashboard/components/elements.ts';
import type { DashboardDeps, DashboardFeature } from '../../web/dashboard/deps.ts';
import { type Html, html } from '../../web/html.ts';
import { repositoryScope } from '../learning/context.ts';
import { listSpecialists } from './catalog.ts';
import { profileOf } from './lifecycle.ts';
import { describeBacktest, describeStatus, ORIGINS, recordCells } from './messages.ts';
import { storedSpecialists } from './queries.ts';
import { MAX_TRIAL_TASKS } from './trial.ts';
import type { Profile, SpecialistStatus } from './types.ts';

const TONES: Record<SpecialistStatus, Tone> = {
  candidate: 'busy',
  trial: 'busy',
  active: 'good',
  inconclusive: 'warning',
  archived: 'off',
};

export const specialistPages: DashboardFeature = { repositorySection: specialistsSection };

async function specialistsSection(deps: DashboardDeps, repositoryId: string): Promise<Html> {
  const { store, secrets } = deps;
  const specialists = await listSpecialists([], await storedSpecialists(repositoryScope(deps, repositoryId)));
  const now = new Date();
  const profiles = masked(
    await Promise.all(specialists.map((entry) => profileOf(store, repositoryId, entry, now))),
    secrets,
  );
  const note = html`
    <li class="row"><p class="hint">Specialists that the repository defines in <code>.github/agent/specialists/</code> are not
      listed here. <code>/agent specialists</code> lists them all, and promotes or archives one.</p></li>`;
  return section('specialists', 'Specialists', html`<ul class="rows">${profiles.map(specialistRow)}${note}</ul>`);
}

function specialistRow(profile: Profile): Html {
  const { page, origin, status, jobs } = profile;
  const [, merged, time, cost] = recordCells(profile);
  const work =
    jobs.length > 0 ? [count(jobs.length, 'task'), `${merged} merged`, `${time} and ${cost} on average`] : [];
  const label = status === 'active' && !profile.decidedBy ? `active, ${profile.age}` : describeStatus(profile);
  const backtest = describeBacktest(profile.backtest);
  const trial = trialChart(profile);
  return html`
    <li class="row specialist" id="specialist-${page.name}">
      <details class="more">
        <summary><strong>${page.name}</strong> ${dotted(ORIGINS[origin], ...work)} ${badge(TONES[status], label)}</summary>
        <div class="stack">
          ${nameList('Words', page.words)}${nameList('Labels', page.labels)}${nameList('Paths', page.paths)}
          ${nameList('Kinds', page.kinds)}${nameList('Extra stages', page.stages)}${output(page.instructions)}
        </div>
      </details>
      ${(backtest || trial) && html`<div class="stack trial">${trial}<p class="hint">${backtest}</p></div>`}
    </li>`;
}

function trialChart({ trial: observations, status }: Profile): Html | null {
  if (observations.length === 0) return null;
  const arm = (label: string, withIt: boolean): Html => {
    const tasks = observations.filter(({ hadCandidate }) => hadCandidate === withIt);
    const merged = tasks.filter(({ isMerged }) => isMerged).length;
    return html`
      <dt>${label}</dt>
      <dd>
        <svg class="bar ${withIt ? 'good' : 'off'}" aria-hidden="true">
          <rect width="${(100 * merged) / (tasks.length || 1)}%" height="100%"/>
        </svg>
        ${merged} of ${tasks.length} merged
      </dd>`;
  };
  const extent =
    status === 'trial'
      ? `${observations.length} of at most ${MAX_TRIAL_TASKS} tasks so far`
      : count(observations.length, 'task');
  return html`<dl class="arms">${arm('With it', true)}${arm('Without it', false)}</dl><p class="hint">Trial: ${extent}.</p>`;
}
