import { z } from 'zod';
import { shorten, spellOut } from '../lib/text.ts';
import { clip } from './clip.ts';
import type { ToolCall, ToolDefinition } from './model/types.ts';
import { escapeInstructionsTag } from './sections.ts';
import type { Tool, ToolSpec } from './tool.ts';

const WARN_AT_REPEAT = 3;
const REPEAT_WARNING = 'You have made this exact call three times. Do something else: a fourth ends the conversation.';
const SUBMIT = { name: 'submit', description: 'Hand in your result. This ends your work.' };
const HELD_BACK = 'Not submitted, because a call before it in this turn failed. Submit again when you are ready.';
/** Repairs may take one pass per level of nesting, because zod does not look inside an overlong array. */
const MAX_REPAIR_PASSES = 5;
const MAX_PROBLEMS_SHOWN = 8;
const MAX_PROBLEM_LENGTH = 300;

const jsonObjectSchema = z.looseObject({
  properties: z.record(
    z.string(),
    z.looseObject({ description: z.string().optional(), enum: z.array(z.string()).optional() }),
  ),
  required: z.array(z.string()).default([]),
});

/** What several conversations all offer, since a provider's cached prefix begins with the tools. */
export interface CommonTools {
  /** One that is not among a conversation's own `tools` is described to the model, and cannot be run. */
  readonly tools: readonly ToolSpec[];
  /** The fields of all their results. Each conversation still checks a submission against its own `result`. */
  readonly result: z.ZodType;
}

export interface ToolboxOptions<T> {
  readonly tools: readonly Tool[];
  readonly common?: CommonTools | undefined;
  /** The arguments of `submit`. Strings and arrays past their `.max()` are cut to it. */
  readonly result: z.ZodType<T>;
  /** Returns an objection, which rejects the submit and becomes its tool result. The caller limits how often. */
  readonly review?: ((result: T) => Promise<string | null>) | undefined;
}

export type CallOutcome<T> =
  | { readonly type: 'answered' | 'failed' | 'malformed' | 'looping'; readonly text: string }
  | { readonly type: 'submitted'; readonly text: string; readonly result: T };

/** The tools of one conversation, `submit` among them. */
export class Toolbox<T> {
  readonly definitions: readonly ToolDefinition[];
  readonly #options: ToolboxOptions<T>;
  readonly #repeats = new RepeatCounter();

  constructor(options: ToolboxOptions<T>) {
    this.#options = options;
    const { tools, common, result } = options;
    const specs = [
      ...tools.filter((tool) => !common?.tools.some(({ name }) => name === tool.name)),
      ...(common?.tools ?? []),
    ];
    const submit = { ...SUBMIT, parameters: common ? widened(result, common.result) : toJsonSchema(result) };
    this.definitions = [...specs.map(toDefinition), submit];
  }

  /** Says which of the common tools and fields are this conversation's. */
  usage(): string {
    const { properties, required } = jsonObjectSchema.parse(toJsonSchema(this.#options.result));
    const fields = Object.entries(properties).map(([name, field]) => {
      const meaning = field.enum?.join(', ') ?? field.description;
      return `- \`${name}\`${required.includes(name) ? '' : ' (optional)'}${meaning ? `: ${meaning}` : ''}`;
    });
    return [`Your tools are: ${this.#names()}. Give \`submit\` only these fields:`, ...fields].join('\n');
  }

  #names(): string {
    return [...this.#options.tools, SUBMIT].map(({ name }) => name).join(', ');
  }

  /** Runs a call whose arguments are valid JSON. Its result is cut to about `limit` characters. */
  async call(call: ToolCall, limit: number, followsFailure: boolean = false): Promise<CallOutcome<T>> {
    if (call.name === SUBMIT.name)
      return followsFailure ? { type: 'malformed', text: HELD_BACK } : this.#submit(call, limit);
    const tool = this.#options.tools.find(({ name }) => name === call.name);
    if (!tool) return { type: 'malformed', text: `No such tool. The tools are: ${this.#names()}.` };
    const args = parseArguments(call.arguments, tool.parameters, 'refuse');
    if (!args.ok) return { type: 'malformed', text: args.problem };

    const times = this.#repeats.count(tool, args.value);
    if (times > WARN_AT_REPEAT) return { type: 'looping', text: 'Not run: the same call again.' };
    const result = await tool.run(args.value);
    const text = clip(escapeInstructionsTag(spellOut(result)), limit, tool.howToSeeMore) || '(no output)';
    const type = tool.hasWorked?.(result) === false ? 'failed' : 'answered';
    return { type, text: times === WARN_AT_REPEAT ? `${text}\n\n${REPEAT_WARNING}` : text };
  }

  async #submit(call: ToolCall, limit: number): Promise<CallOutcome<T>> {
    const result = parseArguments(call.arguments, this.#options.result, 'cut');
    if (!result.ok) return { type: 'malformed', text: result.problem };
    const objection = (await this.#options.review?.(result.value)) ?? null;
    if (objection === null) return { type: 'submitted', text: 'Accepted.', result: result.value };
    return {
      type: 'answered',
      text: clip(escapeInstructionsTag(spellOut(objection)), limit, 'Fix what is shown first.'),
    };
  }
}

/** The common schema, with any field that only this result has. */
function widened(result: z.ZodType, common: z.ZodType): ToolDefinition['parameters'] {
  const [own, all] = [jsonObjectSchema.parse(toJsonSchema(result)), toJsonSchema(common)];
  const { properties } = z.object({ properties: z.looseObject({}) }).parse(all);
  const others = Object.entries(own.properties).filter(([name]) => !(name in properties));
  return { ...all, properties: { ...properties, ...Object.fromEntries(others) } };
}

function toDefinition({ name, description, parameters, jsonSchema }: ToolSpec): ToolDefinition {
  return { name, description, parameters: jsonSchema ?? toJsonSchema(parameters) };
}

/**
 * Counts identical calls since the files may last have changed. Only a call never made before counts as a change,
 * so a model that makes and undoes the same edit over and over is still found to be in a loop.
 */
class RepeatCounter {
  readonly #everMade = new Set<string>();
  readonly #sinceChange = new Map<string, number>();

  /** Records a call, and returns how often it has now been made. */
  count(tool: Tool, args: unknown): number {
    const call = JSON.stringify([tool.name, args]);
    if (tool.changesFiles && !this.#everMade.has(call)) this.#sinceChange.clear();
    this.#everMade.add(call);
    const times = (this.#sinceChange.get(call) ?? 0) + 1;
    this.#sinceChange.set(call, times);
    return times;
  }
}

type ParsedArguments<T> = { readonly ok: true; readonly value: T } | { readonly ok: false; readonly problem: string };

/** Returns the JSON Schema of a tool's arguments, without the keywords that cost tokens and tell a model nothing. */
export function toJsonSchema(schema: z.ZodType): Record<string, unknown> {
  const { $schema: _dialect, ...compact } = z.toJSONSchema(schema, {
    io: 'input',
    override: ({ jsonSchema }) => {
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minLength === 1) delete jsonSchema.minLength;
      delete jsonSchema.default;
    },
  });
  return compact;
}

/** Parses a call's arguments, which must be valid JSON. A null that the schema rejects counts as left out. */
export function parseArguments<T>(json: string, schema: z.ZodType<T>, overlong: 'cut' | 'refuse'): ParsedArguments<T> {
  const args: unknown = JSON.parse(json);
  let parsed = schema.safeParse(args);
  for (let pass = 0; pass < MAX_REPAIR_PASSES && !parsed.success; pass++) {
    for (const issue of parsed.error.issues) repair(args, issue, overlong);
    parsed = schema.safeParse(args);
  }
  if (parsed.success) return { ok: true, value: parsed.data };
  const problems = parsed.error.issues
    .slice(0, MAX_PROBLEMS_SHOWN)
    .map(({ path, message }) => shorten(`${z.core.toDotPath(path) || 'arguments'}: ${message}`, MAX_PROBLEM_LENGTH));
  return { ok: false, problem: ['Invalid arguments. Correct them and call again.', ...problems].join('\n') };
}

function repair(args: unknown, issue: z.core.$ZodIssue, overlong: 'cut' | 'refuse'): void {
  const key = issue.path.at(-1);
  const parent = issue.path.slice(0, -1).reduce((node, step) => (isContainer(node) ? node[step] : undefined), args);
  if (key === undefined || !isContainer(parent)) return;

  const value = parent[key];
  if (value === null) delete parent[key];
  if (issue.code !== 'too_big' || overlong === 'refuse') return;
  if (typeof value === 'string') parent[key] = shorten(value, Number(issue.maximum));
  if (Array.isArray(value)) parent[key] = value.slice(0, Number(issue.maximum));
}

function isContainer(value: unknown): value is Record<PropertyKey, unknown> {
  return typeof value === 'object' && value !== null;
}
