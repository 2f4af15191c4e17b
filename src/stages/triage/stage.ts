import { z } from 'zod';
import { defineStage, type StageContext } from '../../core/runner/stage.ts';
import type { Triage } from '../../core/task/notes.ts';
import { type Outcome, passed } from '../../core/task/outcome.ts';
import { issueKindSchema, routeOf, selectableStageSchema, traitsOf } from '../../core/task/routes.ts';
import { pinsOf } from '../../core/task/state.ts';
import { unreadAttachments } from '../../messages/attachments.ts';
import { ask } from '../shared/ask.ts';
import { request } from '../shared/sections.ts';

const MAX_TOP_LEVEL_NAMES = 40;

/** What the model submits. `prompt.md` explains each field. */
const triageSchema = z.object({
  kind: issueKindSchema,
  difficulty: z.enum(['easy', 'hard']),
  confidence: z.number().min(0).max(1),
  stages: z.array(selectableStageSchema).default([]),
  question: z.string().max(600).nullable().default(null),
});

/** `mention.md` explains the added field. */
const mentionSchema = triageSchema.extend({ no_work: z.enum(['command', 'nothing']).nullable().default(null) });

/** Classifies the issue or the mention, which decides the task's route, or asks the issue's author a question. */
export const triage = defineStage({ name: 'triage', run });

async function run(context: StageContext): Promise<Outcome<Triage>> {
  const { task, state, mirror } = context;
  // List the repository's top level, at the commit that the `fetch` stage recorded (pinned) for this task.
  const { entries } = await mirror.trees.files(pinsOf(state).startTree);
  const topLevelNames = new Set(entries.map(({ path }) => path.replace(/\/.*/s, '/')));
  const promptFiles = ['prompt.md'];
  if (state.isMention) promptFiles.push('mention.md');
  else if (unreadAttachments(state).length > 0) promptFiles.push('unread.md');
  const outcome = await ask<z.infer<typeof triageSchema> & { no_work?: Triage['noWork'] }>(context, {
    prompts: promptFiles.map((file) => new URL(file, import.meta.url)),
    variables: {
      kinds: issueKindSchema.options.map((kind) => `- \`${kind}\`: ${routeOf(kind).chooseWhen}`).join('\n'),
      stages: selectableStageSchema.options
        .filter((name) => traitsOf(name).selectWhen)
        .map((name) => `- \`${name}\`: ${traitsOf(name).selectWhen}`)
        .join('\n'),
    },
    sections: [
      { tag: 'top_level_files', text: [...topLevelNames].slice(0, MAX_TOP_LEVEL_NAMES).join(' ') },
      ...request(task),
      { tag: 'you_asked', text: state.triage?.question },
    ],
    // Triage only sorts the issue, so it gets no tools to read code. One turn is enough, and the other three let the
    // model correct a malformed submission.
    tools: [],
    result: state.isMention ? mentionSchema : triageSchema,
    maxTurns: 4,
  });
  if (outcome.status !== 'passed') return outcome;
  const { no_work: noWork, question, ...sorted } = outcome.output;
  return passed({ ...sorted, question: question?.trim() || null, ...(noWork && { noWork }) });
}
