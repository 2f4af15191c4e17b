import type { Section } from '../../../agent/sections.ts';
import type { Task } from '../../../core/task/task.ts';
import { REPLIES } from '../../../messages/replies.ts';
import type { LearningTrigger } from '../../../store/occasions.ts';
import type { Mirror } from '../../../workspace/mirror.ts';
import { isMerged, type PastTask, type PrOutcome } from '../trajectories.ts';
import type { LessonSource } from './lesson.ts';
import type { LessonScope } from './teach.ts';

const MAX_EDITS = 10;
const EDITS_SHARE = 0.3;

/** Where the evidence of one repository's occasions is found. */
export interface EvidenceSource extends LessonScope {
  readonly mirror: Mirror;
  /** Brings refs into the mirror, and gives the commit of each one that exists. */
  fetch(refs: readonly string[]): Promise<Map<string, string>>;
  /** What people with write access wrote on a pull request. */
  writersWords(pull: number): Promise<string[]>;
}

/** One reason to think that there is something to learn. */
export interface LessonEvidence extends Section {
  readonly type: LessonSource['type'];
}

/** The weightiest first. None for a routine success, and none from an outsider's issue until a writer has merged. */
export async function evidenceOf(
  type: LearningTrigger['type'],
  last: PastTask,
  archive: EvidenceSource,
): Promise<LessonEvidence[]> {
  const { store, repositoryId, warn } = archive;
  const { pull, prOutcome: fate } = last;
  const tasks = pull === null ? [last] : await store.trajectories.ofPull(repositoryId, pull, warn);
  const isOutsiders = tasks.some(({ fromOutsider }) => fromOutsider);
  if (type === 'task') return isOutsiders ? [] : ofTask(last, archive);
  if (pull === null || fate === null) return [];
  if (!isMerged(fate)) return isOutsiders || !fate.byWriter ? [] : rejection(pull, archive);

  const evidence = await edits(pull, fate, archive);
  for (const task of isOutsiders ? tasks : []) evidence.push(...(await ofTask(task, archive)));
  return evidence;
}

async function ofTask(past: PastTask, { store }: EvidenceSource): Promise<LessonEvidence[]> {
  return [...review(await store.tasks.get(past.taskId)), ...setbacks(past)];
}

function setbacks({ mishaps, attempts, status }: PastTask): LessonEvidence[] {
  const hasReflected = mishaps.some(({ reflection }) => reflection);
  if (mishaps.length === 0 || (attempts < 2 && !hasReflected)) return [];
  const lines = mishaps.map(
    ({ summary, reflection }) => `- ${summary}${reflection ? ` Reflection: ${reflection}` : ''}`,
  );
  const end = status === 'succeeded' ? 'A later attempt succeeded.' : 'No attempt succeeded.';
  return [{ type: 'reflection', tag: 'setbacks', text: [...new Set(lines), end].join('\n') }];
}

function review({ brief, state }: Task): LessonEvidence[] {
  if (state.kind !== 'revise' || state.status !== 'succeeded' || brief.ciLog !== null) return [];
  const declined = new Set(state.candidate?.change.replies.filter(({ done }) => !done).map(({ remark }) => remark));
  const requests = [
    ...state.guidance.filter((words) => words !== REPLIES.mendGuidance),
    ...brief.remarks.filter(({ id }) => !declined.has(id)).map(({ path, text }) => `On ${path}: ${text}`),
  ];
  return requests.length > 0 ? [{ type: 'review', tag: 'review', text: requests.join('\n\n') }] : [];
}

/** Without a stated reason, any lesson would be a guess. */
async function rejection(pull: number, archive: EvidenceSource): Promise<LessonEvidence[]> {
  const words = await archive.writersWords(pull);
  return words.length > 0 ? [{ type: 'rejection', tag: 'rejection', text: words.join('\n\n') }] : [];
}

async function edits(pull: number, fate: PrOutcome, { mirror, fetch }: EvidenceSource): Promise<LessonEvidence[]> {
  if (fate.edits.length === 0) return [];
  // A squash leaves these commits on no branch.
  await fetch([`refs/pull/${pull}/head`]);
  const diffs: string[] = [];
  for (const sha of fate.edits.slice(-MAX_EDITS)) diffs.push(await mirror.trees.diff(`${sha}^`, sha));
  const text = diffs.join('\n').trim();
  return text ? [{ type: 'edit', tag: 'edits', text, share: EDITS_SHARE }] : [];
}
