import fs from 'node:fs';
import path from 'node:path';
import { crc32 } from 'node:zlib';
import { createModels } from '../../src/agent/model/models.ts';
import { readModelCatalog } from '../../src/config/models.ts';
import { shell } from '../support/fixtures/ecosystems.ts';
import { listen, readBody, sendJson } from '../support/http.ts';
import { messageEvents, sendMessageEvents } from '../support/model/messages.ts';
import { removeDir, tempDir } from '../support/shell.ts';
import { copyBlankDatabase } from '../support/story/blank-database.ts';
import { startWorld } from '../support/story/start-world.ts';

test('a whole fix goes through the Messages API, with its prompts cached and priced', async () => {
  const env = { AGENT_MODEL: 'claude-sonnet-4-6', AGENT_MODEL_API: 'messages' };
  const { repo, model, app } = await startWorld({ repo: 'shell', serve: false, env });
  await copyBlankDatabase(path.join(app.env.AGENT_DATA_DIR, 'local', 'database'));
  model.on('reproduce', shell.reproduce).on('code', shell.fix);

  const { stdout } = await app.command('fix', '--repo', repo.clone(), shell.issue.title, '--json');

  const { status, proof, spend } = JSON.parse(stdout);
  expect([status, proof]).toEqual(['succeeded', 'proven']);
  expect(Math.min(spend.cached_tokens, spend.usd)).toBeGreaterThan(0);
  expect(model.requests.filter(({ body }) => body.thinking?.type !== 'adaptive')).toEqual([]);
});

const HELLO = messageEvents([{ type: 'text', text: 'Hello' }], 'end_turn');
const dir = tempDir('redgreen-claude-');
const servers = [];
// Neither SDK may look for a cloud's metadata server.
beforeAll(() => Object.assign(process.env, { AWS_EC2_METADATA_DISABLED: 'true', METADATA_SERVER_DETECTION: 'none' }));
afterAll(() => Promise.all([removeDir(dir), ...servers.map((server) => server.close())]));

function write(name, text) {
  fs.writeFileSync(path.join(dir, name), text);
  return path.join(dir, name);
}

/** Starts a cloud on loopback, and a model on an endpoint that has a header of its own. */
async function startCloud({ api, id, route = '', variables }, answer) {
  const requests = [];
  const server = await listen(async (request, response) => {
    requests.push({ url: request.url, headers: request.headers, body: String(await readBody(request)) });
    answer(response, request.url);
  });
  servers.push(server);
  const endpoints = { cloud: { url: server.url + route, api, headers_env: { 'X-Team': 'TEAM' } } };
  const AGENT_MODELS_FILE = write(
    'models.yml',
    JSON.stringify({ endpoints, models: { claude: { endpoint: 'cloud', id } } }),
  );
  const catalog = readModelCatalog({
    AGENT_MODEL: 'claude',
    AGENT_MODELS_FILE,
    TEAM: 'blue',
    ...variables(server.url),
  });
  const model = createModels(catalog, []).pick({ taskId: 'task-7', stage: 'code', tier: 'primary' });
  const request = { messages: [{ role: 'user', text: 'Hi' }], tools: [], signal: new AbortController().signal };
  return { requests, ask: () => model.complete(request) };
}

describe('Bedrock', () => {
  const bedrock = (variables) => ({
    api: 'bedrock',
    id: 'eu.anthropic.claude-sonnet-4-6',
    variables: () => ({ AWS_REGION: 'eu-west-1', ...variables }),
  });
  const signing = bedrock({ AWS_ACCESS_KEY_ID: 'AKIDEXAMPLE', AWS_SECRET_ACCESS_KEY: 'not-a-real-secret' });

  const uint32 = (value) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  const withChecksum = (bytes) => Buffer.concat([bytes, uint32(crc32(bytes))]);
  /** One message of an AWS event stream, whose headers are all short strings. */
  function frame(kind, type, payload) {
    const headers = Object.entries({
      ':message-type': kind,
      [`:${kind}-type`]: type,
      ':content-type': 'application/json',
    })
      .map(([name, value]) => String.fromCharCode(name.length) + name + String.fromCharCode(7, 0, value.length) + value)
      .join('');
    const content = Buffer.from(headers + JSON.stringify(payload));
    const prelude = withChecksum(Buffer.concat([uint32(content.length + 16), uint32(headers.length)]));
    return withChecksum(Buffer.concat([prelude, content]));
  }
  const sendFrames = (frames) => (response) =>
    response.writeHead(200, { 'content-type': 'application/vnd.amazon.eventstream' }).end(Buffer.concat(frames));
  const hello = sendFrames(HELLO.map((event) => frame('event', 'chunk', { bytes: btoa(JSON.stringify(event)) })));

  test("a request is signed with our headers in it, and billed at the region's price", async () => {
    const { ask, requests } = await startCloud(signing, hello);
    expect(await ask()).toMatchObject({ turn: { text: 'Hello' }, usage: { usd: expect.closeTo(115.5e-6, 9) } });
    const [{ url, headers, body }] = requests;
    expect(url).toBe('/model/eu.anthropic.claude-sonnet-4-6/invoke-with-response-stream');
    expect(headers.authorization).toMatch(
      /AKIDEXAMPLE\/\d+\/eu-west-1\/bedrock\/.*x-agent-stage;x-agent-task;.*x-team/,
    );
    expect(JSON.parse(body)).toMatchObject({ anthropic_version: 'bedrock-2023-05-31', thinking: { type: 'adaptive' } });
  });

  test('an API key takes the place of a signature', async () => {
    const { ask, requests } = await startCloud(bedrock({ AWS_BEARER_TOKEN_BEDROCK: 'bedrock-key' }), hello);
    expect([(await ask()).ok, requests[0].headers.authorization]).toEqual([true, 'Bearer bedrock-key']);
  });

  const refuse = (status, message) => (response) => sendJson(response, status, { message });
  test.each([
    [sendFrames([frame('exception', 'throttlingException', { message: 'Too many requests' })]), 'rate-limit', /rate/],
    [refuse(400, 'Input is too long for requested model.'), 'overflow', /too large/],
    [refuse(403, 'The security token included in the request is invalid.'), 'refused', /token.*AWS credentials/],
  ])('its errors are understood: %#', async (answer, type, message) => {
    const { ask } = await startCloud(signing, answer);
    expect((await ask()).error).toMatchObject({ type, message: expect.stringMatching(message) });
  });
});

describe('Vertex', () => {
  const credentials = (url) => ({
    type: 'external_account',
    audience: 'redgreen',
    subject_token_type: 'urn:ietf:params:oauth:token-type:jwt',
    token_url: `${url}/token`,
    credential_source: { file: write('identity', 'not-a-real-identity') },
  });
  const vertex = {
    api: 'vertex',
    id: 'claude-haiku-4-5@20251001',
    route: '/v1/projects/acme/locations/us-east5',
    variables: (url) => ({ GOOGLE_APPLICATION_CREDENTIALS: write('google.json', JSON.stringify(credentials(url))) }),
  };
  const token = (response) => sendJson(response, 200, { access_token: 'google-token', expires_in: 3600 });

  test("requests share one token, and are billed at the location's price", async () => {
    const { ask, requests } = await startCloud(vertex, (response, url) =>
      url === '/token' ? token(response) : sendMessageEvents(response, HELLO),
    );
    await ask();
    expect(await ask()).toMatchObject({ turn: { text: 'Hello' }, usage: { usd: expect.closeTo(38.5e-6, 9) } });
    const route = `${vertex.route}/publishers/anthropic/models/${vertex.id}:streamRawPredict`;
    expect(requests.map(({ url }) => url)).toEqual(['/token', route, route]);
    expect(requests[2].headers).toMatchObject({
      authorization: 'Bearer google-token',
      'x-agent-stage': 'code',
      'x-team': 'blue',
    });
    expect(JSON.parse(requests[2].body).anthropic_version).toBe('vertex-2023-10-16');
  });

  test.each([
    [400, 'refused', /GOOGLE_APPLICATION_CREDENTIALS/],
    [503, 'unavailable', /could not be reached/],
  ])('a token service that answers %d makes the model %s', async (status, type, message) => {
    const { ask } = await startCloud(vertex, (response) => sendJson(response, status, { error: 'invalid_grant' }));
    expect((await ask()).error).toMatchObject({ type, message: expect.stringMatching(message) });
  });
});
