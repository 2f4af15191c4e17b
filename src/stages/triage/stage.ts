import { z } from 'zod';
import { defineStage, type StageContext } from '../../core/runner/stage.ts';
import type { Triage } from '../../core/task/notes.ts';
import { type Outcome, passed } from '../../core/task/outcome.ts';
import { issueKindSchema, routeOf, selectableStageSchema, traitsOf } from '../../core/task/routes.ts';
import { pinsOf } from '../../core/task/state.ts';
import { unreadAttachments } from '../../messages/attachments.ts';
import { ask } from '../shared/ask.ts';
import { request } from '../shared/sections.ts';

const MAX_LISTED = 40;

const result = z.object({
  kind: issueKindSchema,
  difficulty: z.enum(['easy', 'hard']),
  confidence: z.number().min(0).max(1),
  stages: z.array(selectableStageSchema).default([]),
  question: z.string().max(600).nullable().default(null),
});

export const triage = defineStage({ name: 'triage', run });

async function run(context: StageContext): Promise<Outcome<Triage>> {
  const { task, state, mirror } = context;
  const { entries } = await mirror.trees.files(pinsOf(state).startTree);
  const topLevel = new Set(entries.map(({ path }) => path.replace(/\/.*/s, '/')));
  const pages = ['prompt.md', ...(unreadAttachments(state).length > 0 ? ['unread.md'] : [])];
  const outcome = await ask(context, {
    prompts: pages.map((page) => new URL(page, import.meta.url)),
    variables: {
      kinds: issueKindSchema.options.map((kind) => `- \`${kind}\`: ${routeOf(kind).chooseWhen}`).join('\n'),
      stages: selectableStageSchema.options.map((name) => `- \`${name}\`: ${traitsOf(name).selectWhen}`).join('\n'),
    },
    sections: [
      { tag: 'top_level_files', text: [...topLevel].slice(0, MAX_LISTED).join(' ') },
      ...request(task),
      { tag: 'you_asked', text: state.triage?.question },
    ],
    tools: [],
    result,
    maxTurns: 4,
  });
  return outcome.status === 'passed'
    ? passed({ ...outcome.output, question: outcome.output.question?.trim() || null })
    : outcome;
}
