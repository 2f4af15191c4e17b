import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pino } from 'pino';
import { loadManifest } from '../../src/config/manifest.ts';
import { readModelCatalog } from '../../src/config/models.ts';
import { findWrongSetting } from '../../src/doctor/model-settings.ts';
import { startWebServer, type WebServer } from '../../src/web/server.ts';
import { readAnswers } from '../../src/web/setup/answers.ts';
import { DraftFile } from '../../src/web/setup/draft.ts';
import { Setup, type SetupOptions } from '../../src/web/setup/setup.ts';
import { listen, sendJson } from '../support/http.ts';
import { removeDir, tempDir } from '../support/shell.ts';
import { unescapeHtml } from './entities.ts';

const GITHUB = 'https://github.test';
const APP = {
  id: 7,
  name: 'Fixer <b>',
  url: `${GITHUB}/apps/fixer`,
  privateKey: 'the\nkey',
  webhookSecret: 'hush',
  oauth: { clientId: 'id', clientSecret: 'hush-too' },
};
const CREDENTIALS = {
  APP_ID: '7',
  PRIVATE_KEY: btoa('the\nkey'),
  WEBHOOK_SECRET: 'hush',
  GITHUB_CLIENT_ID: 'id',
  GITHUB_CLIENT_SECRET: 'hush-too',
};
const ANSWERS = { address: 'https://bot.test/', endpoint: 'http://llm.test/v1/', key: ' k-1 ', model: 'coder' };

const log = pino({ enabled: false });
const folder = tempDir('redgreen-setup-');
let server: WebServer;
let draftPath: string;
beforeEach(() => {
  draftPath = join(folder, crypto.randomUUID());
});
afterEach(() => server?.close());
afterAll(() => removeDir(folder));

async function startSetup(options: Partial<SetupOptions> = {}, failures = { register: 0, save: 0 }) {
  const codes: string[] = [];
  const saved: Record<string, string>[] = [];
  const { routes, path } = new Setup({
    manifest: loadManifest(),
    webUrl: GITHUB,
    webhookProxyUrl: null,
    draftFile: new DraftFile(draftPath, log),
    check: async () => ({}),
    async register(code) {
      if (failures.register-- > 0) throw new Error('GitHub answered 502.');
      codes.push(code);
      return APP;
    },
    async save(variables) {
      if (failures.save-- > 0) throw new Error('The disk is full.');
      saved.push(variables);
    },
    ...options,
  });
  server = await startWebServer({ host: '127.0.0.1', port: 0, log, routes: [routes] });

  async function submit(answers: Record<string, string> = ANSWERS, headers = {}) {
    const page = await open(path, { method: 'POST', body: new URLSearchParams(answers), headers });
    const action = new URL(attribute(page.text, /action="([^"]*)"/), server.url);
    const manifest = JSON.parse(attribute(page.text, /name="manifest" value="([^"]*)"/) || 'null');
    return { ...page, action, manifest, callback: `/setup/callback?code=c0de&${action.searchParams}` };
  }
  return { path, submit, codes, saved };
}

async function open(path: string, init?: RequestInit) {
  const response = await fetch(server.url + path, init);
  return { status: response.status, headers: response.headers, text: await response.text() };
}

function attribute(page: string, pattern: RegExp) {
  return unescapeHtml(pattern.exec(page)?.[1] ?? '');
}

test('an operator registers a private App and is sent on to install it', async () => {
  const { path, submit, saved } = await startSetup();
  const { action, manifest, callback, text } = await submit();
  expect(action.origin + action.pathname).toBe(`${GITHUB}/settings/apps/new`);
  expect(manifest).toEqual({
    ...loadManifest(),
    public: false,
    url: GITHUB,
    hook_attributes: { url: 'https://bot.test/api/github/webhooks' },
    redirect_url: `${server.url}/setup/callback`,
    callback_urls: ['https://bot.test/dashboard/callback', `${server.url}/dashboard/callback`],
  });
  expect(text).not.toContain('k-1');

  const last = await open(callback);
  expect(last.text).toContain(`href="${GITHUB}/apps/fixer/installations/new"`);
  expect(last.text).not.toMatch(/<b>|hush/);
  expect(saved).toEqual([
    {
      ...CREDENTIALS,
      AGENT_PUBLIC_URL: 'https://bot.test',
      OPENAI_BASE_URL: 'http://llm.test/v1',
      OPENAI_API_KEY: 'k-1',
      AGENT_MODEL: 'coder',
    },
  ]);
  expect((await open(path)).status).toBe(410);
  expect((await submit()).status).toBe(410);
});

test('it can be for an organisation, with a webhook proxy, from behind a tunnel', async () => {
  const { submit, saved } = await startSetup();
  const answers = { ...ANSWERS, organisation: ' @Acme', delivery: 'proxy', address: 'https://smee.test/abc' };
  const { action, manifest, callback } = await submit(answers, { origin: 'https://tunnel.test' });
  await open(callback);
  expect(action.pathname).toBe('/organizations/Acme/settings/apps/new');
  expect(manifest.hook_attributes.url).toBe('https://smee.test/abc');
  expect(manifest.redirect_url).toBe('https://tunnel.test/setup/callback');
  expect(manifest.callback_urls).toEqual(['https://tunnel.test/dashboard/callback']);
  expect(saved).toMatchObject([{ WEBHOOK_PROXY_URL: 'https://smee.test/abc' }]);
  expect(saved[0]).not.toHaveProperty('AGENT_PUBLIC_URL');
});

test('what is configured already is neither asked nor overwritten', async () => {
  const { path, submit, saved } = await startSetup({
    webhookProxyUrl: 'https://smee.test/abc',
    hasModel: true,
    publicUrl: 'https://own.test',
  });
  expect((await open(path)).text).not.toMatch(/name="(address|endpoint|key|model)"/);
  const { manifest, callback } = await submit();
  await open(callback);
  expect(manifest.hook_attributes.url).toBe('https://smee.test/abc');
  expect(manifest.callback_urls[0]).toBe('https://own.test/dashboard/callback');
  expect(saved).toEqual([CREDENTIALS]);
});

test.each([
  ['organisation', { organisation: '"><script>' }],
  ['address', { address: 'bot.test' }],
  ['address', { address: 'http://localhost:3000' }],
  ['endpoint', { endpoint: 'file:///models' }],
  ['key', { endpoint: 'https://api.openai.com/v1', key: '' }],
  ['key', { endpoint: 'https://api.anthropic.com', key: '' }],
  ['model', { model: 'coder\nAGENT_SANDBOX=none' }],
])('an invalid %s is pointed out, and the other answers are kept', async (field, invalid) => {
  const { text } = await (await startSetup()).submit({ ...ANSWERS, ...invalid });
  expect(text.match(/\w+(?=-note" class="error")/g)).toEqual([field]);
  expect(text).toContain('value="coder');
  expect(text).not.toMatch(/<script>|k-1/);
});

test.each([
  [{ key: '', keep_key: 'on' }, 'k-1'],
  [{ key: 'k-2', keep_key: 'on' }, 'k-2'],
  [{ key: '' }, ''],
])('after going back, %j saves the key %j', async (second, key) => {
  const { submit, saved } = await startSetup();
  await submit();
  await open((await submit({ ...ANSWERS, ...second })).callback);
  expect(saved).toMatchObject([{ OPENAI_API_KEY: key }]);
});

test('a model that does not answer stops set-up, unless the operator says not to ask it', async () => {
  const { submit } = await startSetup({ check: async (_, { asksModel }) => (asksModel ? { endpoint: 'Down.' } : {}) });
  expect(await submit()).toMatchObject({ manifest: null, text: expect.stringMatching(/Down\..*skip_model/s) });
  expect((await submit({ ...ANSWERS, skip_model: 'on' })).manifest).not.toBeNull();
});

test.each([
  [401, 'Unauthorized', 'key'],
  [400, 'API key not valid. Please pass a valid API key.', 'key'],
  [404, 'The model `coder` does not exist', 'name'],
  [404, 'The API deployment for this resource does not exist.', 'name'],
  [400, 'coder is not a valid model ID', 'name'],
  [404, 'Invalid URL (POST /chat/completions)', 'url'],
  [405, 'Method Not Allowed', 'url'],
  [200, 'A web page', 'url'],
  [429, 'Slow down', undefined],
])('the answer %i "%s" points to the %s', async (status, message, suspect) => {
  const endpoint = await listen((_, response) => sendJson(response, status, { error: { message } }));
  const catalog = readModelCatalog({ OPENAI_BASE_URL: endpoint.url, OPENAI_API_KEY: 'k-1', AGENT_MODEL: 'coder' });
  const wrong = await findWrongSetting(catalog).finally(endpoint.close);
  expect(wrong?.suspect).toBe(suspect);
  expect(wrong?.message ?? '').not.toMatch(/OPENAI|k-1/);
});

test('the answers are kept in a private file, and set-up works when that is damaged or cannot be written', async () => {
  writeFileSync(draftPath, '{"state": ');
  await (await startSetup()).submit();
  expect(statSync(draftPath).mode & 0o777).toBe(0o600);
  await server.close();

  const { submit } = await startSetup({ draftFile: new DraftFile(join(draftPath, 'below-a-file'), log) });
  expect((await open((await submit()).callback)).text).toContain('Install the App');
});

test('nothing happens without the token and the state', async () => {
  const { path, submit, codes } = await startSetup();
  await submit();
  const token = path.split('=')[1];
  for (const wrong of [
    '/setup',
    `${path}x`,
    '/setup/register',
    '/setup/callback?code=c',
    `/setup/callback?code=c&state=${token}`,
  ]) {
    expect((await open(wrong)).status).toBe(403);
  }
  expect((await open('/setup', { method: 'POST', body: new URLSearchParams(ANSWERS) })).status).toBe(403);
  expect(codes).toEqual([]);
});

test('reloading the last page uses the code once', async () => {
  const { submit, codes, saved } = await startSetup();
  const { callback } = await submit();
  const pages = [...(await Promise.all([open(callback), open(callback)])), await open(callback)];
  expect(pages.map(({ status }) => status)).toEqual([200, 200, 200]);
  expect([codes.length, saved.length]).toEqual([1, 1]);
});

test('failures can be retried, and credentials that could not be saved are shown and kept', async () => {
  const { path, submit, codes, saved } = await startSetup({}, { register: 1, save: 1 });
  const { callback } = await submit();
  expect(await open(callback)).toMatchObject({ status: 502, text: expect.stringContaining('GitHub answered 502.') });

  const { text } = await open(callback);
  expect(text).toContain('The disk is full.');
  expect(text).toContain(`APP_ID=7\nPRIVATE_KEY=${CREDENTIALS.PRIVATE_KEY}\nWEBHOOK_SECRET=hush`);

  expect((await open(path)).text).toContain('Install the App');
  expect(codes).toEqual(['c0de']);
  expect(saved).toMatchObject([CREDENTIALS]);
});

test('pages load nothing, post only where they must, and keep the token from other sites', async () => {
  const { path, submit } = await startSetup();
  const { headers } = await open(path);
  expect(headers.get('content-security-policy')).toMatch(/^default-src 'none';.* form-action 'self';/);
  expect(headers.get('referrer-policy')).toBe('same-origin');
  expect(headers.get('cache-control')).toBe('no-store');
  expect((await submit()).headers.get('content-security-policy')).toContain(`form-action ${GITHUB};`);
});

test('an endpoint that is given without a key clears any key that was saved for another', () => {
  const form = new URLSearchParams({ address: 'https://bot.test', endpoint: 'http://llm.test/v1', model: 'coder' });
  expect(readAnswers(form, { webUrl: GITHUB, webhookProxyUrl: null }).answers.variables.OPENAI_API_KEY).toBe('');
});
