import type { z } from 'zod';
import { spellOut } from '../lib/text.ts';
import { parseArguments, toJsonSchema } from './arguments.ts';
import { clip } from './clip.ts';
import type { ToolCall, ToolDefinition } from './model/types.ts';
import { Repeats } from './repeats.ts';
import type { Tool } from './tool.ts';

const WARN_AT_REPEAT = 3;
const REPEAT_WARNING = 'You have made this exact call three times. Do something else: a fourth ends the conversation.';
const SUBMIT = { name: 'submit', description: 'Hand in your result. This ends your work.' };

export interface Equipment<T> {
  readonly tools: readonly Tool[];
  /** The arguments of `submit`. Strings and arrays past their `.max()` are cut to it. */
  readonly result: z.ZodType<T>;
  /** Text refuses the submit and becomes its tool result. The caller bounds how often. */
  readonly review?: ((result: T) => Promise<string | null>) | undefined;
}

export type CallOutcome<T> =
  | { readonly type: 'answered' | 'malformed' | 'looping'; readonly text: string }
  | { readonly type: 'submitted'; readonly text: string; readonly result: T };

/** The tools of one conversation, `submit` among them. */
export class Toolbox<T> {
  readonly definitions: readonly ToolDefinition[];
  readonly #equipment: Equipment<T>;
  readonly #repeats = new Repeats();

  constructor(equipment: Equipment<T>) {
    this.#equipment = equipment;
    this.definitions = [...equipment.tools, { ...SUBMIT, parameters: equipment.result }].map(define);
  }

  /** Carries out a call whose arguments are valid JSON. Its result is cut to about `limit` characters. */
  async call(call: ToolCall, limit: number): Promise<CallOutcome<T>> {
    if (call.name === SUBMIT.name) return this.#submit(call, limit);
    const tool = this.#equipment.tools.find(({ name }) => name === call.name);
    if (!tool) {
      const names = this.definitions.map(({ name }) => name).join(', ');
      return { type: 'malformed', text: `No such tool. The tools are: ${names}.` };
    }
    const args = parseArguments(call.arguments, tool.parameters, 'refuse');
    if (!args.ok) return { type: 'malformed', text: args.problem };

    const times = this.#repeats.count(tool, args.value);
    if (times > WARN_AT_REPEAT) return { type: 'looping', text: 'Not run: the same call again.' };
    const text = clip(spellOut(await tool.run(args.value)), limit, tool.howToSeeMore) || '(no output)';
    return { type: 'answered', text: times === WARN_AT_REPEAT ? `${text}\n\n${REPEAT_WARNING}` : text };
  }

  async #submit(call: ToolCall, limit: number): Promise<CallOutcome<T>> {
    const result = parseArguments(call.arguments, this.#equipment.result, 'cut');
    if (!result.ok) return { type: 'malformed', text: result.problem };
    const objection = (await this.#equipment.review?.(result.value)) ?? null;
    if (objection === null) return { type: 'submitted', text: 'Accepted.', result: result.value };
    return { type: 'answered', text: clip(spellOut(objection), limit, 'Mend what is shown first.') };
  }
}

function define({ name, description, parameters, jsonSchema }: Omit<Tool, 'run'>): ToolDefinition {
  return { name, description, parameters: jsonSchema ?? toJsonSchema(parameters) };
}
