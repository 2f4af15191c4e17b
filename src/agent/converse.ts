import { clip } from './clip.ts';
import { History } from './history.ts';
import { parseJson } from './model/json.ts';
import { estimateTokens } from './model/tokens.ts';
import type { AssistantTurn, Message, Model, ModelError } from './model/types.ts';
import { INSTRUCTIONS_TAG, render, type Section } from './sections.ts';
import { Toolbox, type ToolboxOptions } from './toolbox.ts';

const MAX_MALFORMED_IN_A_ROW = 3;
const WARN_AT_TURNS_LEFT = 3;
const RULES_SHARE_OF_OPENING = 0.25;
const MAX_CALLS_PER_TURN = 32;
const MAX_UNUSABLE_TURN_LENGTH = 2_000;

export interface Step {
  readonly tool: string;
  readonly args: unknown;
  readonly result: string;
}

export interface Conversation<T> extends ToolboxOptions<T> {
  readonly model: Model;
  readonly instructions: string;
  /**
   * With `common` tools, `instructions` holds only what all those conversations are told. What some of them are told
   * follows the shared sections, and this one's own instructions end the first message. So everything before those can
   * be read from the provider's cache.
   */
  readonly laterInstructions?: { readonly shared: string; readonly own: string } | undefined;
  /** These come after the instructions. */
  readonly rules?: readonly Section[];
  /** Sections are truncated to fit the window, and truncated again if the window turns out to be smaller. */
  readonly task: string | readonly Section[];
  readonly maxTurns: number;
  readonly signal: AbortSignal;
  readonly onStep?: ((step: Step) => void) | undefined;
}

export type ConversationResult<T> =
  | { readonly status: 'submitted'; readonly result: T }
  | { readonly status: 'errored'; readonly reason: string; readonly error: ModelError | null };

type TurnOutcome<T> = ConversationResult<T> | { readonly status: 'answered' | 'malformed' };

/** Lets a model work until it submits. Rejects with the signal's reason, or with what the model or a tool throws. */
export async function converse<T>(conversation: Conversation<T>): Promise<ConversationResult<T>> {
  const { model, maxTurns, signal } = conversation;
  const toolbox = new Toolbox(conversation);
  const history = new History(model, (tokens) => openingMessages(conversation, toolbox, tokens), toolbox.definitions);

  let malformedTurns = 0;
  for (let turnsLeft = maxTurns; turnsLeft > 0; turnsLeft--) {
    signal.throwIfAborted();
    if (turnsLeft <= WARN_AT_TURNS_LEFT) history.appendNote(turnsLeftWarning(turnsLeft));
    const reply = await history.send(signal);
    signal.throwIfAborted();
    if (!reply.ok) return errored(reply.error.message, reply.error);

    const outcome = await runTurn(reply, toolbox, history, conversation);
    if (outcome.status === 'submitted' || outcome.status === 'errored') return outcome;
    malformedTurns = outcome.status === 'malformed' ? malformedTurns + 1 : 0;
    if (malformedTurns === MAX_MALFORMED_IN_A_ROW) {
      return errored(`The model made no valid tool call in ${malformedTurns} tries.`);
    }
  }
  return errored(`The model gave no result in ${maxTurns} turns.`);
}

function openingMessages<T>(conversation: Conversation<T>, toolbox: Toolbox<T>, tokens: number): Message[] {
  const { model, instructions, laterInstructions: later, rules = [], task } = conversation;
  const text = [instructions, render(model, rules, tokens * RULES_SHARE_OF_OPENING)].filter(Boolean).join('\n\n');
  const system: Message = { role: 'system', text };
  const taskTokens = tokens - estimateTokens([system]);
  if (typeof task === 'string') return [system, { role: 'user', text: task }];
  if (!later) return [system, { role: 'user', text: render(model, task, taskTokens) }];
  const ending = `<${INSTRUCTIONS_TAG}>\n${later.own}\n\n${toolbox.usage()}\n</${INSTRUCTIONS_TAG}>`;
  const middle = later.shared && `\n\n<${INSTRUCTIONS_TAG}>\n${later.shared}\n</${INSTRUCTIONS_TAG}>`;
  const sectionTokens = taskTokens - estimateTokens([{ role: 'user', text: middle + ending }]);
  const [shared, own] = [task.filter(({ isShared }) => isShared), task.filter(({ isShared }) => !isShared)];
  const [start, sections] = [render(model, shared), render(model, [...shared, ...own], sectionTokens)];
  // Shared sections that had to be cut are unlike those of any other conversation.
  if (!sections.startsWith(start)) return [system, { role: 'user', text: `${sections}${middle}\n\n${ending}` }];
  const opening = `${start}${middle}${sections.slice(start.length)}\n\n${ending}`;
  return [system, { role: 'user', text: opening, sharedLength: start.length + middle.length }];
}

async function runTurn<T>(
  { turn, cutOff }: { readonly turn: AssistantTurn; readonly cutOff: boolean },
  toolbox: Toolbox<T>,
  history: History,
  { signal, onStep }: Conversation<T>,
): Promise<TurnOutcome<T>> {
  const feedback = whyUnusable(turn, cutOff);
  if (feedback !== null) {
    history.add(withoutCalls(turn), [{ role: 'user', text: feedback }]);
    return { status: 'malformed' };
  }

  const answers: Message[] = [];
  let status: 'answered' | 'malformed' = 'malformed';
  let hasFailure = false;
  for (const call of turn.calls) {
    const outcome = await toolbox.call(call, history.resultLimit(), hasFailure);
    signal.throwIfAborted();
    onStep?.({ tool: call.name, args: JSON.parse(call.arguments), result: outcome.text });
    if (outcome.type === 'submitted') return { status: 'submitted', result: outcome.result };
    if (outcome.type === 'looping') return errored(`The model kept repeating the same ${call.name} call.`);
    if (outcome.type !== 'malformed') status = 'answered';
    hasFailure ||= outcome.type !== 'answered';
    answers.push({ role: 'tool', callId: call.id, text: outcome.text });
  }
  history.add(turn, answers);
  return { status };
}

function turnsLeftWarning(turnsLeft: number): string {
  return turnsLeft === 1
    ? 'This is your last turn. Call `submit` now.'
    : `${turnsLeft} turns left. Call \`submit\` soon.`;
}

function errored(reason: string, error: ModelError | null = null): ConversationResult<never> {
  return { status: 'errored', reason, error };
}

/** Returns the feedback for a turn whose calls must not run, or null if they may run. */
function whyUnusable(turn: AssistantTurn, cutOff: boolean): string | null {
  if (cutOff) return 'Your reply was cut off at the output limit, so nothing was run. Work in smaller steps.';
  if (turn.calls.length === 0) return 'Text alone does nothing. Call a tool, or call `submit` if you are done.';
  if (turn.calls.length > MAX_CALLS_PER_TURN)
    return `Nothing was run: make at most ${MAX_CALLS_PER_TURN} calls at once.`;
  if (turn.calls.some((call) => parseJson(call.arguments) === undefined)) {
    return 'Nothing was run: the arguments of a call were not valid JSON. Call again.';
  }
  return null;
}

/** Strips an unusable turn for the history. Endpoints answer 400 or 500 when broken calls are sent back. */
function withoutCalls(turn: AssistantTurn): AssistantTurn {
  return {
    role: 'assistant',
    text: clip(turn.text.trim(), MAX_UNUSABLE_TURN_LENGTH, 'Too long.') || '(discarded)',
    calls: [],
  };
}
