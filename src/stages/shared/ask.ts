import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { type Conclusion, converse } from '../../agent/converse.ts';
import { render, type Section } from '../../agent/sections.ts';
import type { Tool } from '../../agent/tool.ts';
import { readTool } from '../../agent/tools/read.ts';
import { searchTool } from '../../agent/tools/search.ts';
import { symbolTool } from '../../agent/tools/symbol.ts';
import { type Outcome, passed } from '../../core/task/outcome.ts';
import { mayExplore } from '../../features/guided/mode.ts';
import { withServers } from '../../features/mcp/with-servers.ts';
import type { Workplace } from '../../features/mcp/workplace.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import type { StageContext } from '../context.ts';
import { readRules } from './rules.ts';

export interface Question<T> {
  /** The files of the stage's instructions. */
  readonly prompts: readonly URL[];
  readonly sections: readonly Section[];
  readonly tools: readonly Tool[];
  /** Given, the stage's MCP servers add their tools there. */
  readonly workplace?: Workplace;
  readonly result: z.ZodType<T>;
  /** Text refuses the result and lets the model go on. */
  readonly review?: (result: T) => Promise<string | null>;
  readonly maxTurns: number;
}

const TRUST = new URL('trust.md', import.meta.url);
const NO_TOOLS = new URL('../../features/guided/no-tools.md', import.meta.url);
/** Enough to mend a result that was refused. */
const TURNS_WITHOUT_TOOLS = 6;

/** One conversation. What changes least comes first, so that prompt caches hit. */
export async function ask<T>(context: StageContext, question: Question<T>): Promise<Outcome<T>> {
  const { prompts, sections, workplace, ...equipment } = mayExplore(context) ? question : withoutTools(question);
  const { model, signal, onStep } = context;
  const [instructions, rules] = [await readPages(prompts), await rulesOf(context)];
  const conversation = { ...equipment, instructions, rules, task: sections, model, signal, onStep };
  return toOutcome(
    await withServers(context, workplace, (more) =>
      converse({ ...conversation, tools: [...equipment.tools, ...more] }),
    ),
  );
}

function withoutTools<T>({ workplace: _, prompts, maxTurns, ...question }: Question<T>): Question<T> {
  return { ...question, prompts: [...prompts, NO_TOOLS], tools: [], maxTurns: Math.min(maxTurns, TURNS_WITHOUT_TOOLS) };
}

/** A stage's pages, what may be trusted, and the repository's rules. */
export async function instructionsFor(context: StageContext, prompts: readonly URL[]): Promise<string> {
  return [await readPages(prompts), render(context.model, await rulesOf(context))].join('\n\n').trim();
}

async function readPages(prompts: readonly URL[]): Promise<string> {
  const pages = await Promise.all([...prompts, TRUST].map((url) => readFile(url, 'utf8')));
  return pages.map((page) => page.trim()).join('\n\n');
}

async function rulesOf(context: StageContext): Promise<Section[]> {
  return [{ tag: 'repository_rules', text: await readRules(context) }];
}

export function toOutcome<T>(conclusion: Conclusion<T>): Outcome<T> {
  if (conclusion.status === 'submitted') return passed(conclusion.result);
  const { reason, fault } = conclusion;
  if (fault?.type === 'rate-limit') {
    return {
      status: 'errored',
      reason,
      retry: { at: new Date(Date.now() + fault.retryAfterSeconds * 1000).toISOString() },
    };
  }
  return fault?.type === 'refused' ? { status: 'errored', reason, retry: 'fallback' } : { status: 'errored', reason };
}

/** `symbol` answers from the tree that is checked out, unless `tree` knows a newer one. */
export function readingTools(
  context: StageContext,
  checkout: Checkout,
  tree: () => Promise<string> = async () => checkout.tree,
): Tool[] {
  const symbol = symbolTool(async (name) => (await context.codeMap(await tree())).lookUp(name));
  return [readTool(checkout.sandbox), searchTool(checkout.sandbox), symbol];
}

/** For the stages whose whole result is a note to later prompts. */
export async function askForNote(
  context: StageContext,
  question: Omit<Question<unknown>, 'result'>,
  maxLength: number,
): Promise<Outcome<string>> {
  const outcome = await ask(context, { ...question, result: z.object({ summary: z.string().max(maxLength) }) });
  return outcome.status === 'passed' ? passed(outcome.output.summary) : outcome;
}
