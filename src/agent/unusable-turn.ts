import { clip } from './clip.ts';
import type { AssistantTurn } from './model/types.ts';

const MAX_CALLS_PER_TURN = 32;
const MAX_KEPT_TEXT = 2_000;

/** What to tell the model when none of a turn may be run, or null if it can be. */
export function whyUnusable(turn: AssistantTurn, cutOff: boolean): string | null {
  if (cutOff) return 'Your reply was cut off at the output limit, so nothing was run. Work in smaller steps.';
  if (turn.calls.length === 0) return 'Text alone does nothing. Call a tool, or call `submit` if you are done.';
  if (turn.calls.length > MAX_CALLS_PER_TURN)
    return `Nothing was run: make at most ${MAX_CALLS_PER_TURN} calls at once.`;
  if (!turn.calls.every((call) => isJson(call.arguments))) {
    return 'Nothing was run: the arguments of a call were not valid JSON. Call again.';
  }
  return null;
}

/** What stays in the history of an unusable turn. Endpoints answer 400 or 500 when broken calls are sent back. */
export function withoutCalls(turn: AssistantTurn): AssistantTurn {
  return { role: 'assistant', text: clip(turn.text.trim(), MAX_KEPT_TEXT, 'Too long.') || '(discarded)', calls: [] };
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
