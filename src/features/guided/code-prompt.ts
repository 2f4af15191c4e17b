import { room, type Section } from '../../agent/sections.ts';
import type { Definition } from '../../codemap/definition.ts';
import type { StageContext } from '../../core/runner/stage.ts';
import type { FrozenTests } from '../../core/task/evidence.ts';
import { describeFrozen, lastFailure, request } from '../../stages/shared/sections.ts';
import { importsOf } from './imports.ts';
import { fenced } from './reply.ts';
import type { Prompt } from './sample.ts';
import { linesIn } from './splice.ts';
import type { Suspect } from './suspects.ts';

const USED_SHARE = 0.12;
const MAX_USED_CHARACTERS = 8_000;
/** With the parenthesis that makes it a call. */
const WORD = /[\p{L}\p{N}_$#]+\(?/gu;

/** `miss` says what became of the last sample for this function. What changes least comes first, for prompt caches. */
export async function codePrompt(
  context: StageContext,
  frozen: FrozenTests,
  suspect: Suspect,
  { others, miss }: { readonly others: readonly Suspect[]; readonly miss: string | null },
): Promise<Prompt> {
  const { task, state } = context;
  const { file, definition, label } = suspect;
  const sections: Section[] = [
    ...request(task),
    { tag: 'failing_test', text: describeFrozen(frozen), share: 0.15 },
    ...lastFailure(state),
    { tag: 'plan', text: state.notes.plan?.approach, share: 0.05 },
    { tag: 'other_likely_functions', text: others.map((other) => other.label).join('\n'), share: 0.03 },
    { tag: 'used_by_the_function', text: await usedBy(context, suspect), share: USED_SHARE },
    { tag: 'your_last_answer_failed', text: miss, share: 0.12 },
  ];
  const code = fenced(linesIn(file.text, definition).join('\n'));
  return {
    page: new URL('code.md', import.meta.url),
    sections,
    subject: { tag: 'function_to_replace', text: `${label}\n${code}` },
    isFirst: miss === null && state.attempts.length === 0,
  };
}

/** The file's imports, and its definitions that the function names: whole while they fit, and then by their heading. */
async function usedBy({ model }: StageContext, { file, definition, neighbours }: Suspect): Promise<string> {
  const words = new Set(linesIn(file.text, definition).join('\n').match(WORD));
  const isUsed = ({ name, kind }: Definition): boolean =>
    words.has(`${name}(`) || (kind !== 'function' && words.has(name));
  const isApart = ({ from, to }: Definition): boolean => to < definition.from || from > definition.to;
  const used = neighbours
    .filter((each) => each.kind !== 'block' && isUsed(each) && isApart(each))
    .sort((a, b) => a.to - a.line - (b.to - b.line));
  const parts = [(await importsOf(file.path, file.text)).join('\n')];
  let left = Math.min(MAX_USED_CHARACTERS, room(model, USED_SHARE)) - (parts[0]?.length ?? 0);
  for (const { line, to } of used) {
    if (left <= 0) break;
    const lines = linesIn(file.text, { from: line, to });
    const whole = lines.join('\n');
    const shown = whole.length <= left ? whole : `${lines[0]} …`;
    parts.push(shown);
    left -= shown.length + 2;
  }
  return parts.join('\n\n');
}
