import { z } from 'zod';
import { type ConversationResult, converse } from '../../agent/converse.ts';
import { render, type Section } from '../../agent/sections.ts';
import type { Tool } from '../../agent/tool.ts';
import { readTool } from '../../agent/tools/read.ts';
import { searchTool } from '../../agent/tools/search.ts';
import { symbolTool } from '../../agent/tools/symbol.ts';
import { modelTier } from '../../core/pipeline/attempts.ts';
import type { Ask, Question, StageContext } from '../../core/runner/stage.ts';
import type { CommentReply } from '../../core/task/change.ts';
import { type Errored, type Outcome, passed } from '../../core/task/outcome.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import { readPrompts } from './prompt-files.ts';
import { readRules } from './repository-rules.ts';

const TRUST_PROMPT = new URL('trust.md', import.meta.url);
const INSTRUCTIONS_LAST_PROMPT = new URL('instructions-last.md', import.meta.url);

type Asker = Pick<StageContext, 'state' | 'stage'>;

/** What a conversation takes when no feature joins in. */
export type AskContext = Pick<StageContext, 'state' | 'stage' | 'mirror' | 'model' | 'signal' | 'onStep'>;

/** Holds one conversation with the stage's model. Features may change the question first. */
export function ask<T>(context: StageContext, question: Question<T>): Promise<Outcome<T>> {
  const wrapped = context.features.reduceRight<Ask>(
    (inner, feature) => (changed) => feature.wrapAsk?.(context, changed, inner) ?? inner(changed),
    (changed) => askModel(context, changed),
  );
  return wrapped(question);
}

/** Runs the conversation. The prompt starts with the parts that change least, so that prompt caches hit. */
export async function askModel<T>(context: AskContext, question: Question<T>): Promise<Outcome<T>> {
  const { prompts, sharedPrompts = [], sections, tools, common, result, review, maxTurns } = question;
  const { model, signal, onStep } = context;
  const read = (files: readonly URL[]): Promise<string> => readPrompts(files, question);
  const opening = {
    instructions: await read([...(common ? [INSTRUCTIONS_LAST_PROMPT] : [...prompts, ...sharedPrompts]), TRUST_PROMPT]),
    laterInstructions: common && { shared: await read(sharedPrompts), own: await read(prompts) },
    rules: await rulesOf(context),
    task: sections,
  };
  return toOutcome(
    context,
    await converse({ ...opening, tools, common, result, review, maxTurns, model, signal, onStep }),
  );
}

/** For an agent with tools of its own: a stage's prompt files, the prompt on what may be trusted, and the repository's rules. */
export async function instructionsFor<T>(context: StageContext, question: Question<T>): Promise<string> {
  const prompts = await readPrompts([...question.prompts, TRUST_PROMPT], { ...question, tools: [] });
  return [prompts, render(context.model, await rulesOf(context))].join('\n\n').trim();
}

async function rulesOf(context: AskContext): Promise<Section[]> {
  return [{ tag: 'repository_rules', text: await readRules(context) }];
}

export function toOutcome<T>(context: Asker, conclusion: ConversationResult<T>): Outcome<T> {
  if (conclusion.status === 'submitted') return passed(conclusion.result);
  const { reason, error: fault } = conclusion;
  switch (fault?.type) {
    case 'rate-limit': {
      const at = new Date(Date.now() + fault.retryAfterSeconds * 1000).toISOString();
      return { status: 'errored', reason, retry: { at } };
    }
    case 'refused':
      return { status: 'errored', reason, retry: 'fallback' };
    case 'overflow':
    case 'rejected':
    case 'blind':
      return cannotBeAsked(context, reason);
    case 'unavailable':
    case undefined:
      return { status: 'errored', reason };
  }
}

/** The model takes other requests but never this one, so without a fallback an optional stage is skipped. */
export function cannotBeAsked({ state, stage }: Asker, reason: string): Errored {
  const hasOtherModel = state.policy.hasFallback && modelTier(state, stage) !== 'fallback';
  return { status: 'errored', reason, retry: hasOtherModel ? 'fallback' : 'never' };
}

/** The `symbol` tool reads the tree that is checked out, unless `tree` returns a newer one. */
export function readingTools(
  context: StageContext,
  checkout: Checkout,
  tree: () => Promise<string> = async () => checkout.tree,
): Tool[] {
  const symbol = symbolTool(async (name) => (await context.codeMap(await tree())).lookUp(name));
  return [readTool(checkout.sandbox), searchTool(checkout.sandbox), symbol];
}

/** Asks the model for one short text, for a stage whose whole result is a note to later prompts. */
export async function askForNote(
  context: StageContext,
  question: Omit<Question<unknown>, 'result'>,
  maxLength: number,
): Promise<Outcome<string>> {
  const outcome = await ask(context, { ...question, result: z.object({ summary: z.string().max(maxLength) }) });
  return outcome.status === 'passed' ? passed(outcome.output.summary) : outcome;
}

/** How a model answers the inline comments of a person's review. */
export const repliesSchema = z
  .array(z.object({ comment: z.number().int(), done: z.boolean(), text: z.string().max(600) }))
  .default([])
  .describe('For each numbered comment: what you changed, or why not');

export function toReplies(replies: z.infer<typeof repliesSchema>): CommentReply[] {
  return replies.map(({ comment, done, text }) => ({ remark: comment, done, text }));
}
