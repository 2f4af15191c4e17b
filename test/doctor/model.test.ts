import { json } from 'node:stream/consumers';
import { readModelCatalog } from '../../src/config/models.ts';
import { examineCatalog } from '../../src/doctor/model.ts';
import { delta, refuse, stream } from '../agent/model/endpoint.ts';
import { listen, sendJson } from '../support/http.ts';
import { messageEvents, sendMessageEvents } from '../support/model/messages.ts';
import { ModelServer } from '../support/model/server.ts';
import { submit } from '../support/model/steps.ts';

const QUIET = { signal: new AbortController().signal, onProgress: () => {} };

const error = (message, status = 400) => refuse(status, { error: { message } });
const tokensIn = (messages) => JSON.stringify(messages.map(({ content }) => content)).match(/\w+|\./g).length;
const isTrial = ({ messages }) => messages.at(-1).content.endsWith('"ready".');
const isLaterTurn = ({ messages }) => messages.length > 2;

/** Does what the last message asks, and writes its calls as text. */
function obey({ messages }) {
  const { content } = messages.at(-1);
  if (content.includes('a - b')) return '```js\nfunction add(a, b) {\n  return a + b;\n}\n```';
  if (content.includes('look_up')) return '{"name": "look_up", "arguments": {"name": "number"}}';
  return `{"name": "submit", "arguments": {"number": ${/number (?:is )?(\d+)/.exec(content)?.[1]}}}`;
}

async function examine({ card, loaded, say = obey, refusal, reads = Infinity, caches = true, env, fullWindow } = {}) {
  const [bodies, activities] = [[], []];
  const server = await listen(async (request, response) => {
    if (request.url === '/v1/models') return sendJson(response, 200, { data: [{ id: 'x' }, { id: 'tiny', ...card }] });
    if (request.url === '/api/ps') return sendJson(response, 200, { models: loaded });
    const body = await json(request);
    bodies.push(body);
    const usage = {
      prompt_tokens: Math.min(reads, tokensIn(body.messages)),
      completion_tokens: 10,
      prompt_tokens_details: { cached_tokens: caches && isLaterTurn(body) ? 1024 : 0 },
      cost: 0.01,
    };
    return (refusal?.(body) || stream(delta({ content: say(body) }, 'stop'), { usage }))(response);
  });
  try {
    const catalog = readModelCatalog({ AGENT_MODEL: 'tiny', OPENAI_BASE_URL: `${server.url}/v1`, ...env });
    const options = { ...QUIET, fullWindow, onProgress: (text) => activities.push(text) };
    const { diagnoses, spend } = await examineCatalog(catalog, options);
    const lines = diagnoses.map(({ subject, status, finding, cure = '' }) => [
      subject,
      `${status}: ${finding} ${cure}`,
    ]);
    return { diagnoses, lines: Object.fromEntries(lines), spend, bodies, activities };
  } finally {
    await server.close();
  }
}

test('a model whose window is listed costs two short turns, which are announced and added up', async () => {
  const { lines, spend, bodies, activities } = await examine({ card: { context_length: 200_000 } });

  expect(lines).toEqual({
    Model: 'ok: tiny answers. ',
    'Tool calling': 'ok: tiny calls tools. ',
    'Second turn': expect.stringMatching(/^ok/),
    'Context window': expect.stringMatching(/^ok: .*reports 200,000/),
    Caching: expect.stringMatching(/^ok: tiny read 1,024 of/),
    Spent: expect.stringMatching(/^ok: 2 model calls, 2,\d{3} tokens \(1,024 cached\), \$0\.02/),
  });
  expect(bodies[1].messages.map(({ role }) => role)).toEqual(['system', 'user', 'assistant', 'tool']);
  const tokens = tokensIn(bodies[0].messages) + tokensIn(bodies[1].messages) + 20;
  expect(spend).toEqual({ calls: 2, tokens, cachedTokens: 1024, usd: 0.02 });
  expect(activities).toEqual(['Trying tiny: a tool call', 'Trying tiny: another turn']);
});

const ollama = (window) => ({ card: { id: 'tiny:latest' }, loaded: [{ name: 'tiny:latest', context_length: window }] });
const onTrial = (reply) => ({ refusal: (body) => isTrial(body) && reply });
const perMinute = error('Request too large for tiny on tokens per minute (TPM): Limit 6000, Requested 7000', 413);

test.each([
  [{ card: { meta: { n_ctx: 8192 } } }, 0, /^warning: .*reports 8,192.*AGENT_MODEL_WINDOW=8192/],
  [{ card: { max_model_len: 4096 } }, 0, /^problem: .*need 8,000.*--max-model-len/],
  [ollama(4096), 0, /^problem: .*reports 4,096.*OLLAMA_CONTEXT_LENGTH/],
  [{ ...ollama(32_768), fullWindow: true }, 0, /^warning: .*AGENT_MODEL_WINDOW=32768/],
  [{ refusal: () => perMinute }, 0, /^problem: .*over 6,000.*in a minute/],
  [{}, 1, /^ok: tiny read a prompt of 5,000 tokens. Nothing longer.*--full-window/],
  [{ fullWindow: true, env: { AGENT_MODEL_WINDOW: '20000' } }, 1, /^ok: .*16,000 tokens.*assumes 20,000. $/],
  [{ reads: 2050 }, 1, /^problem: .*truncates.*2,050.*OLLAMA_CONTEXT_LENGTH/],
  [{ reads: 4096 }, 1, /^problem: .*truncates.*4,096/],
  [{ reads: 0 }, 1, /^warning: .*does not say how many it read/],
  [onTrial(error('The maximum context length is 4500')), 1, /^problem: .*over 4,500/],
  [onTrial(refuse(413, {})), 1, /^problem: tiny refuses 5,000/],
  [onTrial(refuse(400, {})), 1, /^warning: .*could not be measured/],
])('the window comes from the endpoint, or else from one long prompt: %#', async (server, trials, line) => {
  const { lines, bodies } = await examine(server);
  expect([lines['Context window'], bodies.filter(isTrial).length]).toEqual([expect.stringMatching(line), trials]);
});

test.each([
  [{ say: () => 'Gladly.' }, 'Tool calling', /^warning: .*did not.*AGENT_MODEL_TOOL_CALLS=json/],
  [{ refusal: ({ tools }) => tools && error('does not support tools') }, 'Tool calling', /refuses tools/],
  [{ refusal: (body) => isLaterTurn(body) && error('Invalid signature') }, 'Second turn', /^problem: .*signature/],
  [{ say: () => obey({ messages: [{ content: 'look_up' }] }) }, 'Second turn', /^warning: .*did not use/],
  [{ caches: false }, 'Caching', /^warning: .*no cached tokens/],
  [{ env: { AGENT_MODEL_MODE: 'guided' }, say: () => 'Gladly.' }, 'Guided mode', /^warning: .*did not fix/],
])('what a task would meet is reported: %#', async (server, subject, line) => {
  expect((await examine(server)).lines[subject]).toMatch(line);
});

test('a guided model gets no tool but submit, and a function to fix', async () => {
  const { diagnoses, lines, bodies } = await examine({ env: { AGENT_MODEL_MODE: 'guided' } });
  expect(diagnoses.filter(({ status }) => status !== 'ok')).toEqual([]);
  expect(lines['Guided mode']).toMatch(/fixed/);
  expect(bodies.map(({ tools = [] }) => tools.map((tool) => tool.function.name).join())).toEqual([
    'submit',
    'submit',
    '',
    '',
  ]);
});

test("Claude's signed thinking goes back, and its prompt is long enough to be cached", async () => {
  const server = await ModelServer.start();
  const submitNumber = ({ text }) => submit({ number: Number(/number is (\d+)/.exec(text)[1]) });
  server.script.on('doctor', { tool: 'look_up', args: { name: 'number' } }, submitNumber);
  const catalog = readModelCatalog({
    AGENT_MODEL: 'claude-haiku-4-5',
    AGENT_MODEL_API: 'messages',
    OPENAI_BASE_URL: server.url,
    OPENAI_API_KEY: server.apiKey,
  });
  const { diagnoses, spend } = await examineCatalog(catalog, QUIET).finally(server.close);

  expect(diagnoses.filter(({ status }) => status !== 'ok')).toEqual([]);
  expect(server.script.requests[1].body.messages[1].content[0]).toMatchObject({ type: 'thinking' });
  expect(spend.cachedTokens).toBeGreaterThan(4096);
  expect(spend.calls).toBe(2);
});

test("Anthropic's window comes from the model's own entry", async () => {
  const server = await listen(({ url, headers }, response) =>
    url === '/v1/models/tiny' && headers['anthropic-version']
      ? sendJson(response, 200, { id: 'tiny-20260101', max_input_tokens: 200_000 })
      : sendMessageEvents(response, messageEvents([{ type: 'text', text: 'Gladly.' }], 'end_turn')),
  );
  const catalog = readModelCatalog({ AGENT_MODEL: 'tiny', AGENT_MODEL_API: 'messages', OPENAI_BASE_URL: server.url });
  const { diagnoses } = await examineCatalog(catalog, QUIET).finally(server.close);
  expect(diagnoses.map(({ finding }) => finding)).toContainEqual(expect.stringContaining('reports 200,000'));
});

test('every model is examined once, and one that fails hides no other', async () => {
  const refusal = ({ model }) => model === 'tiny' && refuse(401, {});
  const { diagnoses } = await examine({ refusal, env: { AGENT_MODEL_PLAN: 'other', AGENT_MODEL_CODE: 'other' } });
  expect(diagnoses.filter(({ subject }) => subject === 'Model')).toMatchObject([
    { status: 'problem', finding: expect.stringContaining('OPENAI_API_KEY') },
    { status: 'ok', finding: 'other answers.' },
  ]);
});
