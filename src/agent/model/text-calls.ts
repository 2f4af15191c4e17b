import { z } from 'zod';
import { newCallId } from './dialect.ts';
import { endOfObject, parseJson } from './json.ts';
import type { ToolCall, ToolDefinition } from './types.ts';

const MAX_TEXT_LENGTH = 500_000;
const OBJECT_START = /\{\s{0,200}"/g;

const argumentsSchema = z.union([z.string(), z.looseObject({}).transform((value) => JSON.stringify(value))]);
const flatSchema = z.object({
  name: z.string(),
  arguments: argumentsSchema.optional(),
  parameters: argumentsSchema.optional(),
});
const callSchema = z.union([flatSchema, z.object({ function: flatSchema }).transform((call) => call.function)]);
const propertiesSchema = z.record(z.string(), z.unknown()).catch({});

type Written = Omit<ToolCall, 'id'>;

/**
 * The calls of offered tools that a model wrote into its text: JSON objects with a name and arguments, whatever tags
 * or fences surround them, or `<function=name>` blocks. What it only thought of, or left unfinished, is no call.
 */
export function callsInText(text: string, tools: readonly ToolDefinition[]): ToolCall[] {
  const said = afterThinking(text);
  if (said.length > MAX_TEXT_LENGTH) return [];
  const isTagged = /^[^{]*<function=/.test(said);
  return (isTagged ? taggedCalls(said, tools) : jsonCalls(said))
    .filter(({ name }) => tools.some((tool) => tool.name === name))
    .map((call) => ({ id: newCallId(), ...call }));
}

/** Some templates write the opening tag themselves. One that follows a call's start is part of its arguments. */
function afterThinking(text: string): string {
  const end = text.indexOf('</think>');
  const after = text.slice(end + '</think>'.length);
  if (text.trimStart().startsWith('<think>')) return end < 0 ? '' : after;
  return end >= 0 && !/^\s*[{<`[]/.test(text) ? after : text;
}

function jsonCalls(text: string): Written[] {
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

function taggedCalls(text: string, tools: readonly ToolDefinition[]): Written[] {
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
