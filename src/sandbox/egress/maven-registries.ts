import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { inflateRawSync } from 'node:zlib';
import { XMLBuilder, XMLParser } from 'fast-xml-parser';
import { z } from 'zod';
import { homeOf, trustStoreOf } from '../java-toolchain.ts';
import type { RegistrySettings } from './registry-settings.ts';

const SETTINGS_FILE = 'maven-settings.xml';
const SUPER_POM = 'org/apache/maven/model/pom-4.0.0.xml';

const mirrorSchema = z.object({
  id: z.string(),
  mirrorOf: z.string(),
  url: z.string(),
  blocked: z.string().optional(),
});
const settingsSchema = z.object({
  settings: z.object({ mirrors: z.object({ mirror: z.array(mirrorSchema.nullable().catch(null)) }) }),
});

interface Mirror {
  readonly id: string;
  readonly mirrorOf: string;
  readonly url: string;
}

/** Maven's mirrors and its central repository, and the proxy for any JVM, since none reads `HTTPS_PROXY`. */
export async function findMavenRegistries(hostEnv: NodeJS.ProcessEnv): Promise<RegistrySettings | null> {
  const maven = await homeOf('mvn', hostEnv);
  if (!maven && !(await homeOf('gradle', hostEnv))) return null;
  const folders = [hostEnv.HOME && path.join(hostEnv.HOME, '.m2'), maven && path.join(maven, 'conf')];
  const texts = await Promise.all(
    folders.map((folder) => (folder ? readFile(path.join(folder, 'settings.xml'), 'utf8').catch(() => '') : '')),
  );
  const mirror = texts.flatMap((text) => mirrorsIn(text, hostEnv));
  const hasCentral = mirror.some(({ mirrorOf }) => /(?:^|,)\s*(?:central|\*|external:\*)\s*(?:,|$)/.test(mirrorOf));
  const central = maven && !hasCentral ? await centralOf(maven) : null;
  const trustStore = trustStoreOf(hostEnv);
  return {
    urls: [...mirror.map(({ url }) => new URL(url)), ...(central ? [central] : [])],
    caFiles: [],
    files: { [SETTINGS_FILE]: new XMLBuilder().build({ settings: { mirrors: { mirror } } }) },
    environment: (folder, proxy) => ({
      MAVEN_SETTINGS: path.join(folder, SETTINGS_FILE),
      JAVA_TOOL_OPTIONS: jvmOptions(new URL(proxy), trustStore),
    }),
  };
}

/** Without credentials, and without the pseudo mirrors that block repositories. */
export function mirrorsIn(xml: string, hostEnv: NodeJS.ProcessEnv): Mirror[] {
  const mirrors = settingsSchema.safeParse(parse(xml)).data?.settings.mirrors.mirror ?? [];
  return mirrors.flatMap((mirror) => {
    if (!mirror || mirror.blocked === 'true') return [];
    const url = URL.parse(mirror.url.replace(/\$\{env\.(\w+)\}/g, (_, name: string) => hostEnv[name] ?? ''));
    const isWeb = url?.protocol === 'http:' || url?.protocol === 'https:';
    return url && isWeb ? [{ id: mirror.id, mirrorOf: mirror.mirrorOf, url: url.origin + url.pathname }] : [];
  });
}

function parse(xml: string): unknown {
  try {
    return new XMLParser({ parseTagValue: false, isArray: (name) => name === 'mirror' }).parse(xml);
  } catch {
    return null;
  }
}

function jvmOptions({ hostname, port }: URL, trustStore: string | null): string {
  return [
    ...['http', 'https'].flatMap((scheme) => [`-D${scheme}.proxyHost=${hostname}`, `-D${scheme}.proxyPort=${port}`]),
    // A mirror on the operator's loopback is reached through the proxy too.
    '-Dhttp.nonProxyHosts=',
    '-Daether.connector.http.useSystemProperties=true',
    ...(trustStore ? [`-Djavax.net.ssl.trustStore=${trustStore}`] : []),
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
