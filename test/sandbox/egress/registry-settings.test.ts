import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import fc from 'fast-check';
import { certificatesInStore, trustStoreFrom } from '../../../src/languages/java/host.ts';
import { findGradleRegistries, parseMavenSettings, parseProperties } from '../../../src/languages/java/registries.ts';
import { readCargoSettings } from '../../../src/languages/rust/host.ts';
import { createAuthority } from '../../../src/sandbox/egress/authority.ts';
import { basicAuthorization, type Credential } from '../../../src/sandbox/egress/registry-settings.ts';
import { useFolders } from '../fixtures.ts';

const newFolder = useFolders();
const listed = (credentials: readonly Credential[] = []) => credentials.map((it) => [it.scope.href, it.authorization]);

test("Maven's servers go only to the addresses of mirrors and active profiles", () => {
  const repository = (id: string) => `<repository><id>${id}</id><url>https://r.test/${id}</url></repository>`;
  const header =
    '<httpHeaders><property><name>authorization</name><value>Bearer canary</value></property></httpHeaders>';
  const user = `\uFEFF<settings><servers>\r
    <server><id>team</id><configuration>${header}</configuration></server>
    <server><id>locked</id><username>me</username><password>{canary=}</password></server>
    <server><id>idle</id><username>me</username><password>canary</password></server></servers>
    <profiles><profile><id>on</id><repositories>${repository('team')}${repository('locked')}</repositories></profile>
    <profile><id>off</id><repositories>${repository('idle')}</repositories></profile></profiles>
    <activeProfiles><activeProfile>on</activeProfile></activeProfiles></settings>`;
  const mirror = '<mirror><id>m</id><mirrorOf>*</mirrorOf><url>https://me:canary@r.test/m2</url></mirror>';
  const { credentials, ...open } = parseMavenSettings([user, `<settings><mirrors>${mirror}</mirrors></settings>`], {});
  expect(listed(credentials)).toEqual([
    ['https://r.test/m2', basicAuthorization('me', 'canary')],
    ['https://r.test/team', 'Bearer canary'],
  ]);
  expect(open).toMatchObject({
    repositories: [{ id: 'team' }, { id: 'locked' }],
    warnings: [/"locked"/].map(expect.stringMatching),
  });
  expect(JSON.stringify(open)).not.toContain('canary');
});

test("Gradle's passwords need an address from the operator", async () => {
  const GRADLE_USER_HOME = newFolder();
  const lines = [
    '\uFEFFteamUrl = https\\://r.test/\\',
    '  team',
    'teamUsername: me',
    'lostUsername=me',
    'lostPassword=x',
  ];
  await writeFile(path.join(GRADLE_USER_HOME, 'gradle.properties'), lines.join('\r\n'));
  const found = await findGradleRegistries({ GRADLE_USER_HOME, ORG_GRADLE_PROJECT_teamPassword: 'canary' });
  expect(listed(found?.credentials)).toEqual([['https://r.test/team', basicAuthorization('me', 'canary')]]);
  expect(JSON.stringify(found?.files)).not.toMatch(/canary|lost/);
});

test('any escaped property is read back whole', () => {
  const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const property = fc.property(fc.string({ unit: 'binary' }), (value) => {
    expect(parseProperties(`# a=b\nkey=${value.replaceAll(/\W/g, escaped)}\\\\\n`)).toEqual([['key', `${value}\\`]]);
  });
  fc.assert(property, { seed: 5 });
});

test("Cargo's variables outrank its files, and a git index is left out", async () => {
  const CARGO_HOME = newFolder();
  const config = '[registries]\nour-own.index="sparse+https://r.test/own/index/"\ngit.index="https://r.test/git"';
  await writeFile(path.join(CARGO_HOME, 'config.toml'), config);
  await writeFile(path.join(CARGO_HOME, 'credentials.toml'), '[registries]\nour-own.token="old"\ngit.token="x"');
  const { registries } = await readCargoSettings({ CARGO_HOME, CARGO_REGISTRIES_OUR_OWN_TOKEN: 'new' });
  expect([...registries].map(([name, index]) => [name, listed(index.credentials)])).toEqual([
    ['our-own', [['https://r.test/own/', 'new']]],
  ]);
});

test('a trust store returns its certificates, and takes no broken one', async () => {
  const certificates = [await createAuthority(), await createAuthority()].map(({ certificate }) => certificate.trim());
  const store = trustStoreFrom([...certificates, 'broken']);
  expect(certificatesInStore(store)).toEqual(certificates);
  const property = fc.property(fc.nat(store.length), (length) => {
    expect(certificates).toEqual(expect.arrayContaining(certificatesInStore(store.subarray(0, length))));
  });
  fc.assert(property, { seed: 5 });
});
