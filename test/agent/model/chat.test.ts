import fc from 'fast-check';
import { chat } from '../../../src/agent/model/chat.ts';
import { delta, hello, KEY, stream, useEndpoints } from './endpoint.ts';

const endpoint = useEndpoints();
const read = (...events) => chat.read(ReadableStream.from(events), 1000);
const calling = (call) => delta({ tool_calls: [call] });

test('a request is streamed, names its stage and task, and has a cap but no temperature', async () => {
  const { ask, requests } = await endpoint([hello]);
  const tool = { name: 'read', description: 'Reads.', parameters: { type: 'object' } };

  expect(await ask({ tools: [tool] })).toMatchObject({ ok: true, cutOff: false, turn: { text: 'Hello', calls: [] } });
  expect(requests[0].url).toBe('/v1/chat/completions');
  expect(requests[0].headers).toMatchObject({
    'x-agent-stage': 'code',
    'x-agent-task': 'task-7',
    authorization: `Bearer ${KEY}`,
  });
  expect(requests[0].body).toEqual({
    model: 'tiny',
    messages: [{ role: 'user', content: 'Hi' }],
    tools: [{ type: 'function', function: tool }],
    max_tokens: 16_000,
    stream: true,
    stream_options: { include_usage: true },
  });
});

test('reasoning and signatures go back with the turn', async () => {
  const signed = { extra_content: { google: { thought_signature: 'sig' } } };
  const { ask, requests } = await endpoint([
    stream(
      delta({ role: 'assistant', reasoning_content: 'Let me ', reasoning_details: [{ n: 1 }] }),
      delta({ role: 'assistant', reasoning_content: 'look.', reasoning_details: [{ n: 2 }] }),
      calling({ index: 0, id: 'a', function: { name: 'ls', arguments: '' }, ...signed }),
      delta({ reasoning_content: null }, 'tool_calls'),
    ),
  ]);
  const { turn } = await ask();
  await ask({ messages: [turn, { role: 'tool', callId: 'a', text: 'x.js' }] });

  expect(requests[1].body.messages).toEqual([
    {
      role: 'assistant',
      content: '',
      reasoning_content: 'Let me look.',
      reasoning_details: [{ n: 1 }, { n: 2 }],
      tool_calls: [{ id: 'a', type: 'function', function: { name: 'ls', arguments: '{}' }, ...signed }],
    },
    { role: 'tool', tool_call_id: 'a', content: 'x.js' },
  ]);
});

describe("OpenRouter's reasoning goes back in whole blocks", () => {
  const text = (fields, index = 0) => ({ type: 'reasoning.text', format: 'anthropic-claude-v1', index, ...fields });
  const summary = (words, index) => ({ type: 'reasoning.summary', summary: words, index });
  const encrypted = (data) => ({ type: 'reasoning.encrypted', data, index: 0 });
  const [first, second] = [text({ text: 'a', signature: 'A' }), text({ text: 'b', signature: 'B' })];

  test.each([
    [
      [text({ text: 'Let', signature: '' }), text({ text: ' me.' }), text({ signature: 'S', format: null })],
      [text({ text: 'Let me.', signature: 'S' })],
    ],
    [
      [first, text({ text: 'b' }), text({ signature: 'B' })],
      [first, second],
    ],
    [
      [summary('a', 0), summary('b', 0), summary('c', 1), encrypted('x'), encrypted('y')],
      [summary('ab', 0), summary('c', 1), encrypted('x'), encrypted('y')],
    ],
  ])('%#', async (pieces, blocks) => {
    const { turn } = await read(...pieces.map((piece) => delta({ reasoning_details: [piece] })), delta({}, 'stop'));
    expect(turn.native.reasoning_details).toEqual(blocks);
  });
});

test("Mistral's thinking is no part of the text, and goes back as one leading part", async () => {
  const thinking = (text) => ({ type: 'thinking', thinking: [{ type: 'text', text }] });
  const contents = ['', [thinking('Let')], '', [thinking(' me.'), { type: 'text', text: 'He' }], 'llo'];
  const { turn } = await read(...contents.map((content) => delta({ content })), delta({}, 'stop'));
  expect(turn.text).toBe('Hello');
  expect(turn.native.content).toEqual([thinking('Let me.'), { type: 'text', text: 'Hello' }]);
});

test('calls are told apart without an index, and given an id where they have none', async () => {
  const { turn } = await read(
    calling({ function: { name: 'one', arguments: '{}' } }),
    calling({ id: 'b', function: { name: 'two', arguments: '{}' } }),
    delta({}, 'stop'),
  );
  expect(turn.calls).toEqual([
    { id: expect.stringMatching(/^call_\w+$/), name: 'one', arguments: '{}' },
    { id: 'b', name: 'two', arguments: '{}' },
  ]);
});

test('interleaved calls come out whole however they are split', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(fc.nat(2), fc.string())), async (pieces) => {
      const { turn } = await read(
        ...[0, 1, 2].map((index) => calling({ index, id: `id${index}`, function: { name: 'f', arguments: '>' } })),
        ...pieces.map(([index, text]) => calling({ index, function: { arguments: text } })),
        delta({}, 'tool_calls'),
      );
      const whole = (index) => pieces.reduce((all, [each, text]) => (each === index ? all + text : all), '>');
      expect(turn.calls.map((call) => call.arguments)).toEqual([0, 1, 2].map(whole));
    }),
    { seed: 1 },
  );
});

test.each(['length', 'model_length', 'repetition'])('an answer that ends with %s is cut off', async (ending) => {
  expect(await read(delta({ content: 'Hel' }, ending))).toMatchObject({ cutOff: true });
});

test('half an answer that vLLM aborted is no answer', async () => {
  await expect(read(delta({ content: 'Hel' }, 'abort'))).rejects.toThrow('before the answer was complete');
});

test('cached tokens are charged at their own price', async () => {
  const usage = { prompt_tokens: 1000, completion_tokens: 100, prompt_tokens_details: { cached_tokens: 600 } };
  const { ask } = await endpoint([stream(delta({}, 'stop'), { choices: [], usage })], {
    price: { input: 2, cached: 0.5, output: 10 },
  });
  expect((await ask()).usage).toEqual({ inputTokens: 1000, cachedTokens: 600, outputTokens: 100, usd: 0.0021 });
});

test('missing usage is estimated, and an unknown price is not zero', async () => {
  const { ask } = await endpoint([hello]);
  const { usage } = await ask({ messages: [{ role: 'user', text: 'word '.repeat(700) }] });
  expect(usage).toEqual({ inputTokens: 1008, cachedTokens: 0, outputTokens: 10, usd: null });
});

test('a count that no ledger could hold is estimated too', async () => {
  const usage = { prompt_tokens: 2 ** 32, completion_tokens: 7 };
  const { ask } = await endpoint([stream(delta({}, 'stop'), { choices: [], usage }, { choices: [], usage: {} })]);
  expect((await ask()).usage).toMatchObject({ inputTokens: 9, outputTokens: 7 });
});
