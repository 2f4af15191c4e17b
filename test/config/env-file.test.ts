import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { localEnvPath, localVariables, saveVariables, serverVariables } from '../../src/config/env-file.ts';
import { formatVariable, parseEnvText } from '../../src/config/env-syntax.ts';
import { MAX_TEXT_FILE_BYTES } from '../../src/config/text-file.ts';

let folder: string;
let file: string;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'redgreen-env-'));
  file = join(folder, '.env');
});
afterEach(() => rmSync(folder, { recursive: true }));

test('the server reads the environment, then .env', () => {
  writeFileSync(file, 'PORT=1\nHOST=a\nPRIVATE_KEY_PATH=app.pem\nAGENT_MODELS_FILE=~/models.yml\nAGENT_DATA_DIR=\n');
  expect(serverVariables({ PORT: '2', HOST: '', HOME: '/home/me' }, folder)).toEqual({
    PORT: '2',
    HOST: 'a',
    HOME: '/home/me',
    PRIVATE_KEY_PATH: join(folder, 'app.pem'),
    AGENT_MODELS_FILE: '/home/me/models.yml',
    AGENT_DATA_DIR: join(folder, 'data'),
  });
});

test.each(['utf8', 'utf16le'] as const)('.env may be saved on Windows, in %s', (encoding) => {
  writeFileSync(file, '\uFEFFPORT=1\r\nHOST=a\r\n', encoding);
  expect(serverVariables({}, folder)).toMatchObject({ PORT: '1', HOST: 'a' });
});

test('a folder named .env is skipped, and a huge file is refused', () => {
  mkdirSync(file);
  expect(serverVariables({}, folder)).toEqual({ AGENT_DATA_DIR: join(folder, 'data') });
  rmSync(file, { recursive: true });
  writeFileSync(file, '#'.repeat(MAX_TEXT_FILE_BYTES + 1));
  expect(() => serverVariables({}, folder)).toThrow('larger than 256 KB');
});

test("local commands read the user's file, and nothing that is meant for a server", async () => {
  const env = { HOME: folder, DATABASE_URL: 'mysql://theirs', PRIVATE_KEY: '0xtheirs', PORT: 'http' };
  await saveVariables(localEnvPath(env), { AGENT_MODEL: 'mine', DATABASE_URL: 'postgres://server' });
  expect(localEnvPath(env)).toBe(join(folder, '.config/redgreen/env'));
  expect(localVariables(env)).toEqual({
    HOME: folder,
    AGENT_MODEL: 'mine',
    AGENT_DATA_DIR: join(folder, '.local/share/redgreen'),
  });
});

test("local commands follow XDG, and keep out of a server's data", () => {
  const env = { XDG_CONFIG_HOME: folder, XDG_DATA_HOME: '/share' };
  expect(localEnvPath(env)).toBe(join(folder, 'redgreen/env'));
  expect(localVariables(env).AGENT_DATA_DIR).toBe('/share/redgreen');
  expect(localVariables({ ...env, AGENT_DATA_DIR: '/srv/data' }).AGENT_DATA_DIR).toBe('/srv/data/local');
});

test('saving sets variables in place, keeps other lines and makes the file private', async () => {
  writeFileSync(file, '# mine\nexport PORT=1 # too\nPRIVATE_KEY="a\nb"\n\nNOTE="x\nAPP_ID=0"', { mode: 0o644 });
  await saveVariables(file, { PRIVATE_KEY: 'c', APP_ID: '7\nAGENT_SANDBOX=none' });
  expect(readFileSync(file, 'utf8')).toBe(
    '# mine\nexport PORT=1 # too\nPRIVATE_KEY=c\n\nNOTE="x\nAPP_ID=0"\nAPP_ID="7\\nAGENT_SANDBOX=none"\n',
  );
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(readdirSync(folder)).toEqual(['.env']);
});

test('saving follows a link', async () => {
  writeFileSync(join(folder, 'kept'), '');
  symlinkSync('kept', file);
  await saveVariables(file, { PORT: '1' });
  expect(readFileSync(join(folder, 'kept'), 'utf8')).toBe('PORT=1\n');
});

test('a save that fails names the file and leaves no copy of the secrets', async () => {
  mkdirSync(file);
  await expect(saveVariables(file, { PORT: '1' })).rejects.toThrow(`${file} cannot be written`);
  expect(readdirSync(folder)).toEqual(['.env']);
});

const [A, B] = ['http://127.0.0.1:1/v1', 'http://127.0.0.1:2/v1'];
const SET_UP = `OPENAI_BASE_URL=${A}\nAGENT_MODEL=typed\n`;

test.each([
  [`${SET_UP}OPENAI_API_KEY=typed`, { OPENAI_API_KEY: 'shell' }, [A, 'typed']],
  [`${SET_UP}OPENAI_API_KEY=typed`, { OPENAI_BASE_URL: B, OPENAI_API_KEY: 'shell' }, [A, 'typed']],
  [`${SET_UP}OPENAI_API_KEY=typed`, { OPENAI_BASE_URL: A, OPENAI_API_KEY: 'shell' }, [A, 'typed']],
  [SET_UP, { OPENAI_API_KEY: 'shell' }, [A, undefined]],
  [SET_UP, { OPENAI_BASE_URL: `${A}/`, OPENAI_API_KEY: 'shell' }, [A, 'shell']],
  [`${SET_UP}OPENAI_API_KEY=typed`, { OPENAI_BASE_URL: B, AGENT_MODEL: 'other' }, [B, undefined]],
  ['OPENAI_API_KEY=file', { OPENAI_BASE_URL: B }, [B, undefined]],
  ['OPENAI_API_KEY=file', { OPENAI_API_KEY: 'shell' }, [undefined, 'shell']],
  ['OPENAI_BASE_URL=https://api.openai.com/v1', { OPENAI_API_KEY: 'shell' }, ['https://api.openai.com/v1', 'shell']],
])('a key goes only to the endpoint that it was given for: %j with %j', (text, shell, expected) => {
  writeFileSync(file, text);
  const { OPENAI_BASE_URL: url, OPENAI_API_KEY: key } = serverVariables(shell, folder);
  expect([url, key]).toEqual(expected);
});

const SAVED_CLIENT = 'APP_ID=7\nGITHUB_CLIENT_ID=saved\nGITHUB_CLIENT_SECRET=saved';
const shellClient = { GITHUB_CLIENT_ID: 'shell', GITHUB_CLIENT_SECRET: 'shell' };

test.each([
  [SAVED_CLIENT, shellClient, ['saved', 'saved']],
  [SAVED_CLIENT, { ...shellClient, APP_ID: '8' }, ['shell', 'shell']],
  [SAVED_CLIENT, { GITHUB_CLIENT_SECRET: 'rotated' }, ['saved', 'rotated']],
  ['APP_ID=7', shellClient, ['shell', 'shell']],
])("the OAuth client that set-up saved wins over another program's: %j with %j", (text, shell, expected) => {
  writeFileSync(file, text);
  const { GITHUB_CLIENT_ID: id, GITHUB_CLIENT_SECRET: secret } = serverVariables(shell, folder);
  expect([id, secret]).toEqual(expected);
});

test("local commands and SonarQube's token also send a key only to its own URL", async () => {
  const shell = { HOME: folder, OPENAI_BASE_URL: B, SONAR_TOKEN: 'shell' };
  await saveVariables(localEnvPath(shell), {
    OPENAI_BASE_URL: A,
    OPENAI_API_KEY: 'file',
    AGENT_MODEL: 'm',
    SONAR_HOST_URL: A,
  });
  const { OPENAI_BASE_URL: url, OPENAI_API_KEY: key, SONAR_TOKEN: token } = localVariables(shell);
  expect([url, key, token]).toEqual([B, undefined, undefined]);
});

test.each([
  ['AGENT_DATA_DIR=$HOME/data', {}, 'AGENT_DATA_DIR contains a variable'],
  ['AGENT_DATA_DIR=~ann/data', {}, "AGENT_DATA_DIR starts with another user's"],
  ['AGENT_CONTAINER_SOCKET=/run/user/$UID/podman.sock', {}, 'AGENT_CONTAINER_SOCKET contains a variable'],
  ['AGENT_ADMIN_TOKEN=$(openssl rand -hex 24)', {}, 'AGENT_ADMIN_TOKEN contains a variable or a command'],
  ['AGENT_ADMIN_TOKEN=`openssl rand -hex 24`', {}, 'AGENT_ADMIN_TOKEN contains a variable or a command'],
  ['OPENAI_API_KEY=$MY_KEY', {}, 'OPENAI_API_KEY contains a variable'],
  ['', { AGENT_MODEL: '“gpt-4o”' }, 'AGENT_MODEL is in curly quotes'],
  ['AGENT_DAILY_UDS=5', {}, 'AGENT_DAILY_USD'],
  [Buffer.from('AGENT_DATA_DIR=café', 'latin1'), {}, 'Save it as UTF-8'],
])('%s with %j is refused', (text, shell, words) => {
  writeFileSync(file, text);
  expect(() => serverVariables(shell, folder)).toThrow(words);
});

test("a lone ~ is the home folder, and a secret or another program's variable may hold a $", () => {
  writeFileSync(file, 'AGENT_DATA_DIR=~\nWEBHOOK_SECRET=a$B1c\nOTHER=$HOME\nAGENT_LAB_KEY=k');
  expect(serverVariables({ HOME: '/home/me' }, folder)).toMatchObject({
    AGENT_DATA_DIR: '/home/me',
    WEBHOOK_SECRET: 'a$B1c',
  });
});

const variablesOf = (text: string) => parseEnvText(text, '.env').flatMap(({ variable }) => variable ?? []);

test.each([
  ['A=b c', 'b c'],
  ['  export a = b  ', 'b'],
  ['A=b#c # note', 'b#c'],
  ['A= # note', ''],
  ['A="b # c" # note', 'b # c'],
  ['A="b\\nc\\"d\\e"', 'b\nc"d\\e'],
  ["A='b\\n$c'", 'b\\n$c'],
  ['# note\r\n\r\nA="b\r\nC=d"\r\n', 'b\nC=d'],
])('%j sets A to %j', (text, value) => {
  expect(variablesOf(text)).toEqual([{ name: 'A', value }]);
});

test.each([
  ['A="1\n2"\nhush', '.env, line 3: expected NAME=value'],
  ['A=1\nB="hush\nC=3', '.env, line 2: the value of B'],
  ['A="hush\nB="2"', '.env, line 1: the value of A'],
  ['A=“hush”', '.env, line 1: A is in curly quotes'],
])('%j is refused by its line, which is not shown', (text, words) => {
  expect(() => variablesOf(text)).toThrow(words);
  expect(() => variablesOf(text)).not.toThrow('hush');
});

test('any value is written on one line and read back the same', () => {
  const unit = fc.constantFrom(...'an=#$`\'"\\ \t\n\r\u2028“é', '\nB=1');
  fc.assert(
    fc.property(fc.string({ unit }), (value) => {
      const line = formatVariable('A', value);
      expect(line).not.toMatch(/[\r\n]/);
      expect(variablesOf(line)).toEqual([{ name: 'A', value }]);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a name cannot add a line either', () => {
  expect(() => formatVariable('A=1\nB', '2')).toThrow("not a variable's name");
});
