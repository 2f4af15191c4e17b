import { readFile } from 'node:fs/promises';
import { estimateTokens } from '../../agent/model/tokens.ts';
import type { Message, Model } from '../../agent/model/types.ts';
import { render, type Section } from '../../agent/sections.ts';
import type { StageContext } from '../../core/runner/stage.ts';
import { type Outcome, passed } from '../../core/task/outcome.ts';
import { toOutcome } from '../../stages/shared/ask.ts';
import { readRules } from '../../stages/shared/rules.ts';
import { type Reply, readReply } from './reply.ts';

/** The rest of the window is slack, since tokens are only estimated. */
const PROMPT_SHARE = 0.62;
const ANSWER_SHARE = 0.3;
const MAX_ANSWER_TOKENS = 16_000;
const USUAL_SHARE = 0.1;
/** What is left of each section's share, step by step, until the request fits. */
const SCALES = [1, 0.8, 0.6, 0.45, 0.3, 0.2, 0.1];
/** The first sample is the model's best guess, and the later ones must differ from it. */
const FIRST_TEMPERATURE = 0.2;
const LATER_TEMPERATURE = 0.8;
const TRUST = new URL('trust.md', import.meta.url);

export interface Prompt {
  readonly page: URL;
  /** They shrink together to fit the window. */
  readonly sections: readonly Section[];
  /** The code to work on. It comes last, and is never cut. */
  readonly subject: Section;
  readonly isFirst: boolean;
}

/** One request that stands alone and offers no tools. */
export async function sample(context: StageContext, prompt: Prompt): Promise<Outcome<Reply>> {
  const { model, signal } = context;
  const pages = await Promise.all([prompt.page, TRUST].map((url) => readFile(url, 'utf8')));
  const rules = await readRules(context);
  const temperature = prompt.isFirst ? FIRST_TEMPERATURE : LATER_TEMPERATURE;

  let refusedSize = Number.POSITIVE_INFINITY;
  for (const scale of SCALES) {
    const messages = compose(model, pages, rules, prompt, scale);
    const [size, window] = [estimateTokens(messages), model.contextWindow()];
    if (size > window * PROMPT_SHARE || size >= refusedSize) continue;
    const maxTokens = Math.min(MAX_ANSWER_TOKENS, Math.floor(window * ANSWER_SHARE));
    const reply = await model.complete({ messages, tools: [], signal, temperature, maxTokens });
    signal.throwIfAborted();
    if (reply.ok) return passed(readReply(reply.turn, reply.cutOff));
    const { fault } = reply;
    if (fault.type !== 'overflow') return toOutcome({ status: 'errored', reason: fault.message, fault });
    refusedSize = size;
  }
  return { status: 'errored', reason: `The code to work on does not fit the window of ${model.name}.` };
}

function compose(model: Model, pages: readonly string[], rules: string, prompt: Prompt, scale: number): Message[] {
  const scaled = (section: Section): Section => ({ ...section, share: (section.share ?? USUAL_SHARE) * scale });
  const system = [...pages, render(model, [scaled({ tag: 'repository_rules', text: rules })])];
  // The subject is rendered apart, or a `List<Issue>` in it would be escaped as one of our tags, and copied so.
  const user = [
    render(model, [...prompt.sections.map(scaled), { tag: prompt.subject.tag, text: null }]),
    render(model, [{ ...prompt.subject, share: Number.POSITIVE_INFINITY }]),
  ];
  const joined = (parts: readonly string[]): string =>
    parts
      .map((part) => part.trim())
      .filter(Boolean)
      .join('\n\n');
  return [
    { role: 'system', text: joined(system) },
    { role: 'user', text: joined(user) },
  ];
}
