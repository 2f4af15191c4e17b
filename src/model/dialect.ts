import { randomUUID } from 'node:crypto';
import type { AssistantTurn, ModelRequest, Usage } from '../domain/model.ts';

export type TokenCounts = Omit<Usage, 'usd'>;

export interface Answer {
  readonly turn: AssistantTurn;
  readonly cutOff: boolean;
  /** Null when the endpoint sent none. */
  readonly tokens: TokenCounts | null;
}

/**
 * One wire format. No dialect sends a temperature or a token cap: endpoints disagree on which they refuse, and all
 * accept a request with neither.
 */
export interface Dialect {
  readonly path: string;
  body(modelId: string, request: ModelRequest): Record<string, unknown>;
  /** Rejects unless the events hold one whole answer. */
  read(events: AsyncIterable<unknown>): Promise<Answer>;
}

/** The endpoint said 200, and then gave no answer that can be used. The message is ours, and safe to post. */
export class BrokenAnswer extends Error {
  override readonly name = 'BrokenAnswer';
}

/** For endpoints that give their calls no id. */
export function newCallId(): string {
  return `call_${randomUUID().replaceAll('-', '')}`;
}

/** Some endpoints write no arguments as an empty string, and then refuse it in the history. */
export function argumentsOrEmpty(text: string): string {
  return text.trim() === '' ? '{}' : text;
}
