import { clip, head } from './clip.ts';
import { answerBudget, BYTES_PER_TOKEN, estimateTokens } from './model/tokens.ts';
import type { AssistantTurn, Message, Model, ModelReply, ToolDefinition } from './model/types.ts';

const MAX_RESULT_LENGTH = 24_000;
const MIN_RESULT_LENGTH = 400;
/** A result cut to this length is little more than the truncation note. */
const LAST_RESORT_LENGTH = 60;
const RESULT_SHARE_OF_WINDOW = 1 / 6;
/** The opening messages may take this share of a request. The rest is for the turns that follow. */
const OPENING_SHARE = 0.8;
/** Pruning goes well below the limit, because each change to the history invalidates the prompt cache. */
const PRUNE_TO_SHARE = 0.75;
/** A turn may exceed the answer budget by this factor before it is cut, because token estimates run high. */
const MAX_TURN_TO_ANSWER_RATIO = 1.5;
const MAX_OVERFLOW_RETRIES = 4;
const PRUNED_NOTE = '[Old result removed to save space.]';
const MAX_NAME_LENGTH = 128;
const CUT_NOTE = 'It is too long to repeat here.';

/** A turn and the answers to it. Endpoints refuse a history that has one without the other. */
interface Exchange {
  turn: AssistantTurn;
  answers: readonly Message[];
}

/** Writes the first messages, within `tokens` if it can. */
type OpeningWriter = (tokens: number) => readonly Message[];

/** A conversation's history, kept within the model's window. The opening and the latest turn always stay. */
export class History {
  readonly #model: Model;
  readonly #open: OpeningWriter;
  #opening: readonly Message[];
  readonly #tools: readonly ToolDefinition[];
  readonly #exchanges: Exchange[] = [];
  /** The estimated tokens of the last request that overflowed. It caps later requests, whatever the stated window. */
  #refusedSize = Number.POSITIVE_INFINITY;

  constructor(model: Model, open: OpeningWriter, tools: readonly ToolDefinition[]) {
    this.#model = model;
    this.#open = open;
    this.#tools = tools;
    this.#opening = this.#writeOpening();
  }

  /** The most characters that one tool result should take. */
  resultLimit(): number {
    const share = Math.floor(this.#model.contextWindow() * RESULT_SHARE_OF_WINDOW * BYTES_PER_TOKEN);
    return Math.max(MIN_RESULT_LENGTH, Math.min(MAX_RESULT_LENGTH, share));
  }

  /** Appends a turn with its answers. A turn that is far over the answer budget is truncated. */
  add(turn: AssistantTurn, answers: readonly Message[]): void {
    const fittedTurn = fitTurn(turn, answerBudget(this.#model.contextWindow()) * MAX_TURN_TO_ANSWER_RATIO);
    // Reasoning cannot be cut without breaking its signature, so oversized reasoning is dropped entirely.
    const nativeTokens = Buffer.byteLength(JSON.stringify(fittedTurn.native ?? null)) / BYTES_PER_TOKEN;
    this.#exchanges.push({
      turn: nativeTokens > this.#limit() ? { ...fittedTurn, native: undefined } : fittedTurn,
      answers,
    });
  }

  /** Appends to the last answer, since some chat templates refuse a user's message straight after a tool's. */
  appendNote(text: string): void {
    const latest = this.#exchanges.at(-1);
    const last = latest?.answers.at(-1);
    if (latest && last) latest.answers = latest.answers.with(-1, { ...last, text: `${last.text}\n\n${text}` });
  }

  /** Asks for the next turn. An overflow is returned only when shrinking the history has not fixed it. */
  async send(signal: AbortSignal): Promise<ModelReply> {
    this.#fit();
    for (let retries = 0; ; retries++) {
      const reply = await this.#model.complete({ messages: this.#messages(), tools: this.#tools, signal });
      if (reply.ok || reply.error.type !== 'overflow' || retries === MAX_OVERFLOW_RETRIES) return reply;
      this.#refusedSize = this.#size();
      this.#opening = this.#writeOpening();
      this.#fit();
      if (this.#size() >= this.#refusedSize) return reply;
    }
  }

  #messages(): Message[] {
    return [...this.#opening, ...this.#exchanges.flatMap(({ turn, answers }) => [turn, ...answers])];
  }

  #size(): number {
    return estimateTokens(this.#messages(), this.#tools);
  }

  /** The most tokens that a request may hold. */
  #limit(): number {
    const window = this.#model.contextWindow();
    return Math.min(window - answerBudget(window), this.#refusedSize * PRUNE_TO_SHARE);
  }

  #writeOpening(): readonly Message[] {
    return this.#open(this.#limit() * OPENING_SHARE - estimateTokens([], this.#tools));
  }

  /** Drops the least useful parts first: old results, then old turns, then the middle of the latest exchange. */
  #fit(): void {
    const limit = this.#limit();
    if (this.#size() <= limit) return;

    // Apply the pruning share only to the space after the opening, because the opening cannot shrink.
    const openingTokens = estimateTokens(this.#opening, this.#tools);
    const target = openingTokens + (limit - openingTokens) * PRUNE_TO_SHARE;
    for (const exchange of this.#exchanges.slice(0, -1)) {
      if (this.#size() <= target) return;
      rewriteResults(exchange, (text) => (text.length > PRUNED_NOTE.length ? PRUNED_NOTE : text));
    }
    this.#clipLatest(limit, this.resultLimit());
    while (this.#exchanges.length > 1 && this.#size() > target) this.#exchanges.shift();
    this.#clipLatest(limit, MIN_RESULT_LENGTH);
    const latest = this.#exchanges.at(-1);
    if (latest) latest.turn = fitTurn(latest.turn, limit - this.#size() + estimateTokens([latest.turn]));
    this.#clipLatest(limit, LAST_RESORT_LENGTH);
  }

  #clipLatest(limit: number, shortest: number): void {
    const latest = this.#exchanges.at(-1);
    for (let length = MAX_RESULT_LENGTH; latest && length > shortest && this.#size() > limit; ) {
      length = Math.max(shortest, Math.floor(length / 2));
      rewriteResults(latest, (text) => clip(text, length));
    }
  }
}

function fitTurn(turn: AssistantTurn, tokens: number): AssistantTurn {
  let fittedTurn = turn;
  for (let length = MAX_RESULT_LENGTH; length > LAST_RESORT_LENGTH && estimateTokens([fittedTurn]) > tokens; ) {
    length = Math.floor(length / 2);
    fittedTurn = shortenTurn(fittedTurn, length);
  }
  return fittedTurn;
}

function rewriteResults(exchange: Exchange, rewrite: (text: string) => string): void {
  exchange.answers = exchange.answers.map((answer) =>
    answer.role === 'tool' ? { ...answer, text: rewrite(answer.text) } : answer,
  );
}

/** Cuts a turn's text and each call's arguments to about `length` characters. Arguments stay valid JSON. */
function shortenTurn(turn: AssistantTurn, length: number): AssistantTurn {
  const replacements = new Map<unknown, string>();
  const replace = (original: string, short: string): string => {
    replacements.set(original, short);
    return short;
  };
  const text = replace(turn.text, clip(turn.text, length, CUT_NOTE));
  const calls = turn.calls.map(({ id, name, arguments: json }) => ({
    id,
    name: replace(name, head(name, MAX_NAME_LENGTH)),
    arguments: replace(json, shortenArguments(json, length)),
  }));
  // Cut the same strings in `native` instead of dropping it, since some endpoints refuse a call without its signature.
  const native = JSON.stringify(turn.native ?? null, (_, value: unknown) => replacements.get(value) ?? value);
  return { ...turn, text, calls, native: JSON.parse(native) ?? undefined };
}

function shortenArguments(json: string, length: number): string {
  if (json.length <= length) return json;
  const args: unknown = JSON.parse(json);
  const entries = typeof args === 'object' ? Object.entries(args ?? {}) : [];
  const cut = (value: unknown): unknown => {
    if (typeof value === 'string') return clip(value, Math.floor(length / 3), CUT_NOTE);
    return typeof value === 'object' && value !== null ? `[Cut. ${CUT_NOTE}]` : value;
  };
  const short = JSON.stringify(Object.fromEntries(entries.map(([key, value]) => [key, cut(value)])));
  return short.length <= length ? short : '{}';
}
