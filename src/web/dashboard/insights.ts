import { count } from '../../messages/text.ts';
import { percent } from '../../messages/value.ts';
import type { Figures } from '../../store/value-types.ts';
import { type Html, html } from '../html.ts';
import { INSIGHTS_PATH, withQuery } from '../paths.ts';
import type { KnownRepository } from '../ports.ts';
import type { WebResponse } from '../route.ts';
import { AUDIT_PATH } from './access/access.ts';
import { type Chart, lineChart } from './components/chart.ts';
import { dotted, empty, type Option, section, select, table } from './components/elements.ts';
import { elapsed, money, spend } from './components/format.ts';
import { repositoryChoice } from './components/labels.ts';
import { type Frame, renderDashboard } from './frame.ts';

export const SPANS = ['12', '26', '52'] as const;

const DAY = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short', timeZone: 'UTC' });

interface Measure extends Omit<Chart, 'points'> {
  readonly key: 'mergeRate' | 'provenShare' | 'minutesToPull' | 'usdPerMerged';
  /** What the figure rests on. */
  basis(figures: Figures): string;
  /** Why there may be none. */
  lack(figures: Figures): string;
}

const RATE = { top: 1, tick: percent, format: percent };
const MEASURES: readonly Measure[] = [
  {
    ...RATE,
    key: 'mergeRate',
    name: 'Merge rate',
    basis: ({ merged, closed }) => `${merged} merged, ${closed} closed without a merge`,
    lack: () => 'No pull request has been merged or closed.',
  },
  {
    ...RATE,
    key: 'provenShare',
    name: 'Proven share',
    basis: ({ proven, provable }) => `${proven} of ${provable} fixes and features went red to green`,
    lack: () => 'No fix or feature has been delivered.',
  },
  {
    key: 'minutesToPull',
    name: 'Time to pull request',
    tick: (minutes) => `${Number(minutes.toPrecision(3))} min`,
    format: (minutes) => elapsed(minutes * 60_000),
    basis: ({ opened }) => `median of ${count(opened, 'pull request')}, waits included`,
    lack: () => 'No pull request has been opened.',
  },
  {
    key: 'usdPerMerged',
    name: 'Cost per merge',
    tick: (usd) => `$${Number(usd.toPrecision(3))}`,
    format: money,
    basis: (figures) => `${spend(figures)} in all, failed tasks included`,
    lack: ({ usd }) =>
      usd === null ? 'Some model has no price. The models file can give it one.' : 'Nothing has been merged.',
  },
];

export interface Week {
  readonly monday: Date;
  /** Absent when no task ended in it. */
  readonly figures: Figures | undefined;
}

export interface InsightsView {
  readonly repositories: readonly KnownRepository[];
  readonly repository: string | undefined;
  readonly whole: Figures;
  /** Oldest first, with none left out. */
  readonly weeks: readonly Week[];
}

export function insightsPage(frame: Frame, view: InsightsView): WebResponse {
  const { repositories, repository, whole, weeks } = view;
  const spans = SPANS.map((span): Option => [span, `Last ${span} weeks`]);
  const nothing = empty(
    `No task has ended in the last ${weeks.length} weeks`,
    'The charts begin with the first that does.',
  );
  return renderDashboard(frame, {
    area: 'Insights',
    title: 'Insights',
    tools: html`<a class="button plain" href="${withQuery(AUDIT_PATH, { repository })}" download>Export the audit log</a>`,
    content: html`
      <form class="filters" action="${INSIGHTS_PATH}">
        ${repositoryChoice(repositories, repository)}${select('weeks', 'Period', spans, String(weeks.length))}
        <button class="button plain">Show</button>
      </form>
      ${
        whole.tasks + whole.followUps === 0
          ? html`<div class="card panel">${nothing}</div>`
          : html`<div class="charts">${MEASURES.map((measure) => card(measure, view))}</div>${weekly(view)}`
      }`,
  });
}

function card(measure: Measure, { whole, weeks }: InsightsView): Html {
  const { key, name, format } = measure;
  const value = whole[key];
  const points = weeks.map(({ monday, figures }) => ({ label: DAY.format(monday), value: figures?.[key] ?? null }));
  return html`
    <section class="card measure ${key}">
      <h2>${name}</h2>
      <p><strong>${value === null ? '–' : format(value)}</strong>
        <span>${value === null ? measure.lack(whole) : measure.basis(whole)}</span></p>
      ${lineChart({ ...measure, points })}
    </section>`;
}

function weekly({ weeks, whole }: InsightsView): Html {
  const rows = weeks.toReversed().flatMap(({ monday, figures }) => {
    if (!figures) return [];
    const measured = MEASURES.map(({ key, format }) => (figures[key] === null ? '–' : format(figures[key])));
    return [[DAY.format(monday), figures.tasks, figures.opened, figures.merged, ...measured, spend(figures)]];
  });
  const headings = ['Week of', 'Tasks', 'Opened', 'Merged', ...MEASURES.map(({ name }) => name), 'Spent'];
  const totals = dotted(count(whole.tasks, 'task'), count(whole.followUps, 'follow-up'));
  return section('weeks', 'Week by week', table('Figures by week', headings, rows), totals);
}
