import { once } from 'node:events';
import { createServer } from 'node:net';
import { ModelGateway } from '../../../src/agent/model/gateway/gateway.ts';
import { readModelCatalog } from '../../../src/config/models.ts';
import { listen, readBody, sendEvents, sendJson } from '../../support/http.ts';

const KEY = 'canary-key-of-the-operator';
const GEMINI = '/v1beta/models/m:streamGenerateContent?alt=sse';
const events =
  (...data) =>
  (response) =>
    sendEvents(
      response,
      data.map((event) => `data: ${JSON.stringify(event)}`),
    );
const whole = (body) => (response) => sendJson(response, 200, body);
const cleanUps = [];
afterEach(() => Promise.allSettled(cleanUps.splice(0).map((cleanUp) => cleanUp())));

async function start(
  answer = whole({}),
  { base = '/v1', settings, price = { input: 1e6, cached: 0, output: 2e6 }, ...hook } = {},
) {
  const [seen, replies] = [[], []];
  const endpoint = await listen(async (request, response) => {
    seen.push({ url: request.url, headers: request.headers, body: JSON.parse(await readBody(request)) });
    answer(response);
  });
  const { primary } = readModelCatalog({ OPENAI_BASE_URL: endpoint.url + base, OPENAI_API_KEY: KEY, AGENT_MODEL: 'm' });
  const model = { ...primary, price, endpoint: { ...primary.endpoint, ...settings } };
  const hooks = [{ admit: async () => null, settle: async (reply) => void replies.push(reply), ...hook }];
  const gateway = new ModelGateway(model, { 'x-agent-stage': 'code', 'x-agent-task': 't' }, hooks);
  const door = createServer((client) => gateway.accept(client)).listen(0, '127.0.0.1');
  await once(door, 'listening');
  cleanUps.push(
    endpoint.close,
    () => gateway.close(),
    () => door.close(),
  );
  const send = (path, body, options = {}) =>
    fetch(`http://127.0.0.1:${door.address().port}${path}`, {
      method: 'POST',
      headers: { authorization: `Bearer ${gateway.token}`, cookie: 'a=b', 'x-agent-stage': 'forged' },
      body: typeof body === 'string' ? body : JSON.stringify({ model: 'm', ...body }),
      ...options,
    });
  const post = async (...args) => {
    const response = await send(...args);
    return { status: response.status, text: await response.text() };
  };
  return { gateway, seen, replies, send, post };
}

const chatUsage = { usage: { prompt_tokens: 10, completion_tokens: 3, prompt_tokens_details: { cached_tokens: 4 } } };
const responsesUsage = { usage: { input_tokens: 10, output_tokens: 3, input_tokens_details: { cached_tokens: 4 } } };
const anthropicUsage = { input_tokens: 5, cache_creation_input_tokens: 1, cache_read_input_tokens: 4 };
const geminiUsage = { promptTokenCount: 10, cachedContentTokenCount: 4, candidatesTokenCount: 1 };
const geminiEvents = [{ usageMetadata: geminiUsage }, { usageMetadata: { ...geminiUsage, thoughtsTokenCount: 2 } }];

test.each([
  ['/v1/chat/completions', 'authorization', events({ usage: null }, chatUsage)],
  ['/v1/chat/completions', 'authorization', whole(chatUsage)],
  ['/v1/responses', 'authorization', events({ response: { usage: null } }, { response: responsesUsage })],
  ['/v1/responses', 'authorization', whole(responsesUsage)],
  ['/v1/messages', 'x-api-key', events({ message: { usage: anthropicUsage } }, { usage: { output_tokens: 3 } })],
  ['/v1/messages', 'x-api-key', whole({ usage: { ...anthropicUsage, output_tokens: 3 } })],
  [GEMINI, 'x-goog-api-key', events(...geminiEvents)],
  [GEMINI, 'x-goog-api-key', (response) => response.end(JSON.stringify(geminiEvents, null, 2))],
])('a call to %s gets the key in %s, and is counted (%#)', async (path, header, answer) => {
  const { gateway, post, seen, replies } = await start(answer, { base: path === GEMINI ? '/v1beta/openai' : '/v1' });

  await post(path, { api_base: 'elsewhere' });

  expect(seen).toMatchObject([{ url: path, headers: { 'x-agent-stage': 'code', 'x-agent-task': 't' } }]);
  expect(seen[0].headers[header]).toContain(KEY);
  expect(JSON.stringify(seen)).not.toMatch(new RegExp(`${gateway.token}|cookie|api_base`));
  expect(replies).toMatchObject([{ usage: { inputTokens: 10, cachedTokens: 4, outputTokens: 3, usd: 12 } }]);
});

test("writes to Anthropic's cache are priced by how long they last", async () => {
  const usage = { cache_creation_input_tokens: 100_000, cache_creation: { ephemeral_1h_input_tokens: 60_000 } };
  const answer = events({ message: { usage } }, { usage: { output_tokens: 1000 } });
  const { post, replies } = await start(answer, { price: { provider: 'anthropic', model: 'claude-sonnet-4-5' } });

  await post('/v1/messages', {});

  expect(replies[0].usage.usd).toBeCloseTo(0.15 + 0.36 + 0.015, 6);
});

test('an answer streams, and one that the agent abandons is charged by estimate', async () => {
  const line = `data: ${JSON.stringify({ choices: [{ delta: { content: 'x'.repeat(35) } }] })}\n\n`;
  const { gateway, send, seen, replies } = await start((response) => response.write(line));

  const { body } = await send('/v1/chat/completions', { stream: true, messages: [{ content: 'y'.repeat(3500) }] });
  expect(Buffer.from((await body.getReader().read()).value).toString()).toBe(line);
  await gateway.close();

  expect(seen[0].body.stream_options).toEqual({ include_usage: true });
  expect(replies[0].usage.outputTokens).toBe(10);
  expect(replies[0].usage.inputTokens).toBeGreaterThan(1000);
});

test('an agent that hangs up after the last event is charged what the endpoint counted', async () => {
  const repeats = [{ delta: 'x'.repeat(350) }, { text: 'x'.repeat(350) }, { response: responsesUsage }];
  const lines = repeats.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
  const { gateway, send, replies } = await start((response) => response.write(lines));

  await (await send('/v1/responses', {})).body.getReader().read();
  await gateway.close();

  expect(replies).toMatchObject([{ usage: { inputTokens: 10, outputTokens: 3 } }]);
});

test('whatever model an agent names, the configured one is called', async () => {
  const { post, seen } = await start();

  for (const path of ['/v1/chat/completions', '/v1/responses', '/v1/messages']) await post(path, { model: 'other' });
  await post('/v1beta/models/other:generateContent', { model: 'other' });

  expect(seen.map(({ body }) => body.model)).toEqual(['m', 'm', 'm', undefined]);
  expect(seen[3].url).toBe('/v1/models/m:generateContent');
});

const message = { type: 'message', content: [{ type: 'output_text', text: 'Hi' }] };
const reasoning = { type: 'reasoning', content: [{ type: 'reasoning_text', text: 'Hm' }] };
const deltas = (...list) => list.map((delta) => ({ choices: [{ delta }] }));
test.each([
  ['/v1/chat/completions', events(...deltas({ reasoning: 'Hm' }, { content: 'H' }, { content: [{ text: 'i' }] }))],
  ['/v1/chat/completions', whole({ choices: [{ message: { content: 'Hi' } }] })],
  [
    '/v1/responses',
    events({ item: reasoning }, { delta: 'Hi' }, { item: message }, { response: { output: [message] } }),
  ],
  ['/v1/responses', whole({ output: [reasoning, message] })],
  ['/v1/messages', events({ delta: { thinking: 'Hm' } }, { delta: { text: 'H' } }, { delta: { text: 'i' } })],
  ['/v1/messages', whole({ content: [{ thinking: 'Hm' }, { text: 'Hi' }] })],
  [GEMINI, events({ candidates: [{ content: { parts: [{ text: 'Hm', thought: true }, { text: 'Hi' }] } }] })],
])('the hooks get what the model said at %s, without its reasoning (%#)', async (path, answer) => {
  const { post, replies } = await start(answer);

  await post(path, {});

  expect(replies).toMatchObject([{ turn: { text: 'Hi' } }]);
});

test.each([
  ['refused', 0, [{ type: 'error', error: { code: 'insufficient_quota', message: 'Spent.' } }]],
  [
    'rate-limit',
    0,
    [{ type: 'response.failed', response: { error: { code: 'rate_limit_exceeded', message: 'Wait.' } } }],
  ],
  ['unavailable', 1, [{ delta: 'Hello' }, { type: 'error', code: 'server_error', message: 'Broken.' }]],
])('an error inside a stream is %s, and only output before it is charged', async (type, charges, data) => {
  const { gateway, post, replies } = await start(events(...data));

  await post('/v1/responses', {});

  expect(gateway.error.type).toBe(type);
  expect(replies.filter(({ usage }) => usage)).toHaveLength(charges);
});

test("an endpoint's own headers are sent, and hidden from the agent", async () => {
  const value = 'canary-value-of-a-header';
  const settings = { api: 'messages', headers: { 'x-team-key': value }, secrets: [KEY, value] };
  const { post, seen } = await start(whole({ echo: value }), { settings });

  expect(await post('/v1/messages', {})).toEqual({ status: 200, text: '{"echo":"[hidden]"}' });
  expect(seen[0].headers).toMatchObject({ 'x-team-key': value, 'x-api-key': KEY });
});

test.each([
  ['messages', '/v1/responses'],
  ['bedrock', '/v1/messages'],
  ['vertex', '/v1/messages'],
])('a model of the %s API refuses %s with a remedy', async (api, path) => {
  const { gateway, post, seen } = await start(undefined, { settings: { api } });

  expect((await post(path, {})).status).toBe(400);
  expect([gateway.error, seen]).toEqual([
    { type: 'refused', message: expect.stringContaining('AGENT_MODEL_CODE') },
    [],
  ]);
});

const ADDRESS = 'http://127.0.0.1:9/picture';
test.each(
  [
    ['/v1/files', {}, 404, 'a route'],
    ['/v1/responses/../models', {}, 404, 'a route'],
    ['/v1/responses', 'not JSON', 400, 'not a JSON object'],
    ['/v1/responses', { tools: [{ type: 'web_search' }] }, 400, 'a tool'],
    ['/v1/responses', { tools: [{ type: 'shell', environment: { type: 'container_auto' } }] }, 400, 'a tool'],
    ['/v1/responses', { input: [{ tools: [{ type: 'namespace', tools: [{ type: 'mcp' }] }] }] }, 400, 'a tool'],
    ['/v1/messages', { tools: [{ type: 'web_fetch_20250910', name: 'web_fetch' }] }, 400, 'a tool'],
    [GEMINI, { tools: [{ functionDeclarations: [], urlContext: {} }] }, 400, 'a tool'],
    [GEMINI, { tools: { googleSearch: {} } }, 400, 'a tool'],
    ['/v1/messages', { mcp_servers: [] }, 400, 'mcp_servers'],
    ['/v1/chat/completions', { web_search_options: {} }, 400, 'web_search_options'],
    ['/v1/chat/completions', { messages: [{ content: [{ image_url: { url: ADDRESS } }] }] }, 400, 'a file'],
    [GEMINI, { contents: [{ parts: [{ fileData: { fileUri: ADDRESS } }] }] }, 400, 'a file'],
    ['/v1/responses', `{"model":"m","input":${'['.repeat(9999)}${']'.repeat(9999)}}`, 400, 'nested'],
    ['/v1/responses', { input: 'x'.repeat(17 * 2 ** 20) }, 413, '16 MB'],
  ].map(([path, body, status, cause]) => ({ path, body, status, cause })),
)('$path is refused for $cause', async ({ path, body, status, cause }) => {
  const { gateway, post, seen } = await start();

  expect(await post(path, body)).toEqual({ status, text: expect.stringContaining(cause) });
  expect(gateway.refusal).toContain(cause);
  expect(seen).toEqual([]);
});

test("the agent's own tools pass, whatever their schemas and arguments hold", async () => {
  const { post, seen } = await start();
  const tools = [{ name: 'get', input_schema: { properties: { tools: {}, url: {} } } }];
  const messages = [{ content: [{ type: 'tool_use', input: { url: ADDRESS } }, { source: { url: 'data:,' } }] }];

  await post('/v1/messages?beta=true', { tools, messages });

  expect(seen).toMatchObject([{ url: '/v1/messages', body: { tools, messages } }]);
});

test('nothing passes without the token, or when a budget hook refuses', async () => {
  const error = { type: 'refused', message: 'Spent.' };
  const { gateway, post, seen } = await start(undefined, { admit: async () => error });

  expect((await post('/v1/responses', {}, { headers: {} })).status).toBe(401);
  expect((await post('/v1/responses', {})).status).toBe(403);
  expect([gateway.error, seen]).toEqual([error, []]);
});

test('spending that cannot be recorded closes the gateway', async () => {
  const { gateway, post, seen } = await start(undefined, { settle: () => Promise.reject(new Error('No database')) });

  await post('/v1/responses', {}).catch(() => {});

  expect((await post('/v1/responses', {})).status).toBe(403);
  expect(seen).toHaveLength(1);
  await expect(gateway.close()).rejects.toThrow('No database');
});

test.each([
  [200, 'unavailable'],
  [400, 'rejected'],
  [401, 'refused'],
  [429, 'rate-limit'],
  [307, 'refused'],
])('an answer of %i that echoes the key reaches the agent without it', async (status, type) => {
  const echo = (response) => sendJson(response, status, { error: { message: `Key ${KEY}` } }, { location: '/v1/next' });
  const { gateway, post, seen } = await start(echo);

  const answer = await post('/v1/responses', {});

  expect(answer.text).not.toContain(KEY);
  expect(answer.status).toBe(type === 'refused' ? 400 : status);
  expect(gateway.error?.type).toBe(type);
  expect(seen).toHaveLength(1);
});
