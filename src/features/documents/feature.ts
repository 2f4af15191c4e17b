import type { Feature, StageContext } from '../../core/runner/stage.ts';
import type { ReadBack } from '../../core/task/document.ts';
import type { Outcome } from '../../core/task/outcome.ts';
import { gateSchema } from '../../core/task/routes.ts';
import { authorOf, changeOf, isAboutDocument } from '../../core/task/selectors.ts';
import { ALL_RULES, enforce } from '../../stages/guard/stage.ts';
import { DOCUMENT_RULES, readBack } from './guard-rules.ts';
import { withDocumentText } from './readable-diff.ts';

const GATE_PROMPT = new URL('gate.md', import.meta.url);

/** Lets the guard, the gates and a person who approves a push read the text of an Office file. */
export const documents: Feature = {
  wrapStages: { guard: (context, run) => (isAboutDocument(context.state) ? guardDocument(context) : run()) },
  wrapAsk({ state, stage }, question, ask) {
    const judgesDocument = isAboutDocument(state) && gateSchema.safeParse(stage).success;
    return ask(judgesDocument ? { ...question, prompts: [...question.prompts, GATE_PROMPT] } : question);
  },
  readableTrees: withDocumentText,
};

async function guardDocument(context: StageContext): Promise<Outcome<ReadBack | null>> {
  const { state, mirror } = context;
  // A review pushes nothing, so its documents only have to open.
  const rules = state.kind === 'review' ? [] : authorOf(state) === 'document' ? DOCUMENT_RULES : ALL_RULES;
  const outcome = await enforce(context, rules);
  return outcome.status === 'passed' ? readBack(mirror.trees, state, changeOf(state).tree) : outcome;
}
