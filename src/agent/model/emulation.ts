// Tool calling for models whose API has none: calls are requested in the prompt, and parsed out of the reply's text.
import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { newCallId } from './dialect.ts';
import { endOfObject, parseJson } from './json.ts';
import { withoutLengthLimits } from './request-patches.ts';
import type { Message, ToolCall, ToolDefinition } from './types.ts';

const PROTOCOL_FILE = new URL('emulation.md', import.meta.url);
const MAX_TEXT_LENGTH = 500_000;
const OBJECT_START = /\{\s{0,200}"/g;

const argumentsSchema = z.union([z.string(), z.looseObject({}).transform((value) => JSON.stringify(value))]);
const flatCallSchema = z.object({
  name: z.string(),
  arguments: argumentsSchema.optional(),
  parameters: argumentsSchema.optional(),
});
const callSchema = z.union([flatCallSchema, z.object({ function: flatCallSchema }).transform((call) => call.function)]);
const propertiesSchema = z.record(z.string(), z.unknown()).catch({});

type TextCall = Omit<ToolCall, 'id'>;

/** Rewrites a conversation so that the prompt describes the tools, and calls and results are plain turns. */
export async function emulateTools(messages: readonly Message[], tools: readonly ToolDefinition[]): Promise<Message[]> {
  const protocol = [
    (await readFile(PROTOCOL_FILE, 'utf8')).trim(),
    ...tools.map(({ name, description, parameters }) => `${name}: ${description}\n${JSON.stringify(parameters)}`),
  ].join('\n\n');
  const instructions = messages.filter(({ role }) => role === 'system').map(({ text }) => text);
  const plainMessages: Message[] = [{ role: 'system', text: [...instructions, protocol].join('\n\n') }];
  for (const message of messages.filter(({ role }) => role !== 'system').map(asPlain)) {
    const last = plainMessages.at(-1);
    // Merge consecutive user messages, because many chat templates require the roles to alternate.
    if (last?.role === 'user' && message.role === 'user' && !message.images) {
      plainMessages[plainMessages.length - 1] = { ...last, text: `${last.text}\n\n${message.text}` };
    } else {
      plainMessages.push(message);
    }
  }
  return plainMessages;
}

function asPlain(message: Message): Message {
  if (message.role === 'tool') {
    const text = message.text.replaceAll(/<(?=\/?tool_result>)/gi, '&lt;');
    return { role: 'user', text: `<tool_result>\n${text}\n</tool_result>` };
  }
  if (message.role !== 'assistant') return message;
  const calls = message.calls.map((call) => `{"name": ${JSON.stringify(call.name)}, "arguments": ${call.arguments}}`);
  return { role: 'assistant', text: calls.join('\n') || message.text, calls: [] };
}

/** The JSON Schema of one call of any of the tools. */
export function callSchemaOf(tools: readonly ToolDefinition[]): unknown {
  const calls = tools.map(({ name, parameters }) => ({
    type: 'object',
    properties: { name: { type: 'string', enum: [name] }, arguments: parameters },
    required: ['name', 'arguments'],
    additionalProperties: false,
  }));
  return withoutLengthLimits(calls.length === 1 ? calls[0] : { anyOf: calls });
}

/**
 * Finds the calls that a model wrote into its text: JSON objects with a name and arguments, whatever tags
 * or fences surround them, or `<function=name>` blocks. Calls inside its thinking, and unfinished ones, are ignored.
 */
export function callsInText(text: string, tools: readonly ToolDefinition[]): ToolCall[] {
  const reply = afterThinking(text);
  if (reply.length > MAX_TEXT_LENGTH) return [];
  const isTagged = /^[^{]*<function=/.test(reply);
  return (isTagged ? taggedCalls(reply, tools) : jsonCalls(reply))
    .filter(({ name }) => tools.some((tool) => tool.name === name))
    .map((call) => ({ id: newCallId(), ...call }));
}

/**
 * Returns the text after `</think>`. The opening tag may be missing, since some templates write it themselves. In a
 * text that starts like a call, `</think>` belongs to the call's arguments, so nothing is removed.
 */
function afterThinking(text: string): string {
  const end = text.indexOf('</think>');
  const after = text.slice(end + '</think>'.length);
  if (text.trimStart().startsWith('<think>')) return end < 0 ? '' : after;
  return end >= 0 && !/^\s*[{<`[]/.test(text) ? after : text;
}

function jsonCalls(text: string): TextCall[] {
  return [...objectsIn(text)].flatMap((json) => {
    const call = callSchema.safeParse(parseJson(json)).data;
    return call ? { name: call.name, arguments: call.arguments ?? call.parameters ?? '{}' } : [];
  });
}

function* objectsIn(text: string): Generator<string> {
  let end = 0;
  for (const { index: start } of text.matchAll(OBJECT_START)) {
    if (start < end) continue;
    end = endOfObject(text, start);
    if (end < 0) return;
    yield text.slice(start, end);
  }
}

function taggedCalls(text: string, tools: readonly ToolDefinition[]): TextCall[] {
  return blocks(text, 'function').map(([name, content]) => {
    if (content.trimStart().startsWith('{')) return { name, arguments: content.trim() };
    const properties = propertiesSchema.parse(tools.find((tool) => tool.name === name)?.parameters.properties);
    const entries = blocks(content, 'parameter').map(([key, raw]) => {
      const value = raw.replace(/^\r?\n/, '').replace(/\r?\n$/, '');
      const isText = propertiesSchema.parse(properties[key]).type === 'string';
      const parsed = isText ? undefined : parseJson(value);
      return [key, parsed === undefined ? value : parsed];
    });
    return { name, arguments: JSON.stringify(Object.fromEntries(entries)) };
  });
}

/** The name and the content of each closed `<tag=name>…</tag>`. */
function blocks(text: string, tag: string): [string, string][] {
  return text
    .split(`</${tag}>`)
    .slice(0, -1)
    .flatMap((piece): [string, string][] => {
      const opening = new RegExp(`<${tag}=([\\w-]{1,64})>`).exec(piece);
      return opening?.[1] ? [[opening[1], piece.slice(opening.index + opening[0].length)]] : [];
    });
}
