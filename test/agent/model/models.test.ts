import { createModels } from '../../../src/agent/model/models.ts';
import { readModelCatalog } from '../../../src/config/models.ts';
import { UsageError } from '../../../src/lib/usage-error.ts';
import { delta, hello, KEY, refuse, stall, stream, useEndpoints } from './endpoint.ts';

const endpoint = useEndpoints();
const error = (status, fields, headers) => refuse(status, { error: fields }, headers);

describe('choosing', () => {
  const base = readModelCatalog({
    OPENAI_BASE_URL: 'http://127.0.0.1:9',
    AGENT_MODEL: 'main',
    AGENT_MODEL_TRIAGE: 'cheap',
  });
  const spec = (name) => ({ ...base.primary, name });
  const models = createModels({ ...base, fallback: spec('spare'), named: new Map([['big', spec('big')]]) });

  test.each([
    ['code', 'primary', undefined, 'main'],
    ['triage', 'primary', undefined, 'cheap'],
    ['triage', 'primary', 'big', 'big'],
    ['triage', 'fallback', 'big', 'spare'],
    ['triage', 'escalation', undefined, 'cheap'],
  ])('%s, %s, %s gives %s', (stage, tier, name, expected) => {
    expect(models.pick({ taskId: '1', stage, tier, name }).name).toBe(expected);
  });

  test('only what the operator set can be chosen', () => {
    expect(['primary', 'fallback', 'escalation'].map(models.has)).toEqual([true, true, false]);
    expect(models.names).toEqual(['big']);
    expect(() => models.pick({ taskId: '1', stage: 'code', tier: 'primary', name: 'huge' })).toThrow(UsageError);
  });
});

test('a local endpoint gets no key, and nothing from the environment of the process', async () => {
  const before = process.env;
  const canaries = { OPENAI_API_KEY: 'canary', OPENAI_ORG_ID: 'canary', OPENAI_CUSTOM_HEADERS: 'x-extra: canary' };
  process.env = { ...before, ...canaries };
  try {
    const { ask, requests } = await endpoint([hello], { env: { OPENAI_API_KEY: '' } });
    await ask();
    expect(requests[0].headers.authorization).toBeUndefined();
    expect(JSON.stringify(requests)).not.toContain('canary');
  } finally {
    process.env = before;
  }
});

test.each([
  ['a 503', error(503, { message: 'Busy' })],
  ['a short rate limit', error(429, { code: 'rate_limit_exceeded' }, { 'retry-after-ms': '5' })],
  ['a stream that ends early', stream(delta({ content: 'He' }))],
  ['an error inside the stream', stream({ error: { code: 502, message: 'Upstream' } })],
  ['a dropped connection', (response) => response.destroy()],
  ['a web page', (response) => response.end('<html>')],
  ['nonsense', stream({ choices: 'none' })],
])('%s is retried, a bounded number of times', async (_, failure) => {
  expect(await (await endpoint([failure, failure, hello])).ask()).toMatchObject({ ok: true, turn: { text: 'Hello' } });

  const { ask, requests } = await endpoint([failure]);
  expect(await ask()).toMatchObject({ ok: false });
  expect(requests).toHaveLength(3);
});

test.each([
  [error(401, { message: 'Wrong key' }), { type: 'refused', message: expect.stringContaining('OPENAI_API_KEY') }],
  [error(404, { message: 'No model' }), { type: 'refused', message: expect.stringContaining('OPENAI_BASE_URL') }],
  [error(429, { type: 'insufficient_quota' }), { type: 'refused', message: expect.stringContaining('quota') }],
  [error(402, {}), { type: 'refused', message: expect.stringContaining('credit') }],
  [error(429, {}, { 'retry-after': '900' }), { type: 'rate-limit', retryAfterSeconds: 900 }],
  [error(400, { message: 'Odd' }), { type: 'rejected', message: expect.stringContaining('400 Odd') }],
])('a permanent error is not retried: %#', async (failure, error) => {
  const { ask, requests } = await endpoint([failure]);
  expect(await ask()).toMatchObject({ ok: false, error });
  expect(requests).toHaveLength(1);
});

test.each([
  [{ error: { message: "This model's maximum context length is 8192 tokens. You sent 9000." } }, 8192],
  [{ error: { type: 'exceed_context_size_error', n_prompt_tokens: 9000, n_ctx: 4096 } }, 4096],
  [{ error: { message: 'prompt is too long: 90000 tokens > 64000 maximum' } }, 64_000],
  [
    [{ error: { message: 'The input token count (40000) exceeds the maximum number of tokens allowed (32768).' } }],
    32_768,
  ],
  [{ error: { code: 'context_length_exceeded' } }, null],
])('later tasks use the window that an overflow names: %j', async (body, window) => {
  const { ask, models } = await endpoint([refuse(400, body)]);
  expect(await ask()).toMatchObject({ error: { type: 'overflow', window } });
  expect(models.pick({ taskId: 'next', stage: 'plan', tier: 'primary' }).contextWindow()).toBe(window ?? 128_000);
});

test('an error shows no key and no address', async () => {
  const message = `Bad ${KEY} at\nhttp://gateway.invalid/x via 192.0.2.7 and backend:8080 for org-abc ${'long '.repeat(500)}`;
  const { ask, server } = await endpoint([error(500, { message })]);
  const shown = (await ask()).error.message;
  expect(shown).toContain('500 Bad [hidden] at [hidden] via [hidden] and [hidden] for [hidden] long');
  expect(shown.length).toBeLessThan(300);

  await server.close();
  expect((await ask()).error.message).toBe(
    'The endpoint of tiny could not be reached (ECONNREFUSED). Check that it is running, and OPENAI_BASE_URL.',
  );
});

test.each([
  ['before the answer', (abort) => abort],
  ['during the answer', (abort) => stall(() => setTimeout(abort, 20), delta({ content: 'He' }))],
  [
    'between retries',
    (abort) => (response) =>
      error(429, {}, { 'retry-after': '15' })(response.on('finish', () => setTimeout(abort, 20))),
  ],
])('an abort %s rejects with its reason', async (_, reply) => {
  const [controller, reason] = [new AbortController(), new Error('Stopped')];
  const { ask } = await endpoint([reply(() => controller.abort(reason))]);
  await expect(ask({ signal: controller.signal })).rejects.toBe(reason);
});
