import { existsSync, writeFileSync } from 'node:fs';
import { rootCertificates } from 'node:tls';
import { execa } from 'execa';
import { sonarOpinion } from '../../../src/features/sonar/feature.ts';
import { isExported, scan } from '../../../src/features/sonar/scanner.ts';
import { networkVariables } from '../../../src/features/sonar/scanner-network.ts';
import { sonarQube } from '../../../src/features/sonar/sonar.ts';
import { treeOf } from '../../languages/repository.ts';
import { neverAborted } from '../../support/sandbox.ts';
import { SonarServer, VAR_MESSAGE, VAR_RULE } from '../../support/sonar.ts';

let server: SonarServer;
beforeEach(async () => {
  server = await SonarServer.start();
});
afterEach(() => server.close());

const BASE = { 'src/a.js': 'var old;\n' };
const CHANGE = { 'src/a.js': '\nvar old;\nvar fresh;\n' };

function judge(change = CHANGE, { waitMs = 60_000, signal = neverAborted, ...options } = {}) {
  const hostEnv = { PATH: server.bin, OPENAI_API_KEY: 'canary' };
  const sonar = sonarQube({ url: server.url, token: server.token, hostEnv, ...options }, { pollMs: 1, waitMs });
  return sonar(treeOf(BASE), treeOf(change), signal);
}

test('only what the change introduced is reported, and nothing is left behind', async () => {
  expect(await judge()).toEqual({
    gate: { status: 'ERROR', failedConditions: ['new_violations is 1, and the limit is 0'] },
    issues: [{ path: 'src/a.js', line: 3, rule: VAR_RULE, message: VAR_MESSAGE }],
    leftOver: null,
  });
  expect(server.projects.size).toBe(0);
  expect(server.scans.map(({ properties }) => existsSync(properties['sonar.projectBaseDir']))).toEqual([false, false]);
});

test('code is uploaded to a private project, or not at all', async () => {
  server.forcedVisibility = 'public';
  await expect(judge()).rejects.toThrow('did not make the scratch project private');
  Object.assign(server, { forcedVisibility: undefined, mayCreate: false });
  await expect(judge()).rejects.toThrow('HTTP 403. SONAR_TOKEN must be');
  expect([server.scans, server.projects.size]).toEqual([[], 0]);

  server.mayCreate = true;
  await judge();
  expect(server.scans.map(({ visibility }) => visibility)).toEqual(['private', 'private']);
});

test('a public scratch project that was left behind is made private first, and no other project is touched', async () => {
  const [leftover, other] = [{ visibility: 'public' }, { visibility: 'public' }];
  server.projects.set(`redgreen-${crypto.randomUUID()}`, leftover).set('redgreen-website', other);
  server.mayAdminister = false;
  await expect(judge()).rejects.toThrow("refused to make 1 of Redgreen's earlier scratch projects private");
  expect(server.scans).toEqual([]);

  server.mayAdminister = true;
  await judge();
  expect([leftover, other]).toEqual([{ visibility: 'private' }, { visibility: 'public' }]);
});

test("the scanner's errors do not quote the token", async () => {
  const options = { url: server.url, token: 'wrong-token', hostEnv: { PATH: server.bin } };
  const job = { project: 'p', version: 'base', files: treeOf(BASE), signal: neverAborted };
  await expect(scan(options, job)).rejects.toThrow('ERROR Not authorized with [redacted]');
});

test('a gate that fails on hotspots says where they are, and a restart of the server is waited for', async () => {
  const place = { path: 'src/a.js', line: 2, message: 'Make sure that this is safe.' };
  const condition = { status: 'ERROR', metricKey: 'new_security_hotspots_reviewed' };
  server.gate = { status: 'ERROR', conditions: [condition] };
  server.hotspots = [{ ...place, ruleKey: 'javascript:S2245' }];
  server.failures = [502, 504];
  expect((await judge()).issues).toContainEqual({ ...place, rule: 'javascript:S2245' });
});

test("the scanner is given the operator's proxy and authorities in its own terms", async () => {
  const [url, pem] = ['https://sonar.example', `${server.bin}/ca.pem`];
  writeFileSync(pem, rootCertificates.slice(0, 2).join('\n'));
  const proxy = { HTTPS_PROXY: 'http://me:p%40ss@proxy.example:3128', SONAR_SCANNER_OPTS: '-Xmx1g' };

  const variables = await networkVariables(url, { ...proxy, NODE_EXTRA_CA_CERTS: pem }, server.bin);

  expect(variables).toMatchObject({
    SONAR_SCANNER_PROXY_HOST: 'proxy.example',
    SONAR_SCANNER_PROXY_PORT: '3128',
    SONAR_SCANNER_PROXY_USER: 'me',
    SONAR_SCANNER_PROXY_PASSWORD: 'p@ss',
    SONAR_SCANNER_OPTS: '-Djdk.http.auth.tunneling.disabledSchemes= -Xmx1g',
  });
  const { SONAR_SCANNER_TRUSTSTORE_PATH: store, SONAR_SCANNER_TRUSTSTORE_PASSWORD: password } = variables;
  const { stdout } = await execa('openssl', ['pkcs12', '-in', store, '-passin', `pass:${password}`]);
  expect(stdout.match(/friendlyName/g)).toHaveLength(2);
  expect(await networkVariables(url, { ...proxy, NO_PROXY: 'sonar.example' }, server.bin)).toEqual({});
  await expect(networkVariables(url, { HTTPS_PROXY: 'https://proxy.example' }, server.bin)).rejects.toThrow('NO_PROXY');
});

test('every page of issues is read', async () => {
  const report = await judge({ 'b.js': 'var x;\n'.repeat(1100) });
  expect(new Set(report.issues.map(({ line }) => line)).size).toBe(1100);
});

test("the scanner sees source text, and neither the repository's settings nor other secrets", async () => {
  const settings = ['sonar-project.properties', 'tsconfig.json', 'package.json', 'gradlew', '.eslintrc.js'];
  await judge({ ...CHANGE, ...Object.fromEntries([...settings, 'node_modules/x/i.js'].map((name) => [name, 'x'])) });
  const [, { files, env, properties }] = server.scans;
  expect(files).toEqual(CHANGE);
  expect(Object.values(env)).not.toContain('canary');
  expect(Object.values(properties).join()).not.toContain(server.token);
});

test.each(['../a.js', 'a/../../b.js', '/a.js', '.git/a.js', 'a\\b.js'])('%s is not exported', (path) => {
  expect(isExported({ path, blob: '', size: 1 })).toBe(false);
});

test('a change to no source file is not scanned', async () => {
  expect(await judge({ ...BASE, 'README.md': 'Hello' })).toBeNull();
  expect(server.scans).toEqual([]);
});

test('a project that cannot be deleted is named', async () => {
  server.mayAdminister = false;
  expect((await judge()).leftOver).toBe([...server.projects.keys()][0]);
});

test('any failure of the server is an error that names the cause', async () => {
  await expect(judge(CHANGE, { hostEnv: { PATH: `${server.bin}/none` } })).rejects.toThrow("is not on Redgreen's PATH");
  await expect(judge(CHANGE, { token: 'wrong-token' })).rejects.toThrow('HTTP 401. SONAR_TOKEN must be');
  server.failures = [400];
  await expect(judge()).rejects.toThrow('SonarQube Cloud is not supported');
  server.ending = 'FAILED';
  await expect(judge()).rejects.toThrow('ended as FAILED');
  server.ending = 'PENDING';
  await expect(judge(CHANGE, { waitMs: 20 })).rejects.toThrow('had no result');
});

test('a cancelled task starts no scan', async () => {
  await expect(judge(CHANGE, { signal: AbortSignal.abort(new Error('Stopped')) })).rejects.toThrow('Stopped');
  expect(server.scans).toEqual([]);
});

const issue = { path: 'a.js', line: 2, rule: 'javascript:S1', message: 'Mend it.' };
const report = (status, issues, failedConditions = []) => ({
  gate: { status, failedConditions },
  issues,
  leftOver: null,
});

test.each([
  ['ERROR', 1],
  ['NONE', 1],
  ['WARN', 0],
  ['OK', 0],
])('under a gate that says %s, a new issue makes %i blocking findings', (status, length) => {
  expect(sonarOpinion(report(status, [issue]), []).findings).toHaveLength(length);
});

test('a gate that fails with no issue blocks all the same', () => {
  expect(sonarOpinion(report('ERROR', [], ['duplication is 9']), []).findings).toMatchObject([
    { path: null, detail: 'duplication is 9' },
  ]);
});

test('an issue that several attempts had is found once', () => {
  const blocking = sonarOpinion(report('ERROR', [issue, { ...issue, line: 5 }]), []).findings;
  const attempt = { candidate: { verdicts: { quality: { blocking } } } };
  const { summary } = sonarOpinion(report('ERROR', [{ ...issue, line: 9 }]), [attempt, attempt]);
  expect(summary).toContain('2 new issues found, 1 resolved.');
});
