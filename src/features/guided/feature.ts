import { z } from 'zod';
import type { Feature, StageContext } from '../../core/runner/stage.ts';
import { defineNote } from '../../core/task/notes.ts';
import { type Outcome, skipped } from '../../core/task/outcome.ts';
import type { Stage } from '../../core/task/routes.ts';
import { reproducesFirst } from '../../core/task/routes.ts';
import { reproduceWith, writeTestsWithTools } from '../../stages/reproduce/stage.ts';
import { guidedCode } from './code.ts';
import { guidedReproduce } from './reproduce.ts';
import type { Unsupported } from './sample.ts';

const NO_TOOLS = new URL('no-tools.md', import.meta.url);
/** Enough turns to correct a result that was refused. */
const TURNS_WITHOUT_TOOLS = 6;
/** These stages reach the tool loop only when guided mode cannot do their work, so they keep their tools. */
const WRITING_STAGES: readonly Stage[] = ['reproduce', 'code'];

/** For each stage that fell back to the tool loop, the reason. */
const fallbacks = defineNote('unguided', z.record(z.string(), z.string()));

/** Guided mode is for small models: Redgreen picks the function, and the model only rewrites it. */
export const guided: Feature = {
  wrapStages: {
    research: skipIfGuided,
    debug: skipIfGuided,
    search: skipIfGuided,
    refactor: skipIfGuided,
    code: async (context, run) => (isGuided(context) ? orToolLoop(context, await guidedCode(context), run) : run()),
    reproduce: (context, run) =>
      isGuided(context) && reproducesFirst(context.state.kind)
        ? reproduceWith(context, async (project, examples) =>
            orToolLoop(context, await guidedReproduce(context, project, examples.paths), () =>
              writeTestsWithTools(context, examples),
            ),
          )
        : run(),
  },
  wrapAsk: (context, question, ask) => {
    if (!isGuided(context) || WRITING_STAGES.includes(context.stage)) return ask(question);
    const { toolScope: _, prompts, maxTurns, ...rest } = question;
    return ask({
      ...rest,
      prompts: [...prompts, NO_TOOLS],
      tools: [],
      maxTurns: Math.min(maxTurns, TURNS_WITHOUT_TOOLS),
    });
  },
  notices: ({ state }) =>
    Object.entries(fallbacks.read(state) ?? {}).map(([stage, reason]) => ({
      isWarning: true,
      text: `${stage} used the tool loop, not guided mode: ${reason}.`,
    })),
};

function isGuided({ model }: StageContext): boolean {
  return model.mode === 'guided';
}

async function skipIfGuided<T>(context: StageContext, run: () => Promise<Outcome<T>>): Promise<Outcome<T>> {
  return isGuided(context) ? skipped('Guided mode does not explore the repository.') : run();
}

async function orToolLoop<T>(
  { stage, saveNotes }: StageContext,
  outcome: Outcome<T> | Unsupported,
  toolLoop: () => Promise<Outcome<T>>,
): Promise<Outcome<T>> {
  if (outcome.status !== 'unsupported') return outcome;
  await saveNotes((state) => fallbacks.write({ ...fallbacks.read(state), [stage]: outcome.reason }));
  return toolLoop();
}
