import OpenAI from 'openai';
import { needsReasoningBack } from './quirks.ts';
import { Script } from './script.ts';
import { MODEL, ModelServer } from './server.ts';
import { read, say, submit, truncated } from './steps.ts';

const server = await ModelServer.start();
afterAll(() => server.close());

const parameters = {
  type: 'object',
  properties: { summary: { type: 'string' }, risk: { enum: ['low'] } },
  required: ['summary', 'risk'],
};
const TOOLS = [
  { name: 'read', parameters: { type: 'object' } },
  { name: 'submit', parameters },
];
const ASK = { role: 'user', content: 'Look around' };

function scripted(...steps) {
  const script = new Script().on('research', ...steps);
  server.script = script;
  const defaultHeaders = { 'x-agent-stage': 'research', 'x-agent-task': crypto.randomUUID() };
  return {
    script,
    openai: new OpenAI({ baseURL: `${server.url}/v1`, apiKey: server.apiKey, maxRetries: 0, defaultHeaders }),
  };
}

describe.each([
  ['whole', false],
  ['streamed', true],
])('%s', (_, streams) => {
  function chat({ chat: { completions } }, messages) {
    const body = { model: MODEL, messages, tools: TOOLS.map((tool) => ({ type: 'function', function: tool })) };
    return streams ? completions.stream(body).finalChatCompletion() : completions.create(body);
  }

  function respond({ responses }, input, more) {
    const body = {
      model: MODEL,
      input,
      store: false,
      tools: TOOLS.map((tool) => ({ type: 'function', ...tool })),
      ...more,
    };
    return streams ? responses.stream(body).finalResponse() : responses.create(body);
  }

  test('Chat Completions plays a script and fills in required fields', async () => {
    const step = read('README.md');
    const { openai, script } = scripted(step, submit({ summary: 'Seen' }));
    const { message } = (await chat(openai, [ASK])).choices[0];
    const second = await chat(openai, [
      ASK,
      message,
      { role: 'tool', tool_call_id: message.tool_calls[0].id, content: 'Hello' },
    ]);

    expect(JSON.parse(second.choices[0].message.tool_calls[0].function.arguments)).toEqual({
      summary: 'Seen',
      risk: 'low',
    });
    expect(script.resultOf(step)).toBe('Hello');
  });

  test('Responses plays a script, and wants its reasoning back', async () => {
    const step = read('README.md');
    const { openai, script } = scripted(step, submit({ summary: 'Seen' }));
    script.quirk(needsReasoningBack());
    const [reasoning, call] = (await respond(openai, [ASK], { include: ['reasoning.encrypted_content'] })).output;
    const result = { type: 'function_call_output', call_id: call.call_id, output: 'Hello' };

    await expect(respond(openai, [ASK, call, result])).rejects.toMatchObject({ status: 400 });
    const second = await respond(openai, [ASK, reasoning, call, result]);
    expect(second.output.at(-1)).toMatchObject({ name: 'submit', arguments: '{"summary":"Seen","risk":"low"}' });
    expect(script.resultOf(step)).toBe('Hello');
  });

  test('Responses gives plain text, and says when it was cut off', async () => {
    const { openai } = scripted(say('Hmm'), truncated(read('README.md')));
    expect((await respond(openai, 'Look around')).output).toMatchObject([{ content: [{ text: 'Hmm' }] }]);
    expect((await respond(openai, 'Look around')).incomplete_details).toEqual({ reason: 'max_output_tokens' });
  });

  test('a call left without its result is refused and noted', async () => {
    const { openai, script } = scripted(read('README.md'));
    const { output } = await respond(openai, [ASK]);
    await expect(respond(openai, [ASK, ...output, ASK])).rejects.toMatchObject({ status: 400 });
    expect(script.violations).toEqual([expect.stringContaining('must be followed by tool messages')]);
  });
});
