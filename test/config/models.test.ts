import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { mcpServersSchema, toMcpServers } from '../../src/config/mcp-servers.ts';
import { readModelCatalog } from '../../src/config/models.ts';
import { parseYaml } from '../../src/config/yaml.ts';
import { UsageError } from '../../src/lib/usage-error.ts';
import { removeDir, tempDir } from '../support/shell.ts';

const dir = tempDir('redgreen-models-');
const path = join(dir, 'models.yml');
afterAll(() => removeDir(dir));

const usual = { AGENT_MODEL: 'main', OPENAI_API_KEY: 'first-key' };
function withFile(text, env = usual) {
  writeFileSync(path, text);
  return { ...env, AGENT_MODELS_FILE: path };
}

const FILE = `endpoints:
  lab: { url: http://127.0.0.1:9/v1/, key_env: LAB_KEY }
models:
  small: { endpoint: lab, id: coder-7b, context_window: 8000 }
  big: { id: big-2026, price: { input: 2, output: 8 } }
default: small
stages: { reviewer: big, triage: big }
fallback: big
`;

test("OpenAI's own endpoint speaks Responses; any other speaks Chat Completions and needs no key", () => {
  expect(readModelCatalog(usual).primary).toMatchObject({ id: 'main', price: null, endpoint: { api: 'responses' } });
  const local = readModelCatalog({ AGENT_MODEL: ' main ', OPENAI_BASE_URL: 'http://127.0.0.1:9/v1/chat/completions' });
  expect(local.primary).toMatchObject({
    id: 'main',
    endpoint: { url: 'http://127.0.0.1:9/v1', api: 'chat', key: null },
  });
  expect(readModelCatalog({ ...usual, AGENT_MODEL_API: ' Chat' }).primary.endpoint.api).toBe('chat');
});

test.each([FILE, `\uFEFF${FILE.replaceAll('\n', '\r\n')}`])(
  'the file names endpoints, models and their uses: %#',
  (text) => {
    const catalog = readModelCatalog(withFile(text, { OPENAI_API_KEY: 'first-key', LAB_KEY: 'second-key' }));
    expect(catalog.primary).toMatchObject({
      name: 'small',
      id: 'coder-7b',
      contextWindow: 8000,
      endpoint: { url: 'http://127.0.0.1:9/v1', api: 'chat', key: 'second-key' },
    });
    expect(catalog.stages.get('reviewer').price).toEqual({ input: 2, cached: 2, output: 8 });
    expect([catalog.fallback.name, catalog.escalation]).toEqual(['big', null]);
    expect(catalog.secrets).toEqual(['first-key', 'second-key']);
  },
);

test('variables outrank the file, and find a model by its name or its id', () => {
  const catalog = readModelCatalog(
    withFile(FILE, { ...usual, LAB_KEY: 'k', AGENT_MODEL: 'big-2026', AGENT_MODEL_TRIAGE: 'Small' }),
  );
  expect([catalog.primary.name, catalog.stages.get('triage').name]).toEqual(['big', 'small']);
});

test.each([
  [{ AGENT_MODEL: ' ' }, /^AGENT_MODEL is not set/],
  [{ OPENAI_API_KEY: '' }, /^OPENAI_API_KEY is not set/],
  [{ OPENAI_API_KEY: 'two words' }, /^OPENAI_API_KEY contains a space/],
  [{ OPENAI_BASE_URL: 'localhost:8080' }, /^OPENAI_BASE_URL must be/],
  [{ OPENAI_BASE_URL: 'http://me:secret@127.0.0.1' }, /^OPENAI_BASE_URL must be/],
  [{ AGENT_MODEL_API: 'grpc' }, /^AGENT_MODEL_API must be/],
  [{ AGENT_MODEL_REVIEW: 'big' }, /^AGENT_MODEL_REVIEW names no stage.*REVIEWER/],
  [{ AGENT_MODELS_FILE: join(dir, 'absent.yml') }, /^AGENT_MODELS_FILE names/],
])('an invalid variable is named: %j', (env, message) => {
  const read = () => readModelCatalog({ ...usual, ...env });
  expect(read).toThrow(UsageError);
  expect(read).toThrow(message);
});

test.each([
  ['models:\n  a: {}\nfallback: b', 'line 3: fallback: must be a name under `models`, which has a.'],
  ['models:\n  a:\n    endpoint: lab', 'line 3: models.a.endpoint: must be one of the endpoints: default.'],
  ['models:\n  a:\n    price: { input: -1, output: 1 }', 'line 3: models.a.price.input: must be'],
  ['models: { a: {} }\nstages:\n  reviwer: a', 'line 3: stages.reviwer: unknown key'],
  ['endpoints:\n  default: { url: http://127.0.0.1:9 }', 'line 2: endpoints.default: is the name'],
  [
    'endpoints:\n  lab:\n    url: http://127.0.0.1:9\n    key_env: pasted-key',
    'line 4: endpoints.lab.key_env: must be the name of a variable that is set and holds the key.',
  ],
])('an error in the file has its line and key: %j', (text, message) => {
  expect(() => readModelCatalog(withFile(text))).toThrow(`${path}, ${message}`);
});

test('a key that the file gives to one endpoint does not also go to the default one', () => {
  const text =
    'endpoints: { lab: { url: "http://127.0.0.1:9/v1", key_env: OPENAI_API_KEY } }\nmodels: { main: { endpoint: lab } }';
  expect(readModelCatalog(withFile(text)).primary.endpoint.key).toBe('first-key');
  expect(() => readModelCatalog(withFile(text, { ...usual, AGENT_MODEL_PLAN: 'other' }))).toThrow(
    'a variable of its own',
  );
});

test.each([
  ['models: { main: { id: “gpt-4o” } }', 'curly quotes'],
  ['mcp: { a: { command: /home/$USER/bin/a, stages: [code] } }', 'not expanded'],
  [Buffer.from('models: { café: {} }', 'latin1'), 'UTF-8'],
])('%s is surely a mistake, and is refused', (text, words) => {
  expect(() => readModelCatalog(withFile(text))).toThrow(words);
});

test("a key for the address in other tools' OPENAI_API_BASE does not go to OpenAI", () => {
  expect(() => readModelCatalog({ ...usual, OPENAI_API_BASE: 'http://127.0.0.1:9' })).toThrow('Set OPENAI_BASE_URL');
});

test('a server needs a command and stages, and is read leniently', () => {
  const text =
    'serena:\r\n  Command: " serena "\r\n  args: [--port, 80]\r\n  stages: [Code]\r\n  keeps: [./.serena]\r\n';
  expect(toMcpServers(parseYaml(text, mcpServersSchema).value)).toEqual([
    {
      ...{ name: 'serena', argv: ['serena', '--port', '80'], provided: ['serena'], env: {}, stages: ['code'] },
      ...{ tools: null, keeps: ['.serena'], timeoutMs: 60_000, isTrusted: false },
    },
  ]);
});

test.each([
  ['a_b: { command: x, stages: [code] }', /letters, digits and dashes/],
  ['a: { command: x --flag, stages: [code] }', /under `args`/],
  ['a: { command: ./in-the-checkout, stages: [code] }', /absolute path/],
  ['a: { command: x, stages: [triage] }', /research/],
  ['a: { command: x, stages: [code], keeps: ["*"] }', /plain path/],
  ['a: { command: x, stages: [code], keeps: [a/../..] }', /plain path/],
])('%s is refused', (text, message) => {
  expect(parseYaml(text, mcpServersSchema).errors[0].message).toMatch(message);
});

const VERTEX = 'https://us-east5-aiplatform.googleapis.com/v1/projects/acme/locations/us-east5';
const BEDROCK = 'https://bedrock-runtime.eu-west-1.amazonaws.com';
const KEYS = { ...usual, ANTHROPIC_API_KEY: 'sk-ant-key', AWS_BEARER_TOKEN_BEDROCK: 'aws-key' };

test.each([
  ['https://api.anthropic.com', 'messages', 'https://api.anthropic.com/v1', 'sk-ant-key'],
  ['https://api.anthropic.com/v1/messages', 'messages', 'https://api.anthropic.com/v1', 'sk-ant-key'],
  ['https://api.anthropic.com.example/v1', 'chat', 'https://api.anthropic.com.example/v1', 'first-key'],
  [
    'https://a.services.ai.azure.com/anthropic/',
    'messages',
    'https://a.services.ai.azure.com/anthropic/v1',
    'first-key',
  ],
  ['https://a.openai.azure.com', 'responses', 'https://a.openai.azure.com/openai/v1', 'first-key'],
  [BEDROCK, 'bedrock', BEDROCK, 'aws-key'],
  [`${BEDROCK}/openai/v1`, 'chat', `${BEDROCK}/openai/v1`, 'first-key'],
  [VERTEX, 'vertex', VERTEX, null],
  [`${VERTEX}/endpoints/openapi`, 'chat', `${VERTEX}/endpoints/openapi`, 'first-key'],
])('%s speaks %s, and gets only its own key', (address, api, url, key) => {
  const { primary, secrets } = readModelCatalog({ ...KEYS, OPENAI_BASE_URL: address });
  expect(primary.endpoint).toMatchObject({ api, url, key });
  expect(secrets).toContain(key ?? 'first-key');
});

test.each([
  [{ OPENAI_BASE_URL: 'https://api.anthropic.com', OPENAI_API_KEY: '' }, /^ANTHROPIC_API_KEY is not set/],
  [{ OPENAI_BASE_URL: 'https://aiplatform.googleapis.com/v1' }, /^OPENAI_BASE_URL must name a project/],
  [{ OPENAI_BASE_URL: 'http://127.0.0.1:9', AGENT_MODEL_API: 'bedrock' }, /^AWS_REGION is not set/],
])('what a provider of Claude lacks is named: %j', (env, message) => {
  expect(() => readModelCatalog({ ...usual, ...env })).toThrow(message);
});

test.each([
  ['claude-3-5-haiku-20241022', 'none'],
  ['claude-3-7-sonnet@20250219', 'budget'],
  ['us.anthropic.claude-sonnet-4-20250514-v1:0', 'budget'],
  ['global.anthropic.claude-opus-4-6-v1', 'adaptive'],
  ['claude-fable-5', 'adaptive'],
  ['my-deployment', 'none'],
])('%s is asked for thinking in the form %s', (id, thinking) => {
  expect(readModelCatalog({ ...usual, AGENT_MODEL: id }).primary.thinking).toBe(thinking);
});

test("an endpoint's own headers come from variables, and are secrets", () => {
  const read = (headers, TEAM = 'Team token') =>
    readModelCatalog(
      withFile(FILE.replace('key_env: LAB_KEY', `headers_env: ${headers}`), { ...usual, AGENT_MODEL: 'small', TEAM }),
    );
  const { primary, secrets } = read('{ X-Team: TEAM }');
  expect([primary.endpoint.headers, secrets]).toEqual([{ 'x-team': 'Team token' }, ['first-key', 'Team token']]);
  expect(() => read('{ X-Team: pasted-value }')).toThrow(/headers_env.X-Team: must be the name of a variable.*value.$/);
  expect(() => read('{ Host: TEAM }')).toThrow('is not a header that can be set');
  expect(() => read('{ X-Team: TEAM }', 'two\nlines')).toThrow(/^TEAM contains a character/);
});
