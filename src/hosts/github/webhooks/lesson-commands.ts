import { describeFacts } from '../../../features/learning/facts-messages.ts';
import {
  COMMENT,
  describeForgetting,
  describeTeaching,
  LEARNING_IS_OFF,
  lessonsComment,
} from '../../../features/learning/lesson-messages.ts';
import { forget, type Notebook, teach } from '../../../features/learning/lessons/teach.ts';
import { masked } from '../../../lib/mask.ts';
import { paragraphs } from '../../../messages/text.ts';
import { type Call, ifPermitted } from './call.ts';

export function rememberRule(call: Call): Promise<string | null> {
  const { visit, key, words } = call;
  const request = { key, accountId: String(visit.address.installationId) };
  return withNotebook(call, async (notebook) => {
    const result = await teach(notebook, { text: words ?? '', by: visit.sender?.login ?? null, request });
    if (result.type === 'saved') await visit.record(key, 'add-lesson', { lesson: result.id, after: result.text });
    return describeTeaching(result, COMMENT);
  });
}

export function forgetLesson(call: Call): Promise<string | null> {
  return withNotebook(call, async (notebook) => {
    const result = await forget(notebook, call.words ?? '');
    if (result.type === 'forgotten') await call.visit.record(call.key, 'delete-lesson', { lesson: result.id });
    return describeForgetting(result, COMMENT);
  });
}

export function listLearnings(call: Call): Promise<string | null> {
  return withNotebook(call, async ({ store, repositoryId, secrets, warn }) =>
    paragraphs(
      lessonsComment(masked(await store.lessons.all(repositoryId, warn), secrets)),
      describeFacts(masked(await store.facts.known(repositoryId, new Date()), secrets)),
    ),
  );
}

function withNotebook(call: Call, reply: (notebook: Notebook) => Promise<string>): Promise<string | null> {
  const { store, secrets, log } = call.visit.parts;
  const repositoryId = call.visit.repositoryKey;
  const warn = (message: string): void => log.warn({ repository: repositoryId }, message);
  return ifPermitted(call, async ({ learning }) =>
    paragraphs(await reply({ store, repositoryId, secrets, warn }), !learning && LEARNING_IS_OFF),
  );
}
