import { repairsUpdate } from '../core/task/state.ts';
import type { Progress, ProgressStep } from '../core/task/task.ts';
import { paragraphs, shortSha } from '../lib/format.ts';
import { commentHints } from './action-hints.ts';
import { unreadNotice } from './attachments.ts';
import { billTable, describeBill, describeUse, unpricedNotice } from './cost.ts';
import { isUnproven } from './evidence.ts';
import { shownSteps } from './plan.ts';
import { offerRecipe } from './recipe.ts';
import { bullets, folded, phrase } from './safe-markdown.ts';
import { describeStop } from './stop.ts';

const MARKS: Record<ProgressStep['status'], string> = {
  due: '○',
  running: '⏳',
  passed: '✓',
  failed: '✗',
  skipped: '–',
};

/** The one comment that follows a task from start to end. */
export function statusComment(progress: Progress, pageUrl: string | null = null): string {
  const { task, bill, warnings, notices } = progress;
  const steps = shownSteps(progress.steps);
  const skipped = steps.flatMap(({ stage, note }) => (note ? [`${stage} was skipped: ${phrase(note)}`] : []));
  const { stop } = task.state;
  const isOpen = task.state.status === 'running';
  return paragraphs(
    headline(progress),
    steps.map(({ stage, status }) => `${MARKS[status]}\u00a0${stage}`).join(' · '),
    skipped.length > 0 && bullets(skipped),
    unreadNotice(task.state),
    isOpen && warnings.map((warning) => `⚠️ Nearly spent: ${describeUse(warning)}.`).join('\n'),
    stop?.cause === 'errored' && stop.stage === 'code' && `⚠️ ${phrase(stop.reason, 800)}`,
    ...notices.map(({ text, isWarning }) => (isWarning ? `⚠️ ${text}` : text)),
    offerRecipe(task.state),
    unpricedNotice(bill),
    bill.calls > 0 && folded(describeBill(bill), billTable(bill)),
    pageUrl && `[Every step, on the dashboard](${pageUrl})`,
  );
}

function headline(progress: Progress): string {
  const { state } = progress.task;
  if (state.stop) {
    const { headline, next } = describeStop(progress, state.stop, commentHints(state.kind));
    return `**${headline}** ${next}`.trim();
  }
  if (state.status === 'succeeded') return success(progress);
  const { number, of } = progress.attempt;
  const attempt = progress.steps.some(({ stage }) => stage === 'code' || stage === 'document')
    ? `, attempt ${number} of ${of}`
    : '';
  return `**Redgreen is working on this${attempt}.** To cancel, comment \`/agent stop\`.`;
}

function success({ task: { state }, conclusions }: Progress): string {
  if (state.answer !== null) return '**Answered.**';
  if (!state.delivery) {
    const results = conclusions.map(({ check, conclusion }) => `${check}: ${conclusion.replace('_', ' ')}`);
    return `**Checked ${shortSha(state.pins?.start ?? '')}.** ${results.join(', ')}.`;
  }
  const { head, pull } = state.delivery;
  const done = state.kind === 'revise' || state.kind === 'update' ? `Pushed ${shortSha(head)} to` : 'Opened';
  const grade = state.publishing ? ', with checks that did not pass' : isUnproven(state) ? ', unproven' : '';
  const role = repairsUpdate(state) ? ' to replace this pull request' : '';
  return `**${done} #${pull?.number}${role}${grade}.** To ask for changes, review it or comment \`/agent retry <guidance>\` there.`;
}
