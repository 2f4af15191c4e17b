import { estimateTokens } from './model/tokens.ts';
import type { AssistantTurn, Message, Model, ModelFault } from './model/types.ts';
import { render, type Section } from './sections.ts';
import { type Equipment, Toolbox } from './toolbox.ts';
import { Transcript } from './transcript.ts';
import { whyUnusable, withoutCalls } from './unusable-turn.ts';

const MAX_MALFORMED_IN_A_ROW = 3;
const NUDGE_AT_TURNS_LEFT = 3;
const RULES_SHARE_OF_OPENING = 0.25;

export interface Step {
  readonly tool: string;
  readonly args: unknown;
  readonly result: string;
}

export interface Conversation<T> extends Equipment<T> {
  readonly model: Model;
  readonly instructions: string;
  /** Follow the instructions. */
  readonly rules?: readonly Section[];
  /** Sections are cut to what the window leaves, and again if it proves to be smaller. */
  readonly task: string | readonly Section[];
  readonly maxTurns: number;
  readonly signal: AbortSignal;
  readonly onStep?: ((step: Step) => void) | undefined;
}

export type Conclusion<T> =
  | { readonly status: 'submitted'; readonly result: T }
  | { readonly status: 'errored'; readonly reason: string; readonly fault: ModelFault | null };

type TurnOutcome<T> = Conclusion<T> | { readonly status: 'answered' | 'malformed' };

/** Lets a model work until it submits. Rejects with the signal's reason, or with what the model or a tool throws. */
export async function converse<T>(conversation: Conversation<T>): Promise<Conclusion<T>> {
  const { model, maxTurns, signal } = conversation;
  const toolbox = new Toolbox(conversation);
  const transcript = new Transcript(model, (tokens) => opening(conversation, tokens), toolbox.definitions);

  let malformed = 0;
  for (let left = maxTurns; left > 0; left--) {
    signal.throwIfAborted();
    if (left <= NUDGE_AT_TURNS_LEFT) transcript.remark(nudge(left));
    const reply = await transcript.send(signal);
    signal.throwIfAborted();
    if (!reply.ok) return errored(reply.fault.message, reply.fault);

    const outcome = await takeTurn(reply, toolbox, transcript, conversation);
    if (outcome.status === 'submitted' || outcome.status === 'errored') return outcome;
    malformed = outcome.status === 'malformed' ? malformed + 1 : 0;
    if (malformed === MAX_MALFORMED_IN_A_ROW) {
      return errored(`The model made no valid tool call in ${malformed} tries.`);
    }
  }
  return errored(`The model gave no result in ${maxTurns} turns.`);
}

function opening<T>({ model, instructions, rules = [], task }: Conversation<T>, tokens: number): Message[] {
  const text = [instructions, render(model, rules, tokens * RULES_SHARE_OF_OPENING)].filter(Boolean).join('\n\n');
  const system: Message = { role: 'system', text };
  const left = tokens - estimateTokens([system]);
  return [system, { role: 'user', text: typeof task === 'string' ? task : render(model, task, left) }];
}

async function takeTurn<T>(
  { turn, cutOff }: { readonly turn: AssistantTurn; readonly cutOff: boolean },
  toolbox: Toolbox<T>,
  transcript: Transcript,
  { signal, onStep }: Conversation<T>,
): Promise<TurnOutcome<T>> {
  const complaint = whyUnusable(turn, cutOff);
  if (complaint !== null) {
    transcript.add(withoutCalls(turn), [{ role: 'user', text: complaint }]);
    return { status: 'malformed' };
  }

  const answers: Message[] = [];
  let status: 'answered' | 'malformed' = 'malformed';
  for (const call of turn.calls) {
    const outcome = await toolbox.call(call, transcript.resultLimit());
    signal.throwIfAborted();
    onStep?.({ tool: call.name, args: JSON.parse(call.arguments), result: outcome.text });
    if (outcome.type === 'submitted') return { status: 'submitted', result: outcome.result };
    if (outcome.type === 'looping') return errored(`The model kept repeating the same ${call.name} call.`);
    if (outcome.type === 'answered') status = 'answered';
    answers.push({ role: 'tool', callId: call.id, text: outcome.text });
  }
  transcript.add(turn, answers);
  return { status };
}

function nudge(turnsLeft: number): string {
  return turnsLeft === 1
    ? 'This is your last turn. Call `submit` now.'
    : `${turnsLeft} turns left. Call \`submit\` soon.`;
}

function errored(reason: string, fault: ModelFault | null = null): Conclusion<never> {
  return { status: 'errored', reason, fault };
}
