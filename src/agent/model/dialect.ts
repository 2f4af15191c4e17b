import { randomUUID } from 'node:crypto';
import type { Thinking } from '../../config/models-file.ts';
import type { AssistantTurn, ModelImage, ModelRequest, Usage } from './types.ts';

const EVENTS_WITHOUT_TOKENS = 100;

export interface TokenCounts extends Omit<Usage, 'usd'> {
  /** The cache writes that last for an hour, which cost more. */
  readonly hourCacheWriteTokens?: number;
  /** In dollars, where the endpoint reports it. */
  readonly cost?: number | undefined;
}

export interface Answer {
  readonly turn: AssistantTurn;
  readonly cutOff: boolean;
  /** Null when the endpoint sent none. */
  readonly tokens: TokenCounts | null;
  /** What the server calls its own configuration. */
  readonly fingerprint?: unknown;
}

/** A request as the endpoint gets it. `tools` is empty when tool calling is emulated. */
export interface Prompt extends Omit<ModelRequest, 'signal'> {
  readonly maxTokens: number;
  /** A JSON Schema that the server should enforce on the answer. */
  readonly schema?: unknown;
  readonly thinking: Thinking;
}

/** One wire format, in its usual form. How endpoints depart from it is in quirks.ts. */
export interface Dialect {
  readonly path: string;
  body(modelId: string, prompt: Prompt): Record<string, unknown>;
  /** Rejects unless the events contain one whole answer. It cuts off one that runs far past `maxTokens`. */
  read(events: AsyncIterable<unknown>, maxTokens: number): Promise<Answer>;
}

/** Whether an answer is far past its limit, which the server must be ignoring. An event is one token or more. */
export function isRunaway(events: number, maxTokens: number): boolean {
  return events > 2 * maxTokens + EVENTS_WITHOUT_TOKENS;
}

export function runawayAnswer(turn: AssistantTurn, events: number): Answer {
  return { turn, cutOff: true, tokens: { inputTokens: 0, cachedTokens: 0, outputTokens: events } };
}

export function dataUrl({ mediaType, base64 }: ModelImage): string {
  return `data:${mediaType};base64,${base64}`;
}

/** The endpoint returned status 200 but no usable answer. The message is ours, and safe to post. */
export class BrokenAnswerError extends Error {
  override readonly name = 'BrokenAnswerError';
}

/** Asking again would not help. The message follows "The endpoint of MODEL", and is safe to post. */
export class RefusedError extends Error {
  override readonly name = 'RefusedError';
}

/** Generates an id for a tool call that arrived without one. */
export function newCallId(): string {
  return `call_${randomUUID().replaceAll('-', '')}`;
}

/** Turns empty arguments into `{}`. Some endpoints send an empty string, and then refuse it in the history. */
export function argumentsOrEmpty(text: string): string {
  return text.trim() === '' ? '{}' : text;
}
