import type { Section } from '../../../agent/sections.ts';
import type { Task } from '../../../core/task/task.ts';
import { REPLIES } from '../../../messages/replies.ts';
import type { Mirror } from '../../../workspace/mirror.ts';
import { isMerged, type PastTask, type PrOutcome, tasksOfPull } from '../trajectories.ts';
import type { LearningTrigger } from '../triggers.ts';
import type { LessonSource } from './lesson.ts';
import type { LessonScope } from './teach.ts';

const MAX_EDITS = 10;
const EDITS_SHARE = 0.3;

/** Where to find the evidence for one repository's triggers. */
export interface EvidenceSource extends LessonScope {
  readonly mirror: Mirror;
  /** Fetches refs into the mirror, and returns the commit of each one that exists. */
  fetch(refs: readonly string[]): Promise<Map<string, string>>;
  /** The comments and reviews on a pull request by people with write access. */
  maintainerComments(pull: number): Promise<string[]>;
}

/** A prompt section that shows what went wrong or was corrected. */
export interface LessonEvidence extends Section {
  readonly type: LessonSource['type'];
}

/** Returns the strongest evidence first. A routine success has none, nor has an outsider's issue before a merge. */
export async function evidenceOf(
  type: LearningTrigger['type'],
  last: PastTask,
  source: EvidenceSource,
): Promise<LessonEvidence[]> {
  const { pull, prOutcome } = last;
  const tasks = pull === null ? [last] : await tasksOfPull(source, pull);
  const isFromOutsider = tasks.some(({ fromOutsider }) => fromOutsider);
  if (type === 'task') return isFromOutsider ? [] : ofTask(last, source);
  if (pull === null || prOutcome === null) return [];
  if (!isMerged(prOutcome)) return isFromOutsider || !prOutcome.byWriter ? [] : rejection(pull, source);

  const evidence = await edits(pull, prOutcome, source);
  for (const task of isFromOutsider ? tasks : []) evidence.push(...(await ofTask(task, source)));
  return evidence;
}

async function ofTask(past: PastTask, { store }: EvidenceSource): Promise<LessonEvidence[]> {
  return [...review(await store.tasks.get(past.taskId)), ...failedAttempts(past)];
}

function failedAttempts({ mishaps, attempts, status }: PastTask): LessonEvidence[] {
  const hasReflected = mishaps.some(({ reflection }) => reflection);
  if (mishaps.length === 0 || (attempts < 2 && !hasReflected)) return [];
  const lines = mishaps.map(
    ({ summary, reflection }) => `- ${summary}${reflection ? ` Reflection: ${reflection}` : ''}`,
  );
  const end = status === 'succeeded' ? 'A later attempt succeeded.' : 'No attempt succeeded.';
  return [{ type: 'reflection', tag: 'failed_attempts', text: [...new Set(lines), end].join('\n') }];
}

function review({ brief, state }: Task): LessonEvidence[] {
  if (state.kind !== 'revise' || state.status !== 'succeeded' || brief.ciLog !== null) return [];
  const declined = new Set(state.candidate?.change.replies.filter(({ done }) => !done).map(({ remark }) => remark));
  const requests = [
    ...state.guidance.filter((words) => words !== REPLIES.defaultGuidance),
    ...brief.remarks.filter(({ id }) => !declined.has(id)).map(({ path, text }) => `On ${path}: ${text}`),
  ];
  return requests.length > 0 ? [{ type: 'review', tag: 'review', text: requests.join('\n\n') }] : [];
}

/** A rejection is evidence only if a maintainer commented. Without a stated reason, a lesson would be a guess. */
async function rejection(pull: number, source: EvidenceSource): Promise<LessonEvidence[]> {
  const comments = await source.maintainerComments(pull);
  return comments.length > 0 ? [{ type: 'rejection', tag: 'rejection', text: comments.join('\n\n') }] : [];
}

async function edits(pull: number, prOutcome: PrOutcome, { mirror, fetch }: EvidenceSource): Promise<LessonEvidence[]> {
  if (prOutcome.edits.length === 0) return [];
  // Fetch the pull request's ref, because a squash merge leaves these commits on no branch.
  await fetch([`refs/pull/${pull}/head`]);
  const diffs: string[] = [];
  for (const sha of prOutcome.edits.slice(-MAX_EDITS)) diffs.push(await mirror.trees.diff(`${sha}^`, sha));
  const text = diffs.join('\n').trim();
  return text ? [{ type: 'edit', tag: 'edits', text, share: EDITS_SHARE }] : [];
}
