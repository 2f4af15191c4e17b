import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { WINDOW_REMEDY } from '../../agent/model/failure.ts';
import { estimateTokens } from '../../agent/model/tokens.ts';
import type { AssistantTurn, Message, Model } from '../../agent/model/types.ts';
import { render, type Section } from '../../agent/sections.ts';
import { toLf } from '../../agent/text/lines.ts';
import type { StageContext } from '../../core/runner/stage.ts';
import { type Outcome, passed } from '../../core/task/outcome.ts';
import { count } from '../../lib/format.ts';
import { fencesOf, parseMarkdown, spanOf } from '../../lib/markdown.ts';
import { cannotBeAsked, toOutcome } from '../../stages/shared/ask.ts';
import { readRules } from '../../stages/shared/repository-rules.ts';

/** The rest of the window is a safety margin, since tokens are only estimated. */
const PROMPT_SHARE = 0.62;
const ANSWER_SHARE = 0.3;
const MAX_ANSWER_TOKENS = 16_000;
const DEFAULT_SECTION_SHARE = 0.1;
/** Each section's share is multiplied by these factors in turn, until the request fits. */
const SCALES = [1, 0.8, 0.6, 0.45, 0.3, 0.2, 0.1];
/** The first sample is the model's best guess, and the later ones must differ from it. */
const FIRST_TEMPERATURE = 0.2;
const LATER_TEMPERATURE = 0.8;
const TRUST_PROMPT = new URL('trust.md', import.meta.url);
/** Each block may cost a parse of the whole file. */
const MAX_BLOCKS = 4;
/** Matches an objection keyword, but not where it opens an ordinary sentence or is a call in code. */
const OBJECTION = /^[\s*`#>_-]{0,12}(elsewhere|wrong[ _]test|untestable)\b(?!\(| in | is )[\s*`_:.-]{0,12}(.*)/is;
const OBJECTIONS = ['elsewhere', 'wrong-test', 'untestable'] as const;
const MAX_TITLE_LENGTH = 72;
/** Why guided mode cannot do a piece of work. */
export const UNSUPPORTED = {
  conflict: 'there are merge conflicts to resolve',
  kind: 'it handles only a fix or a feature that starts from an issue',
  unproven: 'there is no failing test to check a rewrite against',
  tests: 'the tests may have to change',
  unlocated: 'no function was located',
  tooLong: "the located functions are too long for the model's window",
  noTestFile: 'no existing test was found to add the new one next to',
};

export interface Prompt {
  readonly page: URL;
  /** They shrink together to fit the window. */
  readonly sections: readonly Section[];
  /** The code to work on. It comes last, and is never cut. */
  readonly subject: Section;
  readonly isFirst: boolean;
}

/** Makes one request, with no history and no tools. */
export async function sample(context: StageContext, prompt: Prompt): Promise<Outcome<SampleReply>> {
  const { model, signal } = context;
  const pages = await Promise.all([prompt.page, TRUST_PROMPT].map((url) => readFile(url, 'utf8')));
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
    const { error } = reply;
    if (error.type !== 'overflow') return toOutcome(context, { status: 'errored', reason: error.message, error });
    refusedSize = size;
  }
  return cannotBeAsked(context, `The code to work on does not fit the window of ${model.name}. ${WINDOW_REMEDY}`);
}

function compose(model: Model, pages: readonly string[], rules: string, prompt: Prompt, scale: number): Message[] {
  const scaled = (section: Section): Section => ({
    ...section,
    share: (section.share ?? DEFAULT_SECTION_SHARE) * scale,
  });
  const system = [...pages, render(model, [scaled({ tag: 'repository_rules', text: rules })])];
  // Render the subject alone, or a `List<Issue>` in it would be escaped as a prompt tag, and the model would copy that.
  // copy that.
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

export type SampleReply =
  /** `blocks` is empty if the answer was empty, or was cut off before its first block ended. */
  | { readonly type: 'code'; readonly blocks: readonly string[]; readonly remark: string }
  | { readonly type: (typeof OBJECTIONS)[number]; readonly remark: string };

const text = z.string().optional().catch(undefined);
const submissionSchema = z.object({ code: text, replacement: text, test: text, content: text, summary: text });

/** Reads a model's answer: code in fences, bare code, an objection, or any of those in a call to `submit`. */
export function readReply(turn: AssistantTurn, cutOff: boolean): SampleReply {
  const { code, summary } = submitted(turn) ?? { code: turn.text, summary: '' };
  const answer = toLf(code).replace(/^\uFEFF/, '');
  const { blocks, prose, isFenced } = splitFences(answer, cutOff);
  const objection = objectionIn(isFenced ? [prose, ...blocks].join('\n').trim() : answer, isFenced);
  if (objection) return objection;
  if (isFenced) return { type: 'code', blocks: blocks.slice(0, MAX_BLOCKS), remark: summary || prose };
  return { type: 'code', blocks: cutOff || answer.trim() === '' ? [] : [answer], remark: summary };
}

/** Beside code, an objection counts only if it opens the answer. Without code, it may open any line. */
function objectionIn(answer: string, isFenced: boolean): SampleReply | null {
  const lines = answer.split('\n');
  const at = (isFenced ? lines.slice(0, 1) : lines).findIndex((line) => OBJECTION.test(line));
  const [, word, remark = ''] = (at >= 0 && OBJECTION.exec(lines.slice(at).join('\n'))) || [];
  const type = OBJECTIONS.find((each) => each === word?.toLowerCase().replace(/[ _]/, '-'));
  return type ? { type, remark: remark.trim() } : null;
}

function submitted({ calls }: AssistantTurn): { code: string; summary: string } | null {
  const call = calls.find(({ name }) => name === 'submit');
  if (!call) return null;
  try {
    const { code, replacement, test, content, summary = '' } = submissionSchema.parse(JSON.parse(call.arguments));
    const source = code ?? replacement ?? test ?? content;
    return source === undefined ? { code: summary, summary: '' } : { code: source, summary };
  } catch {
    return null;
  }
}

/** `prose` is what comes before the first fence. */
function splitFences(answer: string, cutOff: boolean): { blocks: string[]; prose: string; isFenced: boolean } {
  // Turn off indented code and HTML blocks, because models indent their fences and wrap them in tags.
  const markdown = parseMarkdown(answer, ['codeIndented', 'htmlFlow']);
  const fences = fencesOf(markdown);
  const blocks = fences.filter(({ isClosed }) => isClosed || !cutOff).map(({ node }) => node.value);
  const prose = markdown.source.slice(0, fences[0] && spanOf(fences[0].node).start).trim();
  return { blocks: blocks.filter((block) => block.trim() !== ''), prose, isFenced: fences.length > 0 };
}

/** Wraps code in a fence that none of its lines can close. */
export function fenced(code: string): string {
  const longest = (code.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const marks = '`'.repeat(longest + 1);
  return `${marks}\n${toLf(code).trimEnd()}\n${marks}`;
}

export function guidedAccount(facts: {
  readonly verb: string;
  readonly issue: string;
  readonly name: string;
  readonly path: string;
  readonly remark: string;
  readonly samples: number;
}): { title: string; summary: string } {
  const { verb, issue, name, path, remark, samples } = facts;
  const titles = [
    `${verb}${issue.includes(name) ? '' : ` ${name}`}: ${issue.trim()}`,
    `${verb} ${name} in ${path}`,
    `${verb} ${name}`,
  ];
  const how = `Guided mode rewrote \`${name}\` in \`${path}\`, after trying ${count(samples, 'sample')}.`;
  return {
    title: titles.find((title) => title.length <= MAX_TITLE_LENGTH) ?? `${verb} one function`,
    summary: `${remark}\n\n${how}`.trim(),
  };
}

export function noWinner(facts: {
  readonly samples: number;
  readonly ran: number;
  readonly tried: readonly string[];
  readonly tooLong: readonly string[];
}): string {
  const { samples, ran, tried, tooLong } = facts;
  const passedOver = tooLong.length > 0 ? ` Too long for the model's window: ${tooLong.join(', ')}.` : '';
  return `Guided mode found no change that passes the tests: it tried ${count(samples, 'sample')} for ${tried.join(', ')}, of which ${ran} could be run.${passedOver}`;
}

/** Guided mode cannot do this work, which goes to the tool loop. */
export interface Unsupported {
  readonly status: 'unsupported';
  readonly reason: string;
}

export function unsupported(reason: string): Unsupported {
  return { status: 'unsupported', reason };
}
