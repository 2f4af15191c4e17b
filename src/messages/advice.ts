import { kindOf } from '../codemap/file-kinds.ts';
import type { State } from '../core/task/state.ts';
import type { FailureReason } from '../core/task/stop.ts';
import type { ActionHints } from './action-hints.ts';
import { code } from './safe-markdown.ts';

/** What a person can do about a task whose attempts have all failed. */
export function suggestNextStep(state: State, stop: FailureReason, hints: ActionHints): string {
  const { cause, candidate } = state.attempts.at(-1) ?? {};
  if (cause?.type === 'objections')
    return `${candidate?.readBack?.isAlone ? 'The document opens' : 'The tests pass'}, but the objection is unresolved. To say how to resolve it, ${hints.guide}.`;
  if (state.measurement) return `To suggest another approach, or to say what else may change, ${hints.guide}.`;
  if (cause?.type === 'failure' && cause.failure.type === 'patch') {
    return `The change kept breaking a rule. If the work needs that, raise the limits or widen the scope in \`agent.yml\`, or do that part by hand. Then ${hints.retry}.`;
  }
  if (stop.cause === 'syntax')
    return `This model struggles with these files. Choose a stronger one, then ${hints.retry}.`;
  if (stop.cause === 'attempts' && state.triage?.difficulty === 'hard')
    return 'This may be too much for one change. Split it into smaller issues.';
  const place = likeliestPlace(state);
  return `Narrow it down: ${hints.guide}, naming the function to change${place && ` (the likeliest place is ${place})`}.`;
}

/** A failure's trace ranks the failing test highest, and that is the one place which must not change. */
function likeliestPlace({ notes, frozen }: State): string {
  const isTest = (path: string): boolean =>
    kindOf(path) === 'test' || (frozen?.files.some((file) => file.path === path) ?? false);
  const file = notes.located.find(({ path }) => !isTest(path));
  return [file?.definitions[0]?.name, file?.path].flatMap((name) => (name ? code(name) : [])).join(' in ');
}
