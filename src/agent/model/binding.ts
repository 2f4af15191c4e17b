// Claude's thinking is signed for one model and for everything that came before it. The API refuses a request that
// sends it back after any of that has changed, as it does when the history is pruned.
import { hash } from 'node:crypto';
import { APIError } from 'openai';
import { speaksMessages } from '../../config/apis.ts';
import { claudeVersion } from '../../config/claude.ts';
import type { ModelSpec } from '../../config/models.ts';
import type { AssistantTurn, Message, ModelRequest } from './types.ts';

export interface BoundHistory {
  /** A turn whose thinking is no longer valid has lost its native form. */
  readonly messages: readonly Message[];
  /** Marks the answer to these messages, so that a later request can tell whether its thinking is still valid. */
  bind(turn: AssistantTurn): AssistantTurn;
}

/** Other models' turns are left as they are, since some must get their reasoning back whatever has changed. */
export function bindHistory({ id, endpoint }: ModelSpec, { messages: history, tools }: ModelRequest): BoundHistory {
  if (!speaksMessages(endpoint.api) && claudeVersion(id) === null) return { messages: history, bind: (turn) => turn };

  const digest = (...parts: unknown[]): string => hash('sha256', JSON.stringify(parts));
  let prefix = digest(id, tools);
  const bindingOf = ({ text, calls, native }: AssistantTurn): string => digest(prefix, text, calls, native);
  const messages = history.map((message) => {
    const isStale = message.role === 'assistant' && message.binding !== bindingOf(message);
    const valid = isStale ? withoutThinking(message) : message;
    prefix = digest(prefix, valid);
    return valid;
  });
  return { messages, bind: (turn) => ({ ...turn, binding: bindingOf(turn) }) };
}

/** A signature can also fail for a reason that cannot be seen here, such as a gateway that changes accounts. */
export function refusesThinking(error: unknown): boolean {
  return (
    error instanceof APIError &&
    /signature.{1,8}thinking|thinking.{1,120}cannot be modified/.test(JSON.stringify(error.error ?? ''))
  );
}

export function withoutThinking(message: Message): Message {
  return message.role === 'assistant' ? { role: 'assistant', text: message.text, calls: message.calls } : message;
}
