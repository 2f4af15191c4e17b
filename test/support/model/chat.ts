// The Chat Completions dialect.
import { randomBytes } from 'node:crypto';
import { sendEvents, sendJson } from '../http.ts';

export const chat = {
  read: (body) => ({ messages: body.messages, tools: (body.tools ?? []).map((tool) => tool.function) }),

  reply(response, body, { message, finish }, { input, output }) {
    const usage = {
      prompt_tokens: input,
      completion_tokens: output,
      total_tokens: input + output,
      prompt_tokens_details: { cached_tokens: 0 },
    };
    const head = {
      id: `chatcmpl-${randomBytes(8).toString('hex')}`,
      created: Math.floor(Date.now() / 1000),
      model: body.model,
    };
    if (!body.stream) {
      const choice = {
        index: 0,
        message: { role: 'assistant', refusal: null, ...message },
        finish_reason: finish,
        logprobs: null,
      };
      return sendJson(response, 200, { ...head, object: 'chat.completion', choices: [choice], usage });
    }

    const chunks = [
      ...chunksOf(message, finish),
      ...(body.stream_options?.include_usage ? [{ choices: [], usage }] : []),
    ];
    const events = chunks.map((chunk) => JSON.stringify({ ...head, object: 'chat.completion.chunk', ...chunk }));
    return sendEvents(
      response,
      [...events, '[DONE]'].map((data) => `data: ${data}`),
    );
  },
};

function chunksOf(message, finish) {
  const { tool_calls: [call] = [], ...rest } = message;
  const pieces = call ? [call.function.arguments.slice(0, 2), call.function.arguments.slice(2)] : [];
  const deltas = [
    {
      role: 'assistant',
      ...rest,
      ...(call && { tool_calls: [{ ...call, index: 0, function: { name: call.function.name, arguments: '' } }] }),
    },
    ...pieces.map((piece) => ({ tool_calls: [{ index: 0, function: { arguments: piece } }] })),
  ];
  return [
    ...deltas.map((delta) => ({ choices: [{ index: 0, delta, finish_reason: null }] })),
    { choices: [{ index: 0, delta: {}, finish_reason: finish }] },
  ];
}
