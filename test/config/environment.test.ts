import { generateKeyPairSync } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseEnvText } from '../../src/config/env-syntax.ts';
import { readEnvironment } from '../../src/config/environment.ts';
import { VARIABLE_NAMES } from '../../src/config/variables.ts';
import { UsageError } from '../../src/lib/usage-error.ts';

const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
const pkcs1 = privateKey.export({ type: 'pkcs1', format: 'pem' }).toString();
const pkcs8 = privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();
const app = { APP_ID: '7', WEBHOOK_SECRET: 'hush' };

test('with nothing set there is no App, and the server listens only on loopback', () => {
  expect(readEnvironment({ APP_ID: '', PORT: '  ' })).toMatchObject({
    app: null,
    github: { apiUrl: 'https://api.github.com', webUrl: 'https://github.com' },
    host: '127.0.0.1',
    port: 3000,
    dataDir: resolve('data'),
    databaseUrl: null,
    sandbox: 'auto',
    dailyLimits: { usd: null, tokens: null, minutes: null },
    sonar: null,
  });
});

test.each([
  ['octocorp.ghe.com', 'octocorp.ghe.com'],
  ['API.octocorp.ghe.com', 'octocorp.ghe.com'],
  ['api.github.com', 'github.com'],
])('%s has its API on a host of its own', (host, web) => {
  const { github } = readEnvironment({ GHE_HOST: host });
  expect(github).toEqual({ apiUrl: `https://api.${web}`, webUrl: `https://${web}` });
});

test('values are read whatever their letter case and spacing', () => {
  const environment = readEnvironment({
    GHE_HOST: 'Git.Example.com:8443',
    GHE_PROTOCOL: 'HTTP',
    AGENT_SANDBOX: ' None\r',
    AGENT_ALLOWED_OWNERS: 'Acme, octocat ,ACME,',
    AGENT_EGRESS_ALLOW: 'a.example.com *.example.org:8443',
    AGENT_MAX_TOKENS: '1_000_000',
    AGENT_DAILY_USD: '2.5',
    SONAR_HOST_URL: 'https://sonar.example.com/',
    SONAR_TOKEN: 'hush',
  });
  expect(environment).toMatchObject({
    github: { apiUrl: 'http://git.example.com:8443/api/v3', webUrl: 'http://git.example.com:8443' },
    sandbox: 'none',
    allowedOwners: ['acme', 'octocat'],
    egressAllow: ['a.example.com', '*.example.org:8443'],
    ceilings: { tokens: 1_000_000 },
    dailyLimits: { usd: 2.5 },
    sonar: { url: 'https://sonar.example.com', token: 'hush' },
  });
});

test.each([
  ['PKCS #1', pkcs1],
  ['PKCS #8', pkcs8],
  ['PEM with CRLF', pkcs1.replaceAll('\n', '\r\n')],
  ['PEM with escapes', pkcs1.replaceAll('\n', '\\n')],
  ['PEM on one line', pkcs1.replaceAll('\n', ' ')],
  ['base64', btoa(pkcs1)],
  ['wrapped base64', btoa(pkcs1).replace(/.{76}/g, '$&\n')],
])('PRIVATE_KEY can be %s', (_, PRIVATE_KEY) => {
  const expected = { id: 7, privateKey: pkcs8, privateKeyPath: null, webhookSecret: 'hush' };
  expect(readEnvironment({ ...app, PRIVATE_KEY }).app).toEqual(expected);
});

test('the key can be in a file', () => {
  const folder = mkdtempSync(join(tmpdir(), 'redgreen-key-'));
  const path = join(folder, 'app.pem');
  writeFileSync(path, `\uFEFF${pkcs1}`);
  const environment = readEnvironment({ ...app, PRIVATE_KEY_PATH: path });
  rmSync(folder, { recursive: true });
  expect(environment.app).toMatchObject({ privateKey: pkcs8, privateKeyPath: path });
});

test.each([
  ['WEBHOOK_SECRET must be set', { APP_ID: '7', PRIVATE_KEY: pkcs1 }],
  ['APP_ID and PRIVATE_KEY (or PRIVATE_KEY_PATH) must be set', { WEBHOOK_SECRET: 'hush' }],
  ['APP_ID must be a whole number', { ...app, APP_ID: 'Iv1.hush' }],
  ['PRIVATE_KEY does not hold', { ...app, PRIVATE_KEY: pkcs1.slice(0, 500) }],
  ['PRIVATE_KEY_PATH names no file', { ...app, PRIVATE_KEY_PATH: 'hush.pem' }],
  ['PORT must be a whole number from 0 to 65535', { PORT: '70000' }],
  ['GHE_HOST must be a host name', { GHE_HOST: 'https://git.example.com' }],
  ['DATABASE_URL must be', { DATABASE_URL: 'hush.sqlite' }],
  ['AGENT_SANDBOX must be one of auto, bubblewrap, container, none', { AGENT_SANDBOX: 'docker' }],
  ['AGENT_CONCURRENCY must be', { AGENT_CONCURRENCY: '0' }],
  ['AGENT_MAX_USD must be', { AGENT_MAX_USD: '1,5' }],
  ['AGENT_ALLOWED_OWNERS must be', { AGENT_ALLOWED_OWNERS: ',' }],
  ['AGENT_EGRESS_ALLOW must be', { AGENT_EGRESS_ALLOW: 'https://example.com/' }],
  ['WEBHOOK_PROXY_URL must be', { WEBHOOK_PROXY_URL: 'localhost:3000' }],
  ['AGENT_IMAGES must be a list', { AGENT_IMAGES: 'node:24,a/../b' }],
  ['AGENT_PUBLIC_URL must be an address with no path', { AGENT_PUBLIC_URL: 'https://example.com/hush' }],
  ['SONAR_TOKEN is not set', { SONAR_HOST_URL: 'https://sonar.example.com' }],
])('one line, with no secret in it, says that %s', (words, env) => {
  const read = () => readEnvironment(env);
  expect(read).toThrow(UsageError);
  expect(read).toThrow(words);
  expect(read).not.toThrow(/\n|hush|BEGIN/);
});

test('.env.example has every variable, and the values that it shows are the defaults', () => {
  const text = readFileSync('.env.example', 'utf8').replace(/^# (?=[A-Z_]+=\S+$)/gm, '');
  const variables = parseEnvText(text, '.env.example').flatMap(({ variable }) => variable ?? []);
  const example = Object.fromEntries(variables.map(({ name, value }) => [name, value]));
  expect(Object.keys(example)).toEqual(expect.arrayContaining(VARIABLE_NAMES));
  expect(readEnvironment(example)).toEqual(readEnvironment({}));
});

const read = (AGENT_CODER, more = {}) => readEnvironment({ AGENT_CODER, ...more }).coder;

test('a preset is chosen by its name, or by the path of its program', () => {
  expect(read(' ')).toBeNull();
  expect(read(' Codex ')).toMatchObject({ name: 'codex', minutes: 20, probe: ['--version'] });
  expect(read('Codex').argv.slice(0, 2)).toEqual(['codex', 'exec']);
  expect(read('/opt/bin/codex').argv.slice(0, 2)).toEqual(['/opt/bin/codex', 'exec']);
});

test('anything else is a command line, with quotes and no shell', () => {
  expect(read(`"/opt/my agent" --say='a "b"' $HOME ''`, { AGENT_CODER_PATHS: '/a b, /c,' })).toMatchObject({
    name: 'my agent',
    argv: ['/opt/my agent', '--say=a "b"', '$HOME', ''],
    paths: ['/a b', '/c'],
  });
  expect(read('codex exec -').argv).toEqual(['codex', 'exec', '-']);
  expect(read('claude --print').argv).toEqual(['claude', '--print']);
});

test.each([
  ['Claude', {}, 'no longer has a preset for claude. Set it to a whole command line, such as "claude --print'],
  ['/opt/bin/aider', {}, 'no longer has a preset for aider'],
  ['./agent', {}, 'absolute path'],
  ['agent "open', {}, 'not closed'],
  ['agent', { AGENT_CODER_PATHS: 'lib' }, 'AGENT_CODER_PATHS'],
  ['agent', { AGENT_CODER_MINUTES: '0' }, 'AGENT_CODER_MINUTES'],
])('%s with %j is refused', (line, more, cause) => {
  expect(() => read(line, more)).toThrow(cause);
});
