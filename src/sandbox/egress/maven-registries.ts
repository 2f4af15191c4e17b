import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { inflateRawSync } from 'node:zlib';
import { XMLBuilder } from 'fast-xml-parser';
import { homeOf, trustStoreOf } from '../java-toolchain.ts';
import { TRUST_STORE } from './certificates.ts';
import { type MavenSettings, parseMavenSettings } from './maven-settings.ts';
import type { RegistrySettings } from './registry-settings.ts';

const SETTINGS_FILE = 'maven-settings.xml';
const SUPER_POM = 'org/apache/maven/model/pom-4.0.0.xml';
const PROFILE = 'operator';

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
    // The JVM parts its options at spaces, except in quotes.
    `"-Djavax.net.ssl.trustStore=${trustStore}"`,
  ].join(' ');
}

/** Read from the POM that all others inherit from, because asking Maven would start a JVM before every first install. */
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
