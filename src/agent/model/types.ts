import type { Duplex } from 'node:stream';

export interface ToolCall {
  readonly id: string;
  readonly name: string;
  /** As the model wrote them, which may not be JSON. */
  readonly arguments: string;
}

export interface AssistantTurn {
  readonly role: 'assistant';
  readonly text: string;
  readonly calls: readonly ToolCall[];
  /** The endpoint's own form of the turn, sent back whole so that reasoning and signatures survive. */
  readonly native?: unknown;
  /** Where `native` is valid only for one model and one history, a hash of those and of the turn. */
  readonly binding?: string;
}

export interface ModelImage {
  /** Such as `image/png`. */
  readonly mediaType: string;
  readonly base64: string;
}

export type Message =
  | {
      readonly role: 'system' | 'user';
      readonly text: string;
      readonly images?: readonly ModelImage[];
      /** How many characters of the text other conversations begin with too. */
      readonly sharedLength?: number;
    }
  | AssistantTurn
  | { readonly role: 'tool'; readonly callId: string; readonly text: string };

export interface ToolDefinition {
  readonly name: string;
  readonly description: string;
  /** A JSON Schema. */
  readonly parameters: Readonly<Record<string, unknown>>;
}

export interface ModelRequest {
  readonly messages: readonly Message[];
  readonly tools: readonly ToolDefinition[];
  /** The longest answer wanted. It is left out for an endpoint that refuses every such limit. */
  readonly maxTokens?: number | undefined;
  /** Left out for an endpoint that refuses it. */
  readonly temperature?: number | undefined;
  readonly signal: AbortSignal;
}

export interface Usage {
  /** Cache reads and writes included. */
  readonly inputTokens: number;
  /** The input tokens that were read from the prompt cache. */
  readonly cachedTokens: number;
  /** The input tokens that were written to it, if any. */
  readonly cacheWriteTokens?: number;
  readonly outputTokens: number;
  /** Null when the model's price is not known. */
  readonly usd: number | null;
}

/** Which of a model's settings an error points to. */
export type Suspect = 'url' | 'key' | 'name';

export type ModelError =
  /** The request is larger than the model's window, which is given if the endpoint named it. */
  | { readonly type: 'overflow'; readonly message: string; readonly window: number | null }
  /** A rate limit too long to wait out in the worker. */
  | { readonly type: 'rate-limit'; readonly message: string; readonly retryAfterSeconds: number }
  /** Only the operator can fix it: a bad key, a spent quota, an unknown model. The message says how. */
  | {
      readonly type: 'refused';
      readonly message: string;
      readonly suspect?: Suspect;
      /** How much of the prompt the endpoint read, if it silently dropped the rest. */
      readonly keptTokens?: number;
    }
  /** The endpoint refuses this request for a reason that is not known, and may take others. */
  | { readonly type: 'rejected'; readonly message: string; readonly suspect?: Suspect }
  /** The request contains images, and the model does not accept them. */
  | { readonly type: 'blind'; readonly message: string }
  /** Down, or answering nonsense, even after retries. */
  | { readonly type: 'unavailable'; readonly message: string };

/** The usage covers every try that the provider bills, also one that broke off or was discarded. */
export type ModelReply =
  | { readonly ok: true; readonly turn: AssistantTurn; readonly cutOff: boolean; readonly usage: Usage }
  | { readonly ok: false; readonly error: ModelError; readonly usage?: Usage };

/** With `tools` a model explores the repository by itself. With `guided` it is shown what to change. */
export type ModelMode = 'tools' | 'guided';

/** Checks the budget before each call through a gateway, and records its cost afterwards. */
export interface BudgetHook {
  /** Returns an error to reject the call. */
  admit(): Promise<ModelError | null>;
  settle(reply: ModelReply): Promise<void>;
}

/** Lets another program call one model over HTTP, without the endpoint's key. */
export interface Gateway {
  /** What that program sends as its key. It is valid only for this gateway. */
  readonly token: string;
  /** What that program must call the model. */
  readonly modelId: string;
  /** Why the latest call failed in a budget hook or at the endpoint, if it did. */
  readonly error: ModelError | null;
  /** The latest request that the gateway itself refused, as a sentence, unless a call has passed since. */
  readonly refusal: string | null;
  accept(client: Duplex): void;
  /** Closes every connection, and resolves once every call is recorded. Rejects with what a budget hook threw. */
  close(): Promise<void>;
}

/** One model, for one stage of one task. An error's message is safe to post: it contains no key and no address. */
export interface Model {
  readonly name: string;
  /** Defaults to `tools`. */
  readonly mode?: ModelMode | undefined;
  /** In tokens: as configured, or as learned from an overflow. */
  contextWindow(): number;
  /** Rejects only when the signal aborts, with the signal's reason. */
  complete(request: ModelRequest): Promise<ModelReply>;
  /** A model that wraps another's `complete` adds its own budget hook here. */
  openGateway?(hooks: readonly BudgetHook[]): Promise<Gateway> | undefined;
}

export type ModelTier = 'primary' | 'fallback' | 'escalation';

export interface ModelChoice {
  readonly taskId: string;
  readonly stage: string;
  /** A tier that is not configured falls back to the primary model. */
  readonly tier: ModelTier;
  /** One of `Models.names`, where the repository chose the stage's primary model. */
  readonly name?: string | undefined;
}

export interface Models {
  /** The names that the operator gave to models, among which a repository may choose. */
  readonly names: readonly string[];
  has(tier: ModelTier): boolean;
  pick(choice: ModelChoice): Model;
}
