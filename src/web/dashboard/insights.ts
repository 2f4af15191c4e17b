import type { Figures } from '../../core/task/figures.ts';
import { count } from '../../lib/format.ts';
import { percent } from '../../messages/cost.ts';
import type { PageRequest } from '../auth/auth.ts';
import { canSee } from '../auth/sessions.ts';
import { type Html, html } from '../html.ts';
import { AUDIT_PATH, choiceParam, INSIGHTS_PATH, textParam } from '../urls.ts';
import { type Axis, type Chart, dollarsAxis, lineChart, minutesAxis } from './components/chart.ts';
import { dotted, empty, type Option, section, select, table } from './components/elements.ts';
import { elapsed, money, repositorySelect, spend } from './components/format.ts';
import type { DashboardDeps } from './deps.ts';
import { loadFrame, notFound, renderDashboard } from './frame.ts';
import { monday, SPANS } from './period.ts';

const DAY = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short', timeZone: 'UTC' });

interface Measure extends Omit<Chart, 'points'> {
  readonly key: 'mergeRate' | 'provenShare' | 'minutesToPull' | 'usdPerMerged';
  /** Describes the counts behind the figure. */
  basis(figures: Figures): string;
  /** Explains why there is no figure. */
  whyMissing(figures: Figures): string;
}

const RATE = { axis: (): Axis => ({ top: 1, tick: percent }), format: percent };
const MEASURES: readonly Measure[] = [
  {
    ...RATE,
    key: 'mergeRate',
    name: 'Merge rate',
    basis: ({ merged, closed }) => `${merged} merged, ${closed} closed without a merge`,
    whyMissing: () => 'No pull request has been merged or closed.',
  },
  {
    ...RATE,
    key: 'provenShare',
    name: 'Proven share',
    basis: ({ proven, provable }) => `${proven} of ${provable} fixes and features went red to green`,
    whyMissing: () => 'No fix or feature has been delivered.',
  },
  {
    key: 'minutesToPull',
    name: 'Time to pull request',
    axis: minutesAxis,
    format: (minutes) => elapsed(minutes * 60_000),
    basis: ({ opened }) => `median of ${count(opened, 'pull request')}, waits included`,
    whyMissing: () => 'No pull request has been opened.',
  },
  {
    key: 'usdPerMerged',
    name: 'Cost per merge',
    axis: dollarsAxis,
    format: money,
    basis: (figures) => `${spend(figures)} in all, with failed and open tasks, and learning`,
    whyMissing: ({ usd }) =>
      usd === null ? 'A model has no price. You can set one in the models file.' : 'Nothing has been merged.',
  },
];

interface Week {
  readonly monday: Date;
  /** Absent when no task ended and nothing was spent in it. */
  readonly figures: Figures | undefined;
}

export async function showInsights(deps: DashboardDeps, request: PageRequest): Promise<Response> {
  const { url, viewer } = request;
  const repository = textParam(url, 'repository');
  if (repository && !canSee(viewer, repository)) return notFound(deps, request);

  const frame = await loadFrame(deps, request);
  const span = Number(choiceParam(url, 'weeks', SPANS) ?? SPANS[0]);
  const scope = { repositoryIds: repository ? [repository] : viewer.repositoryIds, from: monday(frame.now, span - 1) };
  const groups = await deps.store.value.by('week', scope);
  const weeks = Array.from({ length: span }, (_, index): Week => {
    const start = monday(frame.now, span - 1 - index);
    return { monday: start, figures: groups.find(({ key }) => key === start.toISOString().slice(0, 10)) };
  });
  const overall = await deps.store.value.whole(scope);
  const repositories = await deps.host.repositories(viewer.repositoryIds);

  const spans = SPANS.map((span): Option => [span, `Last ${span} weeks`]);
  const noData = empty(
    `No task has ended in the last ${weeks.length} weeks`,
    'Charts appear here once a task has ended.',
  );
  return renderDashboard(frame, {
    area: 'Insights',
    title: 'Insights',
    content: html`
      <form class="filters" id="period" action="${INSIGHTS_PATH}">
        ${repositorySelect(repositories, repository)}${select('weeks', 'Period', spans, String(weeks.length))}
        <button class="button plain">Show</button>
        <button class="button plain" formaction="${AUDIT_PATH}">Export the audit log</button>
      </form>
      ${
        overall.tasks + overall.followUps + overall.tokens === 0
          ? html`<div class="card panel">${noData}</div>`
          : html`<div class="charts">${MEASURES.map((measure) => measureCard(measure, overall, weeks))}</div>${weeklyTable(overall, weeks)}`
      }`,
  });
}

function measureCard(measure: Measure, overall: Figures, weeks: readonly Week[]): Html {
  const { key, name, format } = measure;
  const value = overall[key];
  const points = weeks.map(({ monday, figures }) => ({ label: DAY.format(monday), value: figures?.[key] ?? null }));
  return html`
    <section class="card measure ${key}">
      <h2>${name}</h2>
      <p><strong>${value === null ? '–' : format(value)}</strong>
        <span>${value === null ? measure.whyMissing(overall) : measure.basis(overall)}</span></p>
      ${lineChart({ ...measure, points })}
    </section>`;
}

function weeklyTable(overall: Figures, weeks: readonly Week[]): Html {
  const rows = weeks.toReversed().flatMap(({ monday, figures }) => {
    if (!figures) return [];
    const measured = MEASURES.map(({ key, format }) => (figures[key] === null ? '–' : format(figures[key])));
    return [[DAY.format(monday), figures.tasks, figures.opened, figures.merged, ...measured, spend(figures)]];
  });
  const headings = ['Week of', 'Tasks', 'Opened', 'Merged', ...MEASURES.map(({ name }) => name), 'Spent'];
  const totals = dotted(count(overall.tasks, 'task'), count(overall.followUps, 'follow-up'));
  return section('weeks', 'Week by week', table('Figures by week', headings, rows), totals);
}
