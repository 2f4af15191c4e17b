import { stream, useEndpoints } from './endpoint.ts';

const endpoints = useEndpoints();
const endpoint = (...replies) => endpoints(replies, { env: { AGENT_MODEL_API: 'responses' } });

const reasoning = { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: 'opaque' };
const message = { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Looking.' }] };
const call = { type: 'function_call', id: 'fc_1', call_id: 'c1', name: 'read', arguments: '{"path":"a"}' };

test('nothing is stored, and every output item is sent back', async () => {
  const usage = { input_tokens: 90, output_tokens: 9, input_tokens_details: { cached_tokens: 64 } };
  const { ask, requests } = await endpoint(
    stream(
      { type: 'response.created' },
      { type: 'response.completed', response: { output: [reasoning, message, call], usage } },
    ),
  );
  const reply = await ask();
  expect(reply).toMatchObject({
    cutOff: false,
    turn: { text: 'Looking.', calls: [{ id: 'c1', name: 'read', arguments: '{"path":"a"}' }] },
    usage: { inputTokens: 90, cachedTokens: 64, outputTokens: 9 },
  });

  const tool = { name: 'read', description: 'Reads.', parameters: { type: 'object' } };
  const messages = [
    { role: 'system', text: 'Be brief.' },
    { role: 'assistant', text: 'Plain.', calls: [] },
    reply.turn,
    { role: 'tool', callId: 'c1', text: 'A' },
  ];
  await ask({ messages, tools: [tool] });
  expect(requests[1].url).toBe('/v1/responses');
  expect(requests[1].body).toEqual({
    model: 'tiny',
    input: [
      { role: 'system', content: 'Be brief.' },
      { role: 'assistant', content: 'Plain.' },
      reasoning,
      message,
      call,
      { type: 'function_call_output', call_id: 'c1', output: 'A' },
    ],
    tools: [{ type: 'function', ...tool, strict: false }],
    max_output_tokens: 16_000,
    store: false,
    include: ['reasoning.encrypted_content'],
    stream: true,
  });
});

test('an incomplete response is cut off, and its items may come from earlier events', async () => {
  const ending = {
    type: 'response.incomplete',
    response: { output: [], incomplete_details: { reason: 'max_output_tokens' } },
  };
  const { ask } = await endpoint(stream({ type: 'response.output_item.done', item: message }, ending));
  expect(await ask()).toMatchObject({ cutOff: true, turn: { text: 'Looking.' } });
});

test.each([
  [
    'overflow',
    { type: 'response.failed', response: { error: { code: 'context_length_exceeded', message: 'Too long.' } } },
  ],
  ['rate-limit', { type: 'error', code: 'rate_limit_exceeded', message: 'Slow down.' }],
  ['unavailable', { type: 'response.output_item.done', item: call }],
  ['unavailable', { type: 'response.incomplete', response: { incomplete_details: { reason: 'content_filter' } } }],
])('a stream that ends badly is an error: %s', async (type, event) => {
  const { ask } = await endpoint(stream(event));
  expect(await ask()).toMatchObject({ ok: false, error: { type } });
});
