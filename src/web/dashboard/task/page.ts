import { hasEnded } from '../../../core/task/state.ts';
import { count } from '../../../messages/text.ts';
import type { StoredEntry } from '../../../store/transcripts.ts';
import { type Html, html } from '../../html.ts';
import { withQuery } from '../../paths.ts';
import { DASHBOARD_PATH, type KnownRepository, taskPath } from '../../ports.ts';
import type { WebResponse } from '../../route.ts';
import { badge, capitalised, dotted, empty, mark, pager, section } from '../components/elements.ts';
import { ago, elapsed, spend } from '../components/format.ts';
import { nameAmong, numberOf, titleOf } from '../components/labels.ts';
import { type Frame, renderDashboard } from '../frame.ts';
import { resultView } from './result.ts';
import { type Standing, standingCard } from './status.ts';
import { summary } from './summary.ts';
import { isRun, type Run, type Turn } from './timeline.ts';
import { costOf, durationOf, RUN_TONES, rail, runPath } from './timeline-nav.ts';
import { transcript } from './transcript.ts';

const DAY_MS = 86_400_000;

export interface RunPane {
  readonly run: Run;
  readonly entries: readonly StoredEntry[];
  readonly page: number;
  readonly pages: number;
}

export interface TaskView extends Standing {
  readonly createdAt: Date;
  readonly repository: KnownRepository | undefined;
  readonly timeline: readonly (Run | Turn)[];
  /** One run's transcript, or else the summary with the latest change. */
  readonly pane: RunPane | { readonly patch: string | null };
  readonly transcriptDays: number;
  /** A retry was asked for, so even a task that has ended may get a successor. */
  readonly expectsNews: boolean;
}

export function taskPage(frame: Frame, view: TaskView): WebResponse {
  const { progress, timeline, pane } = view;
  const { task } = progress;
  const here = 'run' in pane ? runPath(task.id, pane.run, pane.page) : taskPath(task.id);
  const awaited = view.expectsNews && !view.successor && withQuery(taskPath(task.id), { done: 'retry' });
  return renderDashboard(frame, {
    area: 'Tasks',
    title: titleOf(task.brief.title),
    subtitle: facts(view, frame.now),
    tools: links(view),
    live: hasEnded(task.state.status) ? awaited || null : here,
    content: html`
      ${standingCard(frame, view)}${retentionNote(view, frame.now)}
      <div class="task" id="task">
        ${rail(progress, timeline, 'run' in pane ? pane.run : null, frame.now)}
        <div id="pane">${'run' in pane ? runPane(view, pane, frame.now) : summary(progress, pane.patch)}</div>
      </div>`,
  });
}

function facts({ progress: { task, bill }, repository, createdAt }: TaskView, now: Date): Html {
  const name = nameAmong(repository ? [repository] : [], task.repositoryId);
  return dotted(
    html`<a href="${withQuery(DASHBOARD_PATH, { repository: task.repositoryId })}">${name}</a>`,
    task.state.kind,
    ago(createdAt, now),
    bill.minutes > 0 && `${elapsed(bill.minutes * 60_000)} of work`,
    bill.calls > 0 && spend(bill),
  );
}

function links({ progress: { task }, repository }: TaskView): Html | null {
  if (!repository) return null;
  const link = (label: string, path: string, number: number): Html =>
    html`<a class="button plain away" href="${repository.url}/${path}/${number}">${label} #${number}</a>`;
  const asked = numberOf(task.origin);
  const isOnPull = ['review', 'revise', 'update'].includes(task.state.kind ?? '');
  const pull = task.state.delivery?.pull?.number ?? (isOnPull ? asked : null);
  return html`${asked && asked !== pull && link('Issue', 'issues', asked)}${pull && link('Pull request', 'pull', pull)}`;
}

function retentionNote({ timeline, transcriptDays }: TaskView, now: Date): Html | null {
  const isExpired = ({ beginning, ending }: Run): boolean =>
    !beginning && ending !== null && now.getTime() - ending.at.getTime() >= transcriptDays * DAY_MS;
  if (!timeline.filter(isRun).some(isExpired)) return null;
  return html`
    <div class="banner off" id="expired">
      ${mark('off')}
      <p>Prompts, commands and diffs are kept for ${count(transcriptDays, 'day')}, and this task's have passed that.
        Its verdicts, evidence and cost stay.</p>
    </div>`;
}

function runPane({ progress: { task } }: TaskView, { run, entries, page, pages }: RunPane, now: Date): Html {
  const { stage, ordinal, status, ending, calls } = run;
  const title = html`${capitalised(stage)}${ordinal > 1 && `, run ${ordinal}`} ${badge(RUN_TONES[status], status)}`;
  const result = ending && resultView(stage, ending.outcome, task.state.policy.reviewMode);
  const figures = dotted(durationOf(run, now), calls.length > 0 && count(calls.length, 'model call'), costOf(run));
  const story = entries.length > 0 ? transcript(entries) : silence(run);
  const href = (to: number): string => `${runPath(task.id, run, to)}#pane`;
  return html`
    ${section('result', title, result && html`<div class="inset">${result}</div>`, figures)}
    ${section('transcript', 'Transcript', story, pages > 1 && dotted(`page ${page} of ${pages}`))}
    ${pager({ page, hasMore: page < pages, href }, ['Earlier', 'Later'])}`;
}

function silence({ beginning, status }: Run): Html {
  if (!beginning) return empty('No transcript', 'What this stage asked and ran is no longer kept.');
  return status === 'running'
    ? empty('Nothing yet', 'Prompts and commands appear here as they happen.')
    : empty('Nothing to show', 'This stage asked no model and ran no command.');
}
