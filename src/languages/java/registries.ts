import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { inflateRawSync } from 'node:zlib';
import { XMLBuilder, XMLParser } from 'fast-xml-parser';
import { z } from 'zod';
import {
  basicAuthorization,
  type Credential,
  PLACEHOLDER,
  type RegistrySettings,
  splitCredential,
} from '../../sandbox/egress/registry-settings.ts';
import { certificatesInStore, homeOf, trustStoreFrom, trustStoreOf } from './host.ts';

const SETTINGS_FILE = 'maven-settings.xml';
const SUPER_POM = 'org/apache/maven/model/pom-4.0.0.xml';
const TRUST_STORE = 'certificates.jks';
const PROFILE = 'operator';

const LIST_TAGS = ['mirror', 'server', 'profile', 'activeProfile', 'repository', 'pluginRepository', 'property'];
const ENCRYPTED = /(?<!\\)\{[^{}]+\}/;

const optionalText = z.string().optional();
const policySchema = z.object({ enabled: z.string() }).optional().catch(undefined);
const repositorySchema = z.object({ id: z.string(), url: z.string(), releases: policySchema, snapshots: policySchema });
const mirrorSchema = z.object({ id: z.string(), url: z.string(), mirrorOf: z.string(), blocked: optionalText });
const serverSchema = z.object({
  id: z.string(),
  username: optionalText,
  password: optionalText,
  configuration: z
    .object({ httpHeaders: listOf('property', z.object({ name: z.string(), value: z.string() })) })
    .optional()
    .catch(undefined),
});
const profileSchema = z.object({
  id: z.string().default('default'),
  activation: z.object({ activeByDefault: z.string() }).optional().catch(undefined),
  repositories: listOf('repository', repositorySchema),
  pluginRepositories: listOf('pluginRepository', repositorySchema),
});
const settingsSchema = z.object({
  settings: z.object({
    mirrors: listOf('mirror', mirrorSchema),
    servers: listOf('server', serverSchema),
    profiles: listOf('profile', profileSchema),
    activeProfiles: listOf('activeProfile', z.string()),
  }),
});

type Repository = z.infer<typeof repositorySchema>;

/** Only `credentials` holds secrets. */
export interface MavenSettings {
  /** Without the pseudo mirrors that block repositories. */
  readonly mirrors: readonly z.infer<typeof mirrorSchema>[];
  /** The repositories of the active profiles. */
  readonly repositories: readonly Repository[];
  readonly pluginRepositories: readonly Repository[];
  readonly credentials: readonly Credential[];
  readonly warnings: readonly string[];
}

const PROPERTIES_FILE = 'gradle.properties';
const PROPERTY_VARIABLE = /^ORG_GRADLE_PROJECT_(.+)$/;
const PROPERTY_LINE = /^([\w.-]+)[ \t]*[=: \t](.*)$/;
const PASSWORD_KEY = /^([\w.-]+)Password$/;
const ESCAPES: Readonly<Record<string, string>> = { t: '\t', n: '\n', r: '\r', f: '\f' };

/** Maven's mirrors, repositories and central repository, and the proxy for any JVM, since none reads `HTTPS_PROXY`. */
export async function findMavenRegistries(hostEnv: NodeJS.ProcessEnv): Promise<RegistrySettings | null> {
  const maven = await homeOf('mvn', hostEnv);
  if (!maven && !(await homeOf('gradle', hostEnv))) return null;
  const folders = [hostEnv.HOME && path.join(hostEnv.HOME, '.m2'), maven && path.join(maven, 'conf')];
  const texts = await Promise.all(
    folders.map((folder) => (folder ? readFile(path.join(folder, 'settings.xml'), 'utf8').catch(() => '') : '')),
  );
  const settings = parseMavenSettings(texts, hostEnv);
  const { mirrors, repositories, pluginRepositories } = settings;
  const hasCentral = mirrors.some(({ mirrorOf }) => /(?:^|,)\s*(?:central|\*|external:\*)\s*(?:,|$)/.test(mirrorOf));
  const central = maven && !hasCentral ? await centralOf(maven) : null;
  const named = [...mirrors, ...repositories, ...pluginRepositories].map(({ url }) => new URL(url));
  return {
    urls: [...named, ...(central ? [central] : [])],
    credentials: settings.credentials,
    warnings: settings.warnings,
    caFiles: [(await trustStoreOf(hostEnv)) ?? []].flat(),
    trustStore: { fileName: TRUST_STORE, read: certificatesInStore, write: trustStoreFrom },
    files: { [SETTINGS_FILE]: settingsXml(settings) },
    environment: (folder, proxy) => ({
      MAVEN_SETTINGS: path.join(folder, SETTINGS_FILE),
      JAVA_TOOL_OPTIONS: jvmOptions(new URL(proxy), path.join(folder, TRUST_STORE)),
    }),
  };
}

function settingsXml({ mirrors, repositories, pluginRepositories }: MavenSettings): string {
  const profile = {
    id: PROFILE,
    repositories: { repository: repositories },
    pluginRepositories: { pluginRepository: pluginRepositories },
  };
  const settings = { mirrors: { mirror: mirrors }, profiles: { profile }, activeProfiles: { activeProfile: PROFILE } };
  return new XMLBuilder().build({ settings });
}

function jvmOptions({ hostname, port }: URL, trustStore: string): string {
  return [
    ...['http', 'https'].flatMap((scheme) => [`-D${scheme}.proxyHost=${hostname}`, `-D${scheme}.proxyPort=${port}`]),
    // A mirror on the operator's loopback is reached through the proxy too.
    '-Dhttp.nonProxyHosts=',
    '-Daether.connector.http.useSystemProperties=true',
    // The JVM splits its options at spaces, except in quotes.
    `"-Djavax.net.ssl.trustStore=${trustStore}"`,
  ].join(' ');
}

/** Reads Maven Central's URL from the super POM, because asking Maven would start a JVM before every first install. */
async function centralOf(maven: string): Promise<URL | null> {
  try {
    const lib = path.join(maven, 'lib');
    const name = (await readdir(lib)).find((file) => file.startsWith('maven-model-builder')) ?? '';
    const jar = await readFile(path.join(lib, name));
    // In a zip, an entry's name is preceded by the length of its extra field, and followed by that field and its data.
    const at = jar.indexOf(SUPER_POM);
    const pom = inflateRawSync(jar.subarray(at + SUPER_POM.length + jar.readUInt16LE(at - 2))).toString();
    return URL.parse(/<url>([^<]+)<\/url>/.exec(pom)?.[1] ?? '');
  } catch {
    return null;
  }
}

/**
 * Merges `settings.xml` texts, highest precedence first. A server's credential goes only to the address that these
 * files give for its id, because a POM could give that id any address.
 */
export function parseMavenSettings(texts: readonly string[], hostEnv: NodeJS.ProcessEnv): MavenSettings {
  const files = texts.flatMap((xml) => settingsSchema.safeParse(parseXml(xml, hostEnv)).data?.settings ?? []);
  const servers = files.flatMap((file) => file.servers);
  const activeIds = files.flatMap((file) => file.activeProfiles);
  const profiles = files
    .flatMap((file) => file.profiles)
    .filter(({ id, activation }) => activeIds.includes(id) || activation?.activeByDefault === 'true');
  const credentials: Credential[] = [];
  const warnings = new Set<string>();

  function withoutCredential<Located extends { id: string; url: string }>(entry: Located): Located[] {
    const split = splitCredential(entry.url);
    if (!split) return [];
    const server = servers.find(({ id }) => id === entry.id);
    const authorization = server && authorizationOf(server);
    if (authorization) credentials.push({ scope: split.url, authorization });
    if (authorization === null) warnings.add(unusableServerWarning(entry.id));
    credentials.push(...split.credentials);
    return [{ ...entry, url: split.url.href }];
  }

  const mirrors = files.flatMap((file) => file.mirrors).filter(({ blocked }) => blocked !== 'true');
  return {
    mirrors: mirrors.flatMap(withoutCredential),
    repositories: profiles.flatMap((profile) => profile.repositories).flatMap(withoutCredential),
    pluginRepositories: profiles.flatMap((profile) => profile.pluginRepositories).flatMap(withoutCredential),
    credentials,
    warnings: [...warnings],
  };
}

function authorizationOf({ username, password, configuration }: z.infer<typeof serverSchema>): string | null {
  const header = configuration?.httpHeaders.find(({ name }) => name.toLowerCase() === 'authorization');
  if (header?.value) return header.value;
  return username && password && !ENCRYPTED.test(password) ? basicAuthorization(username, password) : null;
}

function unusableServerWarning(id: string): string {
  return `Installs get no credential for Maven's server ${JSON.stringify(id)}: give it a username and a password that is not encrypted, or an Authorization header.`;
}

/** Entries that do not fit are left out, and an empty or absent element is an empty list. */
function listOf<Item>(name: string, item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z
    .object({ [name]: z.array(z.unknown()) })
    .transform((parent) => (parent[name] ?? []).flatMap((entry) => item.safeParse(entry).data ?? []))
    .catch([]);
}

function parseXml(xml: string, hostEnv: NodeJS.ProcessEnv): unknown {
  const expand = (text: string): string =>
    text.replaceAll(/\$\{env\.(\w+)\}/g, (_, name: string) => hostEnv[name] ?? '');
  try {
    const tree = new XMLParser({ parseTagValue: false, isArray: (name) => LIST_TAGS.includes(name) }).parse(xml);
    // Variables are expanded after parsing, so that a variable's value is never read as markup.
    return JSON.parse(JSON.stringify(tree), (_key, value) => (typeof value === 'string' ? expand(value) : value));
  } catch {
    return null;
  }
}

/**
 * Gradle reads a repository's credential from the properties `NAMEUsername` and `NAMEPassword`. The operator must give
 * its address in `NAMEUrl`, because the address in a build file cannot be trusted.
 */
export async function findGradleRegistries(hostEnv: NodeJS.ProcessEnv): Promise<RegistrySettings | null> {
  const home = hostEnv.GRADLE_USER_HOME ?? path.join(hostEnv.HOME ?? '/', '.gradle');
  const text = await readFile(path.join(home, PROPERTIES_FILE), 'utf8').catch(() => '');
  const variables = Object.entries(hostEnv).flatMap(([name, value]): [string, string][] => {
    const key = PROPERTY_VARIABLE.exec(name)?.[1];
    return key && value ? [[key, value]] : [];
  });
  const properties = new Map([...parseProperties(text), ...variables]);
  const repositories = [...properties].flatMap(([key, password]) => {
    const name = PASSWORD_KEY.exec(key)?.[1];
    const user = name && properties.get(`${name}Username`);
    const scope = name && splitCredential(properties.get(`${name}Url`))?.url;
    return user && scope ? [{ name, scope, authorization: basicAuthorization(user, password) }] : [];
  });
  if (repositories.length === 0) return null;
  const lines = repositories.map(
    ({ name, scope }) => `${name}Url=${scope.href}\n${name}Username=${PLACEHOLDER}\n${name}Password=${PLACEHOLDER}\n`,
  );
  return {
    urls: repositories.map(({ scope }) => scope),
    credentials: repositories.map(({ scope, authorization }) => ({ scope, authorization })),
    caFiles: [],
    files: { [PROPERTIES_FILE]: lines.join('') },
    environment: (folder) => ({ REDGREEN_GRADLE_PROPERTIES: path.join(folder, PROPERTIES_FILE) }),
  };
}

export function parseProperties(text: string): [string, string][] {
  const joined = text.replaceAll(/\\(?:\\|\r?\n[ \t]*)/g, (found) => (found === '\\\\' ? found : ''));
  return joined.split(/[\r\n]/).flatMap((line): [string, string][] => {
    const [, key, value = ''] = PROPERTY_LINE.exec(line.trim()) ?? [];
    return key ? [[key, value.trim().replaceAll(/\\(u[\dA-Fa-f]{4}|.)/g, (_, code: string) => unescaped(code))]] : [];
  });
}

function unescaped(code: string): string {
  return code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code);
}
