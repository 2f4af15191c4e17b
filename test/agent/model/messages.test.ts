import { z } from 'zod';
import { converse } from '../../../src/agent/converse.ts';
import { createModels } from '../../../src/agent/model/models.ts';
import { defineTool } from '../../../src/agent/tool.ts';
import { readModelCatalog } from '../../../src/config/models.ts';
import { messageEvents, sendMessageEvents } from '../../support/model/messages.ts';
import { ModelServer } from '../../support/model/server.ts';
import { call, say, submit, truncated } from '../../support/model/steps.ts';
import { stream as chatStream, delta, KEY, refuse, useEndpoints } from './endpoint.ts';

const CLAUDE = { AGENT_MODEL: 'claude-sonnet-4-6', AGENT_MODEL_API: 'messages' };
const PRICE = { input: 1e6, cached: 0, output: 0 };
const startEndpoint = useEndpoints();
const start = (replies, options = {}) => startEndpoint(replies, { ...options, env: { ...CLAUDE, ...options.env } });

const HELLO = messageEvents([{ type: 'text', text: 'Hello' }], 'end_turn');
const stream = (events) => (response) => sendMessageEvents(response, events);
const hello = stream(HELLO);
const error = (type, message) => ({ type: 'error', error: { type, message } });

describe('against the strict stand-in', () => {
  const look = defineTool({
    name: 'look',
    description: 'Shows a page.',
    parameters: z.object({ page: z.number() }),
    run: async ({ page }) => (page === 0 ? '' : `Page ${page}. \ud83d${'word '.repeat(1_200)}`),
  });
  const pages = (count) => Array.from({ length: count }, (_, page) => call('look', { page }));

  async function work(steps, spec = {}, env = {}) {
    const server = await ModelServer.start();
    server.script.on('code', ...steps, submit({}));
    const catalog = readModelCatalog({ ...CLAUDE, OPENAI_BASE_URL: server.url, OPENAI_API_KEY: server.apiKey, ...env });
    const choice = { taskId: 'task-7', stage: 'code', tier: 'primary' };
    const model = createModels({ ...catalog, primary: { ...catalog.primary, ...spec } }, []).pick(choice);
    const usages = [];
    const complete = async (request) => {
      const reply = await model.complete(request);
      usages.push(reply.usage);
      return reply;
    };
    const result = await converse({
      model: { ...model, complete },
      instructions: 'Follow the rules. '.repeat(300),
      task: 'Read the pages. '.repeat(1_000),
      tools: [look],
      result: z.object({}),
      maxTurns: 30,
      signal: new AbortController().signal,
    }).finally(() => server.close());
    expect([result.status, server.script.violations]).toEqual(['submitted', []]);
    const bodies = server.script.requests.map(({ body }) => body);
    return { bodies, usages, usd: usages.reduce((sum, { usd }) => sum + usd, 0) };
  }
  const thoughtsIn = ({ messages }) =>
    messages.flatMap(({ content }) => content).filter(({ type }) => /thinking/.test(type));

  test('twenty turns cost under a quarter with caching, and all thinking goes back', async () => {
    const [cached, uncached] = await Promise.all([work(pages(19)), work(pages(19), { cache: 'off' })]);
    expect([cached.usd, uncached.usd].map((usd) => usd.toFixed(2))).toEqual(['0.24', '1.17']);
    expect(cached.usages.slice(1).map((usage) => usage.cachedTokens)).toEqual(
      cached.usages.slice(0, -1).map((usage) => usage.inputTokens),
    );
    expect(cached.bodies.at(-1).thinking).toEqual({ type: 'adaptive' });
    expect(thoughtsIn(cached.bodies.at(-1))).toHaveLength(2 * 19);
  });

  test('after pruning, the opening is still cached and only valid thinking goes back', async () => {
    const { bodies, usages } = await work(pages(9), { contextWindow: 20_000 });
    const pruned = bodies.findIndex((body) => JSON.stringify(body).includes('Old result removed'));
    expect(usages[pruned].cachedTokens).toBeGreaterThanOrEqual(usages[0].inputTokens);
    expect(thoughtsIn(bodies[pruned]).length).toBeLessThan(2 * pruned);
    expect(thoughtsIn(bodies[pruned + 1])).toHaveLength(thoughtsIn(bodies[pruned]).length + 2);
  });

  test('an older model gets a budget for thinking, and unusable turns leave a valid history', async () => {
    const steps = [say(' '), truncated(call('look', { page: 1 })), ...pages(1)];
    const { bodies, usages } = await work(steps, { cache: '1h' }, { AGENT_MODEL: 'claude-haiku-4-5' });
    expect(bodies[0].thinking).toEqual({ type: 'enabled', budget_tokens: 4096 });
    expect(usages[0].usd).toBeCloseTo((2 * usages[0].cacheWriteTokens + 5 * usages[0].outputTokens) / 1e6, 8);
  });
});

test("a request has our headers and its images, and nothing of another program's", async () => {
  const ambient = {
    ANTHROPIC_API_KEY: 'other',
    ANTHROPIC_AUTH_TOKEN: 'other',
    ANTHROPIC_CUSTOM_HEADERS: 'x-key: other',
  };
  Object.assign(process.env, ambient);
  const keyed = await start([hello], { env: ambient });
  const keyless = await start([hello], { env: { ...ambient, OPENAI_API_KEY: '' } });
  const messages = [{ role: 'user', text: 'Look', images: [{ mediaType: 'image/png', base64: 'AAAA' }] }];
  const replies = await Promise.all([keyed.ask({ messages, temperature: 0.5 }), keyless.ask()]);
  for (const name of Object.keys(ambient)) delete process.env[name];

  expect(replies).toMatchObject([
    { turn: { text: 'Hello' }, usage: { inputTokens: 10, outputTokens: 5 } },
    { ok: true },
  ]);
  const [{ url, headers, body }] = keyed.requests;
  expect([url, body.temperature]).toEqual(['/v1/messages', undefined]);
  expect(headers).toMatchObject({ authorization: `Bearer ${KEY}`, 'x-agent-stage': 'code', 'x-agent-task': 'task-7' });
  expect(body.messages[0].content[0].source).toEqual({ type: 'base64', media_type: 'image/png', data: 'AAAA' });
  expect(keyless.requests[0].headers.authorization).toBeUndefined();
  expect(JSON.stringify([keyed.requests, keyless.requests])).not.toContain('other');
});

test('thinking never goes to another model, and is left out if its signature is refused', async () => {
  const thought = stream(
    messageEvents(
      [
        { type: 'thinking', thinking: 'Hm.', signature: 'c2ln' },
        { type: 'text', text: 'Yes' },
      ],
      'end_turn',
    ),
  );
  const invalid = refuse(
    400,
    error('invalid_request_error', 'messages.1.content.0: Invalid `signature` in `thinking` block'),
  );
  const first = await start([thought, invalid, hello]);
  const second = await start([hello], { env: { AGENT_MODEL: 'claude-opus-5' } });
  const messages = [{ role: 'user', text: 'Hi' }, (await first.ask()).turn, { role: 'user', text: 'Go on' }];
  expect([await first.ask({ messages }), await second.ask({ messages })]).toMatchObject([{ ok: true }, { ok: true }]);
  const sent = [...first.requests, ...second.requests].map(({ body }) => JSON.stringify(body).includes('c2ln'));
  expect(sent).toEqual([false, true, false, false]);
});

const badRequest = (message) => refuse(400, error('invalid_request_error', message));
const stopping = (reason) => stream(messageEvents([], reason));

test.each([
  [
    'a wrong key',
    refuse(401, error('authentication_error', 'invalid x-api-key')),
    1,
    'refused',
    /Check OPENAI_API_KEY/,
  ],
  ['no credit', badRequest('Your credit balance is too low to access the Anthropic API.'), 1, 'refused', /billing/],
  [
    'a spent limit',
    refuse(429, { error: { message: 'Limit.', details: { error_code: 'enforced_spend_limit_reached' } } }),
    1,
    'refused',
    /billing/,
  ],
  ['an unknown model', refuse(404, error('not_found_error', 'model: claude-9')), 1, 'refused', /no such model/],
  ['a long prompt', badRequest('prompt is too long: 210000 tokens > 200000 maximum'), 1, 'overflow', /too large/],
  ['a high limit', badRequest('max_tokens: 16000 > 8192, which is the maximum'), 1, 'rejected', /16000 > 8192/],
  ['a full window', stopping('model_context_window_exceeded'), 1, 'overflow', /too large/],
  ['a refusal', stopping('refusal'), 1, 'refused', /usage policy/],
  ['a redirect', refuse(307, {}, { location: '/elsewhere' }), 1, 'refused', /redirects/],
  ['overload', refuse(529, error('overloaded_error', 'Overloaded')), 3, 'unavailable', /Overloaded/],
  [
    'overload in the stream',
    stream([HELLO[0], error('overloaded_error', 'Overloaded')]),
    3,
    'unavailable',
    /Overloaded/,
  ],
  ['a rate limit in the stream', stream([error('rate_limit_error', 'Slow down')]), 3, 'rate-limit', /rate/],
  [
    'a long rate limit',
    refuse(429, error('rate_limit_error', 'Slow down'), { 'retry-after': '90' }),
    1,
    'rate-limit',
    /rate/,
  ],
  ['a closed connection', (response) => response.destroy(), 3, 'unavailable', /could not be reached/],
])('%s is sent as often as may help, and costs nothing', async (_, reply, times, type, message) => {
  const { ask, requests } = await start([reply]);
  const result = await ask();
  expect(result).toMatchObject({ error: { type, message: expect.stringMatching(message) } });
  expect([requests.length, result.usage]).toEqual([times, undefined]);
});

test('a silent endpoint is given up', async () => {
  const { ask } = await start([() => {}], { idleTimeoutMs: 30 });
  expect((await ask()).error.message).toMatch(/sent nothing/);
});

test('a stream that breaks off is charged, whether or not a retry succeeds', async () => {
  const broken = stream(HELLO.slice(0, 3));
  const [recovers, fails] = [await start([broken, hello], { price: PRICE }), await start([broken], { price: PRICE })];
  expect(await recovers.ask()).toMatchObject({ ok: true, usage: { inputTokens: 20, outputTokens: 7, usd: 20 } });
  expect(await fails.ask()).toMatchObject({ ok: false, usage: { inputTokens: 30, outputTokens: 6, usd: 30 } });
});

test("a stream in OpenAI's dialect that breaks off is charged by an estimate", async () => {
  const { ask } = await startEndpoint([chatStream(delta({ content: 'He' }), delta({ content: 'l' }))], {
    price: PRICE,
  });
  expect(await ask()).toMatchObject({ ok: false, usage: { inputTokens: 27, outputTokens: 6, usd: 27 } });
});
