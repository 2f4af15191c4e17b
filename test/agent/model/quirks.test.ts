import { sendJson } from '../../support/http.ts';
import { delta, hello, KEY, refuse, stall, stream, useEndpoints } from './endpoint.ts';

const endpoint = useEndpoints();
const error = (message, status = 400) => refuse(status, { error: { message } });
const unsupported = (name) => error(`Unsupported parameter: '${name}' is not supported with this model.`);
const responses = { env: { AGENT_MODEL_API: 'responses' } };
const completed = stream({ type: 'response.completed', response: { output: [] } });
const user = (text) => ({ role: 'user', text });
const turn = (fields) => ({ role: 'assistant', text: '', calls: [], native: { role: 'assistant', ...fields } });

describe('a refusal is adapted to once, and remembered for later tasks', () => {
  const request = {
    temperature: 0.5,
    tools: [{ name: 'say', description: '', parameters: { type: 'string', maxLength: 9000 } }],
    messages: [{ role: 'system', text: 'Rules' }, user('Hi'), turn({ reasoning_content: 'Hm' }), turn({})],
  };
  const thoughts = ({ messages }) => messages.slice(2).map((message) => message.reasoning_content);
  const caps = (body) => [body.max_tokens, body.max_completion_tokens];

  test.each([
    [[unsupported('max_tokens')], caps, [undefined, 16_000]],
    [[unsupported('max_tokens'), unsupported('max_completion_tokens')], caps, [undefined, undefined]],
    [[error("Unsupported value: 'temperature' does not support 0.5.")], (body) => body.temperature, undefined],
    [[error('Unrecognized request argument supplied: stream_options')], (body) => body.stream_options, undefined],
    [[error("property 'reasoning_content' is unsupported")], thoughts, [undefined, undefined]],
    [[error('The `reasoning_content` in the thinking mode must be passed back to the API.')], thoughts, ['Hm', '']],
    [
      [error("Function tools with reasoning_effort are not supported. Set reasoning_effort to 'none'.")],
      (body) => [body.reasoning_effort, body.tools.length],
      ['none', 1],
    ],
    [[error('System role not supported', 500)], (body) => body.messages[0], { role: 'user', content: 'Rules\n\nHi' }],
    [[error('Failed to parse grammar')], (body) => body.tools[0].function.parameters, { type: 'string' }],
  ])('%#', async (refusals, look, expected) => {
    const { ask, models, requests } = await endpoint([...refusals, hello]);
    expect(await ask(request)).toMatchObject({ ok: true });
    const later = models.pick({ taskId: 'next', stage: 'plan', tier: 'primary' });
    await later.complete({ ...request, signal: new AbortController().signal });

    expect(requests).toHaveLength(refusals.length + 2);
    expect(look(requests[0].body)).not.toEqual(expected);
    expect(look(requests.at(-1).body)).toEqual(expected);
  });

  test('in Responses too', async () => {
    const refusals = [unsupported('max_output_tokens'), error('Encrypted content is not supported with this model.')];
    const { ask, requests } = await endpoint([...refusals, completed], responses);
    expect(await ask()).toMatchObject({ ok: true });
    expect(Object.keys(requests[2].body)).toEqual(['model', 'input', 'store', 'stream']);
  });

  test('by two requests at once', async () => {
    const { ask } = await endpoint([unsupported('temperature'), unsupported('temperature'), hello]);
    expect(await Promise.all([ask(request), ask(request)])).toMatchObject([{ ok: true }, { ok: true }]);
  });
});

test.each([
  [unsupported('temperature'), 'rejected', 'temperature'],
  [
    refuse(400, [{ error: { message: 'API key not valid. Please pass a valid API key.' } }]),
    'refused',
    'OPENAI_API_KEY',
  ],
  [error('Your credit balance is too low to access the API.'), 'refused', 'billing'],
  [refuse(400, { error: { code: 'content_filter' } }), 'refused', 'content filter'],
  [refuse(308, {}, { location: '/elsewhere' }), 'refused', 'redirects'],
  [error('input length and `max_tokens` exceed context limit: 199000 + 9000 > 200000'), 'overflow', 'WINDOW'],
  [stream({ error: { message: 'Context size has been exceeded.' } }), 'overflow', 'WINDOW'],
])('a refusal that no patch avoids is not retried: %#', async (refusal, type, words) => {
  const { ask, requests } = await endpoint([refusal]);
  expect(await ask()).toMatchObject({ error: { type, message: expect.stringContaining(words) } });
  expect(requests).toHaveLength(1);
});

describe("a provider's wording decides, not its status", () => {
  const tooLarge = (unit, limit) =>
    `Request too large for m in organization org-1 on ${unit}: Limit ${limit}, Requested 61337.`;
  const quota = (limit) => `Quota exceeded for metric: googleapis.com/free_tier_requests, limit: ${limit}, model: m`;
  const relayed = (raw) => ({ message: 'Provider returned error', metadata: { raw } });
  const overflow = (window, words = 'WINDOW') => ({
    type: 'overflow',
    window,
    message: expect.stringContaining(words),
  });
  const saying = (type, words) => ({ type, message: expect.stringContaining(words) });
  const waiting = (retryAfterSeconds) => ({ type: 'rate-limit', retryAfterSeconds });

  test.each([
    [429, { message: tooLarge('tokens per min (TPM)', 30_000) }, overflow(30_000, 'in a minute')],
    [413, { message: tooLarge('tokens per minute (TPM)', 8000) }, overflow(8000, 'in a minute')],
    [429, { message: tooLarge('requests per min (RPM)', 0) }, saying('refused', 'Raise the limit')],
    [429, { message: quota(0), details: ['RequestsPerDayPerProjectPerModel'] }, saying('refused', 'Raise the limit')],
    [429, { message: quota(20), details: ['RequestsPerDayPerProjectPerModel'] }, waiting(5400)],
    [429, { type: 'exceeded_current_quota_error' }, saying('refused', 'billing')],
    [429, { error_code: 'enforced_spend_limit_reached' }, saying('refused', 'billing')],
    [403, 'Your team has either used all available credits or reached its limit.', saying('refused', 'billing')],
    [402, { message: 'This request requires more credits, or fewer max_tokens.' }, saying('refused', 'billing')],
    [400, 'Incorrect API key provided: xa***Y.', saying('refused', 'OPENAI_API_KEY')],
    [400, { message: 'Your organization must be verified to stream this model.' }, saying('refused', 'verified')],
    [400, { message: 'tiny is not a valid model ID' }, saying('refused', "model's id")],
    [400, { message: "However, the model's context length is only 32768 tokens" }, overflow(32_768)],
    [400, { message: 'Prompt is too large for model with 32768 maximum context length' }, overflow(32_768)],
    [400, { message: "This model's maximum prompt length is 32768" }, overflow(32_768)],
    [400, { message: 'the prompt is longer than the context length currently available' }, overflow(null)],
    [400, relayed('{"error":{"message":"Invalid `signature`"}}'), saying('rejected', 'error: Invalid `signature`)')],
    [400, relayed(`Bad ${KEY} at http://backend.invalid`), saying('rejected', 'Bad [hidden] at [hidden])')],
  ])('%d %j', async (status, body, expected) => {
    const { ask, requests } = await endpoint([refuse(status, { error: body })]);
    expect((await ask({ messages: [user('word '.repeat(40_000))] })).error).toMatchObject(expected);
    expect(requests).toHaveLength(1);
  });

  test.each([
    [429, { message: 'Rate limit reached for m on tokens per min (TPM): Limit 30000, Used 29000, Requested 2000.' }],
    [402, { metadata: { reason: 'in_flight_budget_exhausted' } }],
  ])('%d %j passes', async (status, body) => {
    const { ask } = await endpoint([refuse(status, { error: body }), hello]);
    expect(await ask()).toMatchObject({ ok: true });
  });
});

describe('images', () => {
  const messages = [{ ...user('Look'), images: [{ mediaType: 'image/png', base64: 'AAAA' }] }];
  const url = 'data:image/png;base64,AAAA';

  test('go as data in both dialects', async () => {
    const [one, other] = [await endpoint([hello]), await endpoint([completed], responses)];
    await Promise.all([one.ask({ messages }), other.ask({ messages })]);
    expect(one.requests[0].body.messages[0].content[1]).toEqual({ type: 'image_url', image_url: { url } });
    expect(other.requests[0].body.input[0].content[1]).toMatchObject({ type: 'input_image', image_url: url });
  });

  test.each([
    error('image input is not supported - hint: you may need to provide the mmproj', 500),
    error('No endpoints found that support image input', 404),
    error('Invalid content type. image_url is only supported by certain models.'),
    error('unknown variant `image_url`, expected `text`'),
  ])('that are refused get their own error type: %#', async (refusal) => {
    const { ask, requests } = await endpoint([refusal]);
    expect(await ask({ messages })).toMatchObject({ error: { type: 'blind' } });
    expect(requests).toHaveLength(1);
  });
});

test('a tool call that the endpoint could not read is asked for again, whatever the model wrote in it', async () => {
  const unreadable = refuse(400, { error: { code: 'tool_use_failed', failed_generation: 'prompt is too long' } });
  const { ask } = await endpoint([unreadable, hello]);
  expect(await ask()).toMatchObject({ ok: true });
});

describe('silent truncation', () => {
  const counting = (tokens) =>
    stream(delta({ content: 'Hi' }, 'stop'), { usage: { prompt_tokens: tokens, completion_tokens: 1 } });

  test('is noticed, and the setting is named', async () => {
    const { ask } = await endpoint([counting(2050)]);
    expect(await ask({ messages: [user('let x = f(y);\n'.repeat(1200))] })).toMatchObject({
      error: { type: 'refused', message: expect.stringMatching(/2050 tokens.*OLLAMA_CONTEXT_LENGTH/) },
    });
  });

  test.each([
    [4096, { error: { type: 'refused', message: expect.stringMatching(/3900 tokens.*OLLAMA_CONTEXT_LENGTH/) } }],
    [8192, { ok: true }],
  ])('of too little to show in the count is judged by the window of Ollama: %i', async (window, reply) => {
    const usage = { prompt_tokens: 3900, completion_tokens: 1 };
    const { ask, requests } = await endpoint([
      stream({ ...delta({ content: 'Hi' }, 'stop'), system_fingerprint: 'fp_ollama' }, { usage }),
      (response) => sendJson(response, 200, { models: [{ name: 'tiny:latest', context_length: window }] }),
    ]);
    expect(await ask({ messages: [user('The task.'), turn({}), user(' word'.repeat(3800))] })).toMatchObject(reply);
    expect(requests.map(({ url }) => url)).toEqual(['/v1/chat/completions', '/api/ps']);
  });

  test('is not seen in text that takes few tokens', async () => {
    const { ask } = await endpoint([counting(2050)]);
    const text = `${' '.repeat(40)}${'='.repeat(60)}\n`.repeat(1000);
    expect(await ask({ messages: [user(text)] })).toMatchObject({ ok: true });
  });
});

describe('the length of an answer', () => {
  test('is capped by the window, the request and what the prompt leaves', async () => {
    const { ask, requests } = await endpoint([hello], { env: { AGENT_MODEL_WINDOW: '8000' } });
    for (const request of [{}, { maxTokens: 50 }, { messages: [user('x'.repeat(24_500))] }]) await ask(request);
    expect(requests.map(({ body }) => body.max_tokens)).toEqual([1600, 50, 992]);
  });

  test.each([
    error("'max_tokens' is too large: 16000. This model's maximum context length is 8000 tokens."),
    error('max_tokens=16000 cannot be greater than max_model_len=max_total_tokens=8000.'),
    error('Request too large for m on tokens per min (TPM): Limit 8000, Requested 16009.', 429),
  ])('shrinks when only the cap overflows: %#', async (refusal) => {
    const { ask, requests } = await endpoint([refusal, hello]);
    expect(await ask()).toMatchObject({ ok: true });
    expect(requests.map(({ body }) => body.max_tokens)).toEqual([16_000, 1600]);
  });

  test('is bounded even if the server ignores the cap', async () => {
    const { ask } = await endpoint([stall(() => {}, ...Array(500).fill(delta({ content: 'la ' })))]);
    expect(await ask({ maxTokens: 50 })).toMatchObject({ ok: true, cutOff: true });
  });
});

test.each([
  ['before its headers', () => {}],
  ['in the middle', stall(() => {}, delta({ content: 'He' }))],
  [
    'behind comments',
    (response) => {
      const timer = setInterval(() => response.write(': still here\n\n'), 5);
      response.on('close', () => clearInterval(timer));
    },
  ],
])('a stream that stalls %s times out', async (_, reply) => {
  const { ask } = await endpoint([reply], { idleTimeoutMs: 50 });
  expect(await ask()).toMatchObject({ error: { type: 'unavailable', message: expect.stringContaining('nothing') } });
});
