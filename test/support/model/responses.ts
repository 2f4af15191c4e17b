// The Responses dialect, stateless. Scripts and quirks use chat messages, so it translates both ways.
import { randomBytes } from 'node:crypto';
import { sendEvents, sendJson } from '../http.ts';

const newId = (prefix) => `${prefix}_${randomBytes(8).toString('hex')}`;

export const responses = {
  read(body) {
    const messages = body.instructions ? [{ role: 'system', content: body.instructions }] : [];
    for (const item of typeof body.input === 'string' ? [{ role: 'user', content: body.input }] : body.input) {
      append(messages, item);
    }
    return { messages, tools: body.tools ?? [] };
  },

  reply(response, body, { message, finish }, { input, output }) {
    const status = finish === 'length' ? 'incomplete' : 'completed';
    const whole = {
      id: newId('resp'),
      object: 'response',
      created_at: Math.floor(Date.now() / 1000),
      model: body.model,
      status,
      error: null,
      incomplete_details: status === 'incomplete' ? { reason: 'max_output_tokens' } : null,
      output: [...reasoningItems(body, message), answerItem(message, status)],
      usage: {
        input_tokens: input,
        input_tokens_details: { cached_tokens: 0 },
        output_tokens: output,
        output_tokens_details: { reasoning_tokens: 0 },
        total_tokens: input + output,
      },
    };
    if (!body.stream) return sendJson(response, 200, whole);
    const lines = eventsOf(whole).map(
      (event, index) => `event: ${event.type}\ndata: ${JSON.stringify({ ...event, sequence_number: index })}`,
    );
    return sendEvents(response, lines);
  },
};

/** One turn of the model is several items in a row, and one chat message. */
function append(messages, item) {
  if (item.type === 'function_call_output') {
    messages.push({ role: 'tool', tool_call_id: item.call_id, content: item.output });
  } else if (item.role && item.role !== 'assistant') {
    messages.push({ role: item.role, content: item.content });
  } else {
    if (messages.at(-1)?.role !== 'assistant') messages.push({ role: 'assistant', content: null });
    addToTurn(messages.at(-1), item);
  }
}

function addToTurn(turn, item) {
  if (item.type === 'reasoning') {
    turn.reasoning_content = item.encrypted_content && atob(item.encrypted_content);
  } else if (item.type === 'function_call') {
    const call = { id: item.call_id, type: 'function', function: { name: item.name, arguments: item.arguments } };
    turn.tool_calls = [...(turn.tool_calls ?? []), call];
  } else {
    turn.content = item.content;
  }
}

/** As with OpenAI, only a client that asks for the reasoning gets it in a form that can be sent back. */
function reasoningItems(body, { reasoning_content: thought }) {
  if (!thought) return [];
  const asked = body.include?.includes('reasoning.encrypted_content');
  return [{ type: 'reasoning', id: newId('rs'), summary: [], ...(asked && { encrypted_content: btoa(thought) }) }];
}

function answerItem({ content, tool_calls: [call] = [] }, status) {
  if (call) return { type: 'function_call', id: newId('fc'), call_id: call.id, status, ...call.function };
  return {
    type: 'message',
    id: newId('msg'),
    role: 'assistant',
    status,
    content: [{ type: 'output_text', text: content, annotations: [] }],
  };
}

const eventsOf = (whole) => [
  { type: 'response.created', response: { ...whole, status: 'in_progress', output: [], usage: null } },
  ...whole.output.flatMap((item, index) =>
    ['added', 'done'].map((phase) => ({ type: `response.output_item.${phase}`, output_index: index, item })),
  ),
  { type: `response.${whole.status}`, response: whole },
];
