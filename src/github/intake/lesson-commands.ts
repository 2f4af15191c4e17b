import { forget, type Notebook, teach } from '../../learnings/lessons/teach.ts';
import { describeFacts } from '../../report/facts.ts';
import {
  COMMENT,
  describeForgetting,
  describeTeaching,
  LEARNING_IS_OFF,
  lessonsComment,
} from '../../report/lessons.ts';
import { masked } from '../../report/mask.ts';
import { REPLIES } from '../../report/replies.ts';
import { paragraphs } from '../../report/text.ts';
import type { Issue } from './payloads.ts';
import type { Visit } from './visit.ts';

interface LessonCall {
  readonly visit: Visit;
  /** Names the comment that holds it. */
  readonly key: string;
  readonly issue: Issue;
  readonly words: string | null;
}

export function rememberRule(call: LessonCall): Promise<string | null> {
  const { visit, key, words } = call;
  const request = { key, accountId: String(visit.address.installationId) };
  const rule = { text: words ?? '', by: visit.sender?.login ?? null, request };
  return ifPermitted(call, async (notebook) => describeTeaching(await teach(notebook, rule), COMMENT));
}

export function forgetLesson(call: LessonCall): Promise<string | null> {
  return ifPermitted(call, async (notebook) => describeForgetting(await forget(notebook, call.words ?? ''), COMMENT));
}

export function listLearnings(call: LessonCall): Promise<string | null> {
  return ifPermitted(call, async ({ store, repositoryId, secrets, warn }) =>
    paragraphs(
      lessonsComment(masked(await store.lessons.all(repositoryId, warn), secrets)),
      describeFacts(masked(await store.facts.known(repositoryId, new Date()), secrets)),
    ),
  );
}

async function ifPermitted(
  { visit, key, issue }: LessonCall,
  reply: (notebook: Notebook) => Promise<string>,
): Promise<string | null> {
  const settings = await visit.permit(issue.number, key);
  if (!settings) return (await visit.settings()).ok ? REPLIES.notPermitted : null;
  const { store, secrets, log } = visit.parts;
  const repositoryId = visit.repositoryKey;
  const warn = (message: string): void => log.warn({ repository: repositoryId }, message);
  return paragraphs(await reply({ store, repositoryId, secrets, warn }), !settings.learning && LEARNING_IS_OFF);
}
