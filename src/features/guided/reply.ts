import { z } from 'zod';
import type { AssistantTurn } from '../../agent/model/types.ts';
import { toLf } from '../../agent/text/lines.ts';
import { fencesOf, parseMarkdown, spanOf } from '../../lib/markdown.ts';

/** Each block may cost a parse of the whole file. */
const MAX_BLOCKS = 4;
/** The word may also open a sentence, or be a name in code. */
const OBJECTION = /^[\s*`#>_-]{0,12}(elsewhere|wrong[ _]test|untestable)\b(?!\(| in | is )[\s*`_:.-]{0,12}(.*)/is;
const OBJECTIONS = ['elsewhere', 'wrong-test', 'untestable'] as const;

export type Reply =
  /** `blocks` is empty when the answer was, or was cut off before its first block ended. */
  | { readonly type: 'code'; readonly blocks: readonly string[]; readonly remark: string }
  | { readonly type: (typeof OBJECTIONS)[number]; readonly remark: string };

const text = z.string().optional().catch(undefined);
const submission = z.object({ code: text, replacement: text, test: text, content: text, summary: text });

/** Reads a model's answer: code in fences, bare code, an objection, or any of those in a call to `submit`. */
export function readReply(turn: AssistantTurn, cutOff: boolean): Reply {
  const { code, summary } = submitted(turn) ?? { code: turn.text, summary: '' };
  const answer = toLf(code).replace(/^\uFEFF/, '');
  const { blocks, prose, isFenced } = splitFences(answer, cutOff);
  const objection = objectionIn(isFenced ? [prose, ...blocks].join('\n').trim() : answer, isFenced);
  if (objection) return objection;
  if (isFenced) return { type: 'code', blocks: blocks.slice(0, MAX_BLOCKS), remark: summary || prose };
  return { type: 'code', blocks: cutOff || answer.trim() === '' ? [] : [answer], remark: summary };
}

/** Beside code, an objection counts only if it opens the answer. Without code, it may open any line. */
function objectionIn(answer: string, isFenced: boolean): Reply | null {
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
    const { code, replacement, test, content, summary = '' } = submission.parse(JSON.parse(call.arguments));
    const given = code ?? replacement ?? test ?? content;
    return given === undefined ? { code: summary, summary: '' } : { code: given, summary };
  } catch {
    return null;
  }
}

/** `prose` is what comes before the first fence. */
function splitFences(answer: string, cutOff: boolean): { blocks: string[]; prose: string; isFenced: boolean } {
  // Models indent their fences and wrap them in tags of their own, and mean neither as Markdown does.
  const markdown = parseMarkdown(answer, ['codeIndented', 'htmlFlow']);
  const fences = fencesOf(markdown);
  const blocks = fences.filter(({ isClosed }) => isClosed || !cutOff).map(({ node }) => node.value);
  const prose = markdown.source.slice(0, fences[0] && spanOf(fences[0].node).start).trim();
  return { blocks: blocks.filter((block) => block.trim() !== ''), prose, isFenced: fences.length > 0 };
}

/** In a fence that none of its own lines can close. */
export function fenced(code: string): string {
  const longest = (code.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const marks = '`'.repeat(longest + 1);
  return `${marks}\n${toLf(code).trimEnd()}\n${marks}`;
}
