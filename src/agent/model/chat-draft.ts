import { z } from 'zod';
import { argumentsOrEmpty, newCallId } from './dialect.ts';
import type { AssistantTurn } from './types.ts';

const text = z.string().nullish();

const callDeltaSchema = z.looseObject({
  index: z.number().nullish(),
  id: text,
  function: z.object({ name: text, arguments: text }).nullish(),
});

export const deltaSchema = z.looseObject({
  content: text,
  refusal: text,
  tool_calls: z.array(callDeltaSchema).nullish(),
});

type Fields = Map<string, unknown>;

interface CallDraft {
  readonly index: number;
  readonly id: string;
  name: string;
  arguments: string;
  extras: Record<string, unknown>;
}

/**
 * Puts a streamed message together. The SDK's own helper keeps only the last piece of a field that it does not know,
 * and those fields are the reasoning and the signatures that endpoints demand back.
 */
export class ChatDraft {
  #text = '';
  readonly #calls: CallDraft[] = [];
  readonly #extras: Fields = new Map();

  add({ role: _role, content, refusal, tool_calls: calls, ...extras }: z.infer<typeof deltaSchema>): void {
    this.#text += (content ?? '') + (refusal ?? '');
    for (const call of calls ?? []) this.#addCall(call);
    for (const [field, piece] of Object.entries(extras)) append(this.#extras, field, piece);
  }

  turn(): AssistantTurn {
    const calls = this.#calls.map((call) => ({ ...call, arguments: argumentsOrEmpty(call.arguments) }));
    const wireCalls = calls.map(({ id, name, arguments: args, extras }) => ({
      ...extras,
      id,
      type: 'function',
      function: { name, arguments: args },
    }));
    return {
      role: 'assistant',
      text: this.#text,
      calls: calls.map(({ id, name, arguments: args }) => ({ id, name, arguments: args })),
      native: {
        ...Object.fromEntries(this.#extras),
        role: 'assistant',
        content: this.#text,
        ...(wireCalls.length > 0 && { tool_calls: wireCalls }),
      },
    };
  }

  /** Some endpoints give every call the same index, or none, so a new id also starts a new call. */
  #addCall({ index, id, function: piece, ...extras }: z.infer<typeof callDeltaSchema>): void {
    let call = this.#calls.findLast((each) => each.index === (index ?? 0));
    if (!call || (id && id !== call.id && piece?.name)) {
      call = { index: index ?? 0, id: id || newCallId(), name: '', arguments: '', extras: {} };
      this.#calls.push(call);
    }
    call.name ||= piece?.name ?? '';
    call.arguments += piece?.arguments ?? '';
    call.extras = { ...call.extras, ...extras };
  }
}

function append(fields: Fields, field: string, piece: unknown): void {
  const sofar = fields.get(field);
  if (typeof sofar === 'string' && typeof piece === 'string') fields.set(field, sofar + piece);
  else if (Array.isArray(sofar) && Array.isArray(piece)) for (const item of piece) sofar.push(item);
  else if (piece !== null) fields.set(field, piece);
}
