import { waitForUpdate } from '@pydantic/genai-prices';
import { withCaching } from '../../../src/agent/model/caching.ts';
import { chatUsage, priceUsage } from '../../../src/agent/model/usage.ts';
import { readModelCatalog } from '../../../src/config/models.ts';

const LOCAL = 'http://127.0.0.1:9/v1';
const OPENAI = 'https://api.openai.com/v1';
const MILLION = { prompt_tokens: 1_000_000, completion_tokens: 0 };

/** Nothing is sent to the URL. */
const model = (name: string, url = LOCAL, env = {}) =>
  readModelCatalog({ AGENT_MODEL: name, OPENAI_BASE_URL: url, OPENAI_API_KEY: 'k', ...env }).primary;
const cost = (usage: object, price = model('gpt-4o').price) => priceUsage(chatUsage.parse(usage), price).usd;

test.each([
  ['gpt-4', OPENAI, 30, 8192],
  ['gpt-5', OPENAI, 1.25, 400_000],
  ['openai/gpt-4o', 'https://openrouter.ai/api/v1', 2.5, 128_000],
  ['models/gemini-2.5-pro', 'https://generativelanguage.googleapis.com/v1beta/openai', 2.5, 128_000],
  ['gpt-4', 'https://acme.openai.azure.com/openai/v1', 30, 128_000],
  ['gpt-4', LOCAL, 30, 128_000],
  ['openai/GPT-5', LOCAL, 1.25, 128_000],
  ['deepseek-r1:7b', LOCAL, null, 128_000],
  ['gpt-oss-120b', LOCAL, null, 128_000],
  ['my-model', OPENAI, null, 128_000],
])('%s at %s costs %s for a million tokens, and has a window of %d', (name, url, usd, window) => {
  const { price, contextWindow } = model(name, url);
  expect([cost(MILLION, price), contextWindow]).toEqual([usd, window]);
});

test("the operator's figures come first, then the provider's, then the catalogue's", () => {
  expect(model('gpt-5', OPENAI, { AGENT_MODEL_WINDOW: '9000' }).contextWindow).toBe(9000);
  expect(cost({ ...MILLION, cost: 7 }, { input: 1, cached: 1, output: 1 })).toBe(1);
  expect(cost({ ...MILLION, cost: 7 })).toBe(7);
  expect(cost({ ...MILLION, cost: 1, is_byok: true, cost_details: { upstream_inference_cost: 20 } }, null)).toBe(21);
  expect(cost({ ...MILLION, cost: 1, cost_details: { upstream_inference_cost: 1 } }, null)).toBe(1);
  expect(cost({ ...MILLION, cost: 0 }, null)).toBe(0);
  for (const useless of [0, -1, 'free', { total: 1 }]) expect(cost({ ...MILLION, cost: useless })).toBe(2.5);
});

test('cached, cache-write and reasoning tokens have their own prices', () => {
  const details = { cached_tokens: 50_000, cache_write_tokens: 40_000 };
  const usage = { prompt_tokens: 100_000, completion_tokens: 0, prompt_tokens_details: details };
  expect(cost(usage, model('claude-sonnet-4-5').price)).toBeCloseTo(0.03 + 0.015 + 0.15, 6);
  expect(cost(usage, { input: 0, cached: 0, cacheWrite: 10, output: 0 })).toBeCloseTo(0.4, 6);
  expect(cost({ ...MILLION, completion_tokens: 1, total_tokens: 1_100_000 })).toBeCloseTo(3.5, 6);
});

test('every model of the catalogue gives a cost, even for counts that contradict each other', async () => {
  const tokens = { inputTokens: 10, cachedTokens: 8, cacheWriteTokens: 8, hourCacheWriteTokens: 20, outputTokens: 1 };
  const prices = (await waitForUpdate()).flatMap(({ id, models }) =>
    models.map((each) => ({ provider: id, model: each.id })),
  );
  expect(prices.length).toBeGreaterThan(500);
  expect(prices.filter((price) => !((priceUsage(tokens, price).usd ?? 0) >= 0))).toEqual([]);
});

const BEDROCK = 'https://bedrock-runtime.eu-west-1.amazonaws.com';
const vertex = (location: string) => `https://aiplatform.googleapis.com/v1/projects/acme/locations/${location}`;
const PROFILE = 'arn:aws:bedrock:eu-west-1:123456789012:inference-profile';

test.each([
  ['claude-sonnet-4-5', 'https://api.anthropic.com', 100_000, 3],
  ['claude-sonnet-4-5', 'https://api.anthropic.com', 300_000, 6],
  ['global.anthropic.claude-opus-4-6-v1', BEDROCK, 100_000, 5],
  ['eu.anthropic.claude-sonnet-4-5-20250929-v1:0', BEDROCK, 100_000, 3.3],
  [`${PROFILE}/eu.anthropic.claude-opus-4-6-v1`, BEDROCK, 100_000, 5.5],
  ['bedrock/us.anthropic.claude-sonnet-4-6', LOCAL, 100_000, 3.3],
  ['claude-haiku-4-5@20251001', vertex('global'), 100_000, 1],
  ['claude-haiku-4-5@20251001', vertex('us-east5'), 100_000, 1.1],
  ['claude-sonnet-4@20250514', vertex('us-east5'), 100_000, 3],
])('%s at %s bills a prompt of %d tokens at %d a million', (name, url, tokens, rate) => {
  expect(cost({ prompt_tokens: tokens }, model(name, url).price)).toBeCloseTo((rate * tokens) / 1e6, 6);
});

test.each([
  ['anthropic/claude-sonnet-4.6', 'https://openrouter.ai/api/v1', [0, 1, 4, 7], true],
  ['qwen/qwen3-coder-plus', 'https://openrouter.ai/api/v1', [0, 1, 4, 7], true],
  ['openai/gpt-5', 'https://openrouter.ai/api/v1', [], true],
  ['gpt-5', OPENAI, [], true],
  ['gpt-5', 'https://acme.openai.azure.com', [], true],
  ['claude-sonnet-4-6', LOCAL, [], false],
])('%s at %s has cache markers at %j, and a cache key: %s', (name, url, positions, hasKey) => {
  const roles = ['system', 'user', 'assistant', 'tool', 'tool', 'assistant', 'tool', 'tool'];
  const withImage = [{ type: 'text', text: 'Text' }, { type: 'image_url' }];
  const messages = roles.map((role) => ({ role, content: role === 'user' ? withImage : 'Text' }));
  const body = withCaching({ messages }, model(name, url), 'task-7');
  expect(body.messages.flatMap(({ content }, i) => (content[0].cache_control ? i : []))).toEqual(positions);
  expect('prompt_cache_key' in body).toBe(hasKey);
});

test('a first request has a cache marker where its shared text ends, and later ones keep its blocks', () => {
  const claude = model('anthropic/claude-sonnet-4.6', 'https://openrouter.ai/api/v1');
  const opening = (roles) => {
    const messages = roles.map((role) => ({ role, content: 'Shared, own' }));
    const { content } = withCaching({ messages }, claude, 'task-7', 'Shared').messages[1];
    return content.flatMap((block) => [block.text, 'cache_control' in block]);
  };

  expect(opening(['system', 'user'])).toEqual(['Shared', true, ', own', true]);
  expect(opening(['system', 'user', 'assistant', 'tool'])).toEqual(['Shared', false, ', own', true]);
});
