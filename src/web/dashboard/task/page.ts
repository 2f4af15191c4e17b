import { hasEnded } from '../../../core/task/state.ts';
import { count } from '../../../messages/text.ts';
import type { StoredEntry } from '../../../store/transcripts.ts';
import { type Html, html } from '../../html.ts';
import { DASHBOARD_PATH, taskPath, withQuery } from '../../paths.ts';
import type { KnownRepository } from '../../ports.ts';
import { badge, capitalised, dotted, empty, pager, section, statusIcon } from '../components/elements.ts';
import { ago, elapsed, spend } from '../components/format.ts';
import { repositoryName, threadNumber, titleOf } from '../components/labels.ts';
import type { OutputView } from '../deps.ts';
import { type Frame, renderDashboard } from '../frame.ts';
import { resultView } from './result.ts';
import { statusCard, type TaskStatusView } from './status.ts';
import { summary } from './summary.ts';
import { isRun, type StageRun, type TaskEvent } from './timeline.ts';
import { costOf, durationOf, RUN_TONES, runPath, timelineNav } from './timeline-nav.ts';
import { transcript } from './transcript.ts';

const DAY_MS = 86_400_000;

export interface RunPane {
  readonly run: StageRun;
  readonly entries: readonly StoredEntry[];
  readonly page: number;
  readonly pages: number;
}

export interface TaskView extends TaskStatusView {
  readonly createdAt: Date;
  readonly repository: KnownRepository | undefined;
  readonly timeline: readonly (StageRun | TaskEvent)[];
  /** One run's transcript, or else the summary with the latest change. */
  readonly pane: RunPane | { readonly patch: string | null };
  readonly transcriptDays: number;
  readonly outputViews: readonly OutputView[];
  /** A retry was requested, so even a task that has ended may get a successor. */
  readonly awaitsSuccessor: boolean;
}

export function taskPage(frame: Frame, view: TaskView): Response {
  const { progress, timeline, pane } = view;
  const { task } = progress;
  const here = 'run' in pane ? runPath(task.id, pane.run, pane.page) : taskPath(task.id);
  const successorUrl = view.awaitsSuccessor && !view.successor && withQuery(taskPath(task.id), { done: 'retry' });
  return renderDashboard(frame, {
    area: 'Tasks',
    title: titleOf(task.brief.title),
    subtitle: subtitle(view, frame.now),
    tools: links(view),
    liveUrl: hasEnded(task.state.status) ? successorUrl || null : here,
    content: html`
      ${statusCard(frame, view)}${retentionNote(view, frame.now)}
      <div class="task" id="task">
        ${timelineNav(progress, timeline, 'run' in pane ? pane.run : null, frame.now)}
        <div id="pane">${'run' in pane ? runPane(view, pane, frame.now) : summary(progress, pane.patch)}</div>
      </div>`,
  });
}

function subtitle({ progress: { task, bill }, repository, createdAt }: TaskView, now: Date): Html {
  const name = repositoryName(repository ? [repository] : [], task.repositoryId);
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
    html`<a class="button plain external" href="${repository.url}/${path}/${number}">${label} #${number}</a>`;
  const requestedOn = threadNumber(task.origin);
  const isOnPull = ['review', 'revise', 'update'].includes(task.state.kind ?? '');
  const pull = task.state.delivery?.pull?.number ?? (isOnPull ? requestedOn : null);
  return html`${requestedOn && requestedOn !== pull && link('Issue', 'issues', requestedOn)}${pull && link('Pull request', 'pull', pull)}`;
}

function retentionNote({ timeline, transcriptDays }: TaskView, now: Date): Html | null {
  const isExpired = ({ beginning, ending }: StageRun): boolean =>
    !beginning && ending !== null && now.getTime() - ending.at.getTime() >= transcriptDays * DAY_MS;
  if (!timeline.filter(isRun).some(isExpired)) return null;
  return html`
    <div class="banner off" id="expired">
      ${statusIcon('off')}
      <p>Prompts, commands and diffs are kept for ${count(transcriptDays, 'day')}, so this task's have been deleted.
        Its verdicts, evidence and cost remain.</p>
    </div>`;
}

function runPane(
  { progress: { task }, outputViews }: TaskView,
  { run, entries, page, pages }: RunPane,
  now: Date,
): Html {
  const { stage, ordinal, status, ending, calls } = run;
  const title = html`${capitalised(stage)}${ordinal > 1 && `, run ${ordinal}`} ${badge(RUN_TONES[status], status)}`;
  const result = ending && resultView(stage, ending.outcome, task.state.policy.reviewMode, outputViews);
  const figures = dotted(durationOf(run, now), calls.length > 0 && count(calls.length, 'model call'), costOf(run));
  const entryList = entries.length > 0 ? transcript(entries) : emptyTranscript(run);
  const href = (to: number): string => `${runPath(task.id, run, to)}#pane`;
  return html`
    ${section('result', title, result && html`<div class="inset">${result}</div>`, figures)}
    ${section('transcript', 'Transcript', entryList, pages > 1 && dotted(`page ${page} of ${pages}`))}
    ${pager({ page, hasMore: page < pages, href }, ['Earlier', 'Later'])}`;
}

function emptyTranscript({ beginning, status }: StageRun): Html {
  if (!beginning) return empty('No transcript', "This stage's prompts and commands have been deleted.");
  return status === 'running'
    ? empty('Nothing yet', 'Prompts and commands appear here as they happen.')
    : empty('Nothing to show', 'This stage called no model and ran no command.');
}
