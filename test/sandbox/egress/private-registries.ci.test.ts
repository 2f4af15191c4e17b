import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import https from 'node:https';
import type { AddressInfo } from 'node:net';
import { homedir } from 'node:os';
import path from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { trustStoreFrom } from '../../../src/languages/java/host.ts';
import { createAuthority } from '../../../src/sandbox/egress/authority.ts';
import { basicAuthorization } from '../../../src/sandbox/egress/registry-settings.ts';
import { startCompanyProxy } from '../../support/company-proxy.ts';
import { listen } from '../../support/http.ts';
import { neverAborted, sh, useSandbox } from '../../support/sandbox.ts';
import { useFolders } from '../fixtures.ts';

const network = 'registries';
/** What each top folder of the registry wants. `open` shares its host with the others and wants nothing. */
const WANTED: Record<string, string> = {
  maven: basicAuthorization('me', 'canary<&'),
  mirror: 'canary-mirror',
  team: 'Bearer canary-team',
};
/** A token in the path of every registry but Maven's private one and Cargo's mirror. */
const TOKEN = 'Q7canaryX2mV9RtZ';
/** Prints wherever a secret is, plain or in a Basic header's encoding. */
const SEARCH = `grep -rlE 'canar[y]|bWU6Y2FuYXJ[5]' . ~ /tmp /run/redgreen /proc/[0-9]*/environ --exclude-dir=bin; true`;

const HOME = useFolders()();
const authority = await createAuthority();
const pages = new Map<string, string | Buffer>();
const registry = https.createServer(await authority.issue('localhost'), ({ url = '', headers }, response) => {
  if (headers.authorization !== WANTED[url.split('/')[1] ?? '']) response.writeHead(401).end();
  else response.writeHead(pages.has(url) ? 200 : 404, { 'content-type': 'text/html' }).end(pages.get(url));
});
let origin: string;

async function write(file: string, content: string | Buffer) {
  await mkdir(path.dirname(path.join(HOME, file)), { recursive: true });
  await writeFile(path.join(HOME, file), content);
}

const coordinates = (name: string) => `<groupId>g</groupId><artifactId>${name}</artifactId><version>1</version>`;
const pom = (name: string, parent?: string) =>
  `<project><modelVersion>4.0.0</modelVersion>${parent ? `<parent>${coordinates(parent)}</parent>` : ''}
   ${coordinates(name)}<packaging>pom</packaging></project>`;

const zip = (files: Record<string, string>) =>
  Buffer.from(zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)]))));

async function publishCrate(folder: string, name: string, at = origin) {
  await write(`${name}-1.0.0/Cargo.toml`, `[package]\nname="${name}"\nversion="1.0.0"`);
  await write(`${name}-1.0.0/src/lib.rs`, '');
  const crate = execFileSync('tar', ['-czC', HOME, `${name}-1.0.0`]);
  const entry = {
    name,
    vers: '1.0.0',
    deps: [],
    features: {},
    cksum: createHash('sha256').update(crate).digest('hex'),
  };
  pages.set(
    `/${folder}/index/config.json`,
    JSON.stringify({ dl: `${at}/${folder}/dl`, 'auth-required': at === origin }),
  );
  pages.set(`/${folder}/index/3/${name[0]}/${name}`, JSON.stringify(entry));
  pages.set(`/${folder}/dl/${name}/1.0.0/download`, crate);
}

beforeAll(async () => {
  await once(registry.listen(0, '127.0.0.1'), 'listening');
  origin = `https://localhost:${(registry.address() as AddressInfo).port}`;
  pages.set('/maven/g/private/1/private-1.pom', pom('private', 'public'));
  pages.set(`/open/${TOKEN}/g/public/1/public-1.pom`, pom('public'));
  await Promise.all([publishCrate('mirror', 'one'), publishCrate(`team/${TOKEN}`, 'two')]);

  const wheel = `/open/${TOKEN}/files/one-1-py3-none-any.whl`;
  pages.set(`/open/${TOKEN}/simple/one/`, `<a href="${origin}${wheel}">one</a>`);
  pages.set(
    wheel,
    zip({
      'one-1.dist-info/METADATA': 'Metadata-Version: 2.1\nName: one\nVersion: 1\n',
      'one-1.dist-info/WHEEL': 'Wheel-Version: 1.0\n',
      'one-1.dist-info/RECORD': '',
    }),
  );
  const module = `/open/${TOKEN}/go/one.test/one/@v/v1.0.0`;
  pages.set(`${module}.info`, '{"Version":"v1.0.0"}').set(`${module}.mod`, 'module one.test/one');
  pages.set(`${module}.zip`, zip({ 'one.test/one@v1.0.0/go.mod': 'module one.test/one' }));

  await write('ca.pem', authority.certificate);
  await write('trust.jks', trustStoreFrom([authority.certificate]));
  await write(
    '.m2/settings.xml',
    `<settings><servers><server><id>team</id><username>me</username><password>\${env.WORD}</password></server></servers>
     <mirrors><mirror><id>open</id><mirrorOf>central</mirrorOf><url>${origin}/open/${TOKEN}</url></mirror></mirrors>
     <profiles><profile><activation><activeByDefault>true</activeByDefault></activation><repositories>
       <repository><id>team</id><url>${origin}/maven</url></repository></repositories></profile></profiles></settings>`,
  );
  await write(
    '.cargo/config.toml',
    `source.crates-io.replace-with="mirror"\nregistries.mirror.index="sparse+${origin}/mirror/index/"`,
  );
  await write('.cargo/credentials.toml', `[registries.mirror]\ntoken="${WANTED.mirror}"`);
});
afterAll(() => registry.close().closeAllConnections());

const sandboxes = useSandbox(() => ({
  hostEnv: {
    PATH: process.env.PATH,
    HOME,
    RUSTUP_HOME: process.env.RUSTUP_HOME ?? path.join(homedir(), '.rustup'),
    npm_config_registry: 'http://127.0.0.1:9/',
    PIP_INDEX_URL: `${origin}/open/${TOKEN}/simple/`,
    PIP_CERT: `${HOME}/ca.pem`,
    GOPROXY: `${origin}/open/${TOKEN}/go`,
    GOSUMDB: 'off',
    MAVEN_OPTS: `-Djavax.net.ssl.trustStore=${HOME}/trust.jks`,
    WORD: 'canary<&',
    CARGO_REGISTRIES_OUR_TEAM_INDEX: `sparse+${origin}/team/${TOKEN}/index/`,
    CARGO_REGISTRIES_OUR_TEAM_TOKEN: WANTED.team,
  },
}));

async function expectInstall(script: string, stdin: string, provider = sandboxes) {
  const result = await sh(await provider.open(neverAborted), `(${script}) >&2 && echo installed; ${SEARCH}`, {
    network,
    stdin,
  });
  expect(result.stdout || result.stderr).toBe('installed\n');
  expect(result.refusedHosts).toEqual([]);
}

test('Maven reads a private repository, and an open one on the same host, and sees no password', () =>
  expectInstall('cat > pom.xml; mvn -B -q -s "$MAVEN_SETTINGS" validate', pom('app', 'private')));

test('Cargo reads a private mirror and a private registry, and sees no token', () =>
  expectInstall(
    'cat > Cargo.toml; mkdir src ~/.cargo; touch src/lib.rs; cp "$REDGREEN_CARGO_SOURCES" ~/.cargo/config.toml; cargo fetch',
    '[package]\nname="app"\n[dependencies]\none="1"\ntwo={version="1",registry="our-team"}',
  ));

test('pip and Go read registries with a token in their paths, and see no token', () =>
  expectInstall(
    `python3 -m venv v && v/bin/pip install --disable-pip-version-check --report report.json one &&
     rm -r v && go mod init app &&
     # Go uses no proxy for localhost in lower case.
     GOPROXY=$(echo "$GOPROXY" | sed s/localhost/LOCALHOST/) go mod download one.test/one@v1.0.0`,
    '',
  ));

describe("behind a company's proxy, whose authority only NODE_EXTRA_CA_CERTS names", () => {
  const company = 'https://packages.company.test';
  const resources = new AsyncDisposableStack();
  let hostEnv: NodeJS.ProcessEnv;
  beforeAll(async () => {
    const { port, close } = await listen(({ url = '' }, response) => {
      const page = pages.get(url.replace('/shared/', `/open/${TOKEN}/`));
      const body = typeof page === 'string' ? page.replace(`${origin}/open/${TOKEN}`, `${company}/shared`) : page;
      response.writeHead(body ? 200 : 404, { 'content-type': 'text/html' }).end(body);
    });
    resources.defer(close);
    const proxy = resources.use(await startCompanyProxy(HOME, { 'packages.company.test': port }));
    await publishCrate('crates', 'one', company);
    const mirror = `<mirror><id>all</id><mirrorOf>*</mirrorOf><url>${company}/shared</url></mirror>`;
    await write('company/.m2/settings.xml', `<settings><mirrors>${mirror}</mirrors></settings>`);
    await write(
      'company/.cargo/config.toml',
      `source.crates-io.replace-with="mirror"\nregistries.mirror.index="sparse+${company}/crates/index/"`,
    );
    hostEnv = {
      PATH: process.env.PATH,
      HOME: `${HOME}/company`,
      RUSTUP_HOME: process.env.RUSTUP_HOME ?? path.join(homedir(), '.rustup'),
      HTTPS_PROXY: proxy.url,
      NODE_EXTRA_CA_CERTS: proxy.caFile,
      npm_config_registry: 'http://127.0.0.1:9/',
      PIP_INDEX_URL: `${company}/shared/simple/`,
      GOPROXY: `${company}/shared/go`,
      GOSUMDB: 'off',
    };
  });
  afterAll(() => resources.disposeAsync());
  const behindProxy = useSandbox(() => ({ hostEnv }));

  test.each([
    ['Maven', 'cat > pom.xml; mvn -B -q -s "$MAVEN_SETTINGS" validate', pom('app', 'public')],
    [
      'Cargo',
      'cat > Cargo.toml; mkdir src ~/.cargo; touch src/lib.rs; cp "$REDGREEN_CARGO_SOURCES" ~/.cargo/config.toml; cargo fetch',
      '[package]\nname="app"\n[dependencies]\none="1"',
    ],
    ['pip', 'python3 -m pip install --disable-pip-version-check --target packages one', ''],
    ['Go', 'go mod init app && go mod download one.test/one@v1.0.0', ''],
  ])("%s installs, and never sees the proxy's password", (_, script, stdin) =>
    expectInstall(script, stdin, behindProxy),
  );
});
