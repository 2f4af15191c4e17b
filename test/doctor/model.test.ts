import { json } from 'node:stream/consumers';
import { readModelCatalog } from '../../src/config/models.ts';
import { examineCatalog } from '../../src/doctor/model.ts';
import { delta, refuse, stream } from '../agent/model/endpoint.ts';
import { listen, sendJson } from '../support/http.ts';

const calling = stream(delta({ content: '{"name": "report", "arguments": {"word": "ready"}}' }, 'stop'));
const reading = (tokens) =>
  stream(delta({ content: 'ready' }, 'stop'), { usage: { prompt_tokens: tokens, completion_tokens: 1 } });

async function examine({ card = {}, short = () => calling, long = reading(12_020), env = {} }) {
  let longPrompts = 0;
  const server = await listen(async (request, response) => {
    if (request.url === '/v1/models') return sendJson(response, 200, { data: [{ id: 'x' }, { id: 'tiny', ...card }] });
    const body = await json(request);
    const isLong = body.messages.at(-1).content.length > 1000;
    longPrompts += Number(isLong);
    return (isLong ? long : short(body))(response);
  });
  try {
    const catalog = readModelCatalog({ AGENT_MODEL: 'tiny', OPENAI_BASE_URL: `${server.url}/v1`, ...env });
    const diagnoses = await examineCatalog(catalog, new AbortController().signal);
    const lines = diagnoses.map(({ status, finding, cure = '' }) => `${status}: ${finding} ${cure}`);
    return { lines, longPrompts };
  } finally {
    await server.close();
  }
}

test.each([
  [{ card: { meta: { n_ctx: 8192 } } }, 0, /^warning: tiny has 8,192.*AGENT_MODEL_WINDOW=8192/],
  [{ card: { max_model_len: 4096 } }, 0, /^problem: .*need 8,000.*--max-model-len/],
  [{ card: { context_length: 200_000 } }, 0, /^ok: tiny has 200,000/],
  [{}, 1, /^ok: tiny took 12,000/],
  [{ long: reading(4096) }, 1, /^problem: .*truncates.*4,096.*OLLAMA_CONTEXT_LENGTH/],
  [{ long: refuse(400, { error: { message: 'The maximum context length is 9000' } }) }, 1, /WINDOW=9000/],
  [{ long: refuse(413, {}) }, 1, /^warning: tiny refuses 12,000/],
  [{ long: refuse(400, {}) }, 1, /^warning: .*could not be measured/],
])('the window comes from the list of models, or else from one long prompt: %#', async (server, prompts, line) => {
  const { lines, longPrompts } = await examine(server);
  expect([lines[2], longPrompts]).toEqual([expect.stringMatching(line), prompts]);
});

test.each([
  [() => calling, /^ok: tiny calls tools/],
  [() => reading(20), /^warning: .*did not.*AGENT_MODEL_TOOL_CALLS=json/],
  [(body) => (body.tools ? refuse(400, { error: { message: 'does not support tools' } }) : calling), /refuses tools/],
])('tool calling is tried: %#', async (short, line) => {
  expect((await examine({ short })).lines[1]).toMatch(line);
});

test('every model is examined once, and one that fails hides no other', async () => {
  const short = ({ model }) => (model === 'tiny' ? refuse(401, {}) : calling);
  const { lines } = await examine({ short, env: { AGENT_MODEL_PLAN: 'other', AGENT_MODEL_CODE: 'other' } });
  expect(lines).toHaveLength(4);
  expect(lines.slice(0, 2)).toEqual([
    expect.stringMatching(/^problem: .*OPENAI_API_KEY/),
    expect.stringMatching(/other/),
  ]);
});
