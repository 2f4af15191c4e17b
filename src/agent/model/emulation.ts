import { readFile } from 'node:fs/promises';
import { unbounded } from './mends.ts';
import type { Message, ToolDefinition } from './types.ts';

const PROTOCOL = new URL('emulation.md', import.meta.url);

/** The same conversation for a model that knows no tools: they are described, and calls and results are plain turns. */
export async function inPlainTurns(messages: readonly Message[], tools: readonly ToolDefinition[]): Promise<Message[]> {
  const protocol = [
    (await readFile(PROTOCOL, 'utf8')).trim(),
    ...tools.map(({ name, description, parameters }) => `${name}: ${description}\n${JSON.stringify(parameters)}`),
  ].join('\n\n');
  const instructions = messages.filter(({ role }) => role === 'system').map(({ text }) => text);
  const plain: Message[] = [{ role: 'system', text: [...instructions, protocol].join('\n\n') }];
  for (const message of messages.filter(({ role }) => role !== 'system').map(asPlain)) {
    const last = plain.at(-1);
    // Many chat templates insist that the roles alternate.
    if (last?.role === 'user' && message.role === 'user' && !message.images) {
      plain[plain.length - 1] = { ...last, text: `${last.text}\n\n${message.text}` };
    } else {
      plain.push(message);
    }
  }
  return plain;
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
  return unbounded(calls.length === 1 ? calls[0] : { anyOf: calls });
}
