import type { Progress } from '../core/task/task.ts';
import { count, cutBytes, paragraphs } from '../lib/format.ts';
import { parseMarkdown, sourceOf, spanOf } from '../lib/markdown.ts';
import { describeBill } from './cost.ts';
import { describeEvidence, isUnproven } from './evidence.ts';
import { bullets, code, phrase, prose } from './safe-markdown.ts';

const EVIDENCE_START = '<!-- redgreen:evidence -->';
const EVIDENCE_END = '<!-- /redgreen:evidence -->';
const TITLE_MARK = '[unproven] ';
const MAX_TEMPLATE_BYTES = 20_000;
const DESCRIPTION_HEADING = /\b(description|summary|what|changes?|overview)\b/i;

export function isDraft({ task }: Progress): boolean {
  return task.state.publishing || isUnproven(task.state);
}

/** Marks the title too, since some repositories cannot have drafts. */
export function markTitle(title: string, isMarked: boolean): string {
  return cutBytes(
    (isMarked ? TITLE_MARK : '') + (title.startsWith(TITLE_MARK) ? title.slice(TITLE_MARK.length) : title),
    250,
  );
}

export function hasUnprovenMark(title: string): boolean {
  return title.startsWith(TITLE_MARK);
}

export interface PullFacts {
  readonly progress: Progress;
  readonly head: string;
  /** The titles of the commits that were added after the first, oldest first. */
  readonly followUps: readonly string[];
}

/** Puts our text under the template's description heading, or above the template. Only people tick checkboxes. */
export function pullBody(facts: PullFacts, purpose: string, template: string | null): string {
  const summary = prose(facts.progress.task.state.candidate?.change.summary ?? '', 3000);
  const description = paragraphs(purpose, summary, evidenceBlock(facts));
  const markdown = parseMarkdown(cutBytes(template?.trim() ?? '', MAX_TEMPLATE_BYTES));
  const templateText = markdown.source;
  const heading = markdown.tree.children.find(
    (node) => node.type === 'heading' && DESCRIPTION_HEADING.test(sourceOf(markdown, node)),
  );
  const cut = heading ? spanOf(heading).end : 0;
  return cut === 0
    ? paragraphs(description, templateText)
    : paragraphs(templateText.slice(0, cut), description, templateText.slice(cut).trim());
}

/** Updates Redgreen's part of a pull request's body, and keeps what people wrote around it. */
export function withFreshEvidence(body: string, facts: PullFacts): string {
  const start = new RegExp(`^${EVIDENCE_START}`, 'm').exec(body)?.index ?? -1;
  const end = body.lastIndexOf(EVIDENCE_END);
  if (start === -1 || end < start) return paragraphs(body, evidenceBlock(facts));
  return body.slice(0, start) + evidenceBlock(facts) + body.slice(end + EVIDENCE_END.length);
}

function evidenceBlock({ progress, head, followUps }: PullFacts): string {
  const { task, attempt, bill, conclusions } = progress;
  const unmet = conclusions.filter(({ conclusion }) => conclusion === 'failure' || conclusion === 'action_required');
  const models = [...new Set(bill.lines.map(({ model }) => code(model)))];
  const cost = [
    task.state.kind !== 'review' && count(attempt.number, 'attempt'),
    describeBill(bill),
    models.join(', '),
  ];
  const isFollowUp = followUps.length > 0 || task.state.kind === 'review';
  return paragraphs(
    EVIDENCE_START,
    followUps.length > 0 &&
      `Later commits:\n${bullets(
        followUps.map((title) => phrase(title)),
        20,
      )}`,
    '### Evidence',
    task.state.publishing && '**Published on request, although it did not pass every check.**',
    unmet.length > 0 && `Not passed: ${unmet.map(({ check }) => code(`agent/${check}`)).join(', ')}.`,
    describeEvidence(task.state, head),
    ...progress.pullRequestNotes,
    `<sub>${isFollowUp ? 'Latest run: ' : ''}${cost.filter(Boolean).join(' · ')}</sub>`,
    EVIDENCE_END,
  );
}
