import { createHash, X509Certificate } from 'node:crypto';
import { realpath } from 'node:fs/promises';
import path from 'node:path';
import type { HostPrograms } from '../../sandbox/host-toolchains.ts';
import { findProgram, searchPathOf } from '../../sandbox/programs.ts';

const JDK_PROGRAMS = ['java', 'javac', 'jar', 'javap'];
const JDK_TRUST_STORE = 'lib/security/cacerts';
/** Debian keeps these in /etc and links to them, so each is mounted at its real path as well. */
const JDK_SETTINGS = ['conf/security/java.security', JDK_TRUST_STORE];
/** All of Maven but `conf/settings.xml`, which may hold passwords. */
const MAVEN_PARTS = ['bin', 'bin/m2.conf', 'boot', 'lib', 'conf/logging'];

const JKS_HEADER = Buffer.from('feedfeed00000002', 'hex');
const TRUSTED_ENTRY = 2;
/** The format hashes this phrase after the password, which here is empty. */
const DIGEST_SALT = 'Mighty Aphrodite';
/** In DER, a sequence whose length takes the next two bytes. A certificate opens with two. */
const LONG_SEQUENCE = Buffer.of(0x30, 0x82);
const SEQUENCE_HEADER_BYTES = 4;

export async function findJava(hostEnv: NodeJS.ProcessEnv): Promise<HostPrograms> {
  const jdk = await homeOf('javac', hostEnv, hostEnv.JAVA_HOME);
  if (!jdk) return { programs: {}, paths: [] };
  const [maven, gradle] = [await homeOf('mvn', hostEnv), await homeOf('gradle', hostEnv)];
  const [security, certificates] = await Promise.all(JDK_SETTINGS.map((file) => realPathOrNull(path.join(jdk, file))));
  const mavenParts = maven ? MAVEN_PARTS.map((part) => path.join(maven, part)) : [];
  const paths = [
    jdk,
    security && path.resolve(security, '../..'),
    certificates,
    ...mavenParts,
    ...(await Promise.all(mavenParts.map(realPathOrNull))),
    ...(gradle ? ['bin', 'lib'].map((part) => path.join(gradle, part)) : []),
  ];
  return {
    programs: {
      ...Object.fromEntries(JDK_PROGRAMS.map((name) => [name, path.join(jdk, 'bin', name)])),
      ...(maven && { mvn: path.join(maven, 'bin/mvn') }),
      ...(gradle && { gradle: path.join(gradle, 'bin/gradle') }),
    },
    paths: paths.filter((file) => typeof file === 'string'),
  };
}

/** Returns the folder above the `bin` that holds a program's real file. */
export async function homeOf(name: string, hostEnv: NodeJS.ProcessEnv, preferred?: string): Promise<string | null> {
  const first = preferred && path.isAbsolute(preferred) ? [path.join(preferred, 'bin')] : [];
  const found = await findProgram(name, [...first, ...searchPathOf(hostEnv)]);
  const bin = found && path.dirname(await realpath(found));
  const home = bin && path.basename(bin) === 'bin' ? path.dirname(bin) : null;
  // Reject shared prefixes, which hold much more than this program.
  return home === null || ['/', '/usr', '/usr/local', hostEnv.HOME].includes(home) ? null : home;
}

/** The trust store that the operator gives the JVM, or else the JDK's own. */
export async function trustStoreOf(hostEnv: NodeJS.ProcessEnv): Promise<string | null> {
  const options = [hostEnv.MAVEN_OPTS, hostEnv.GRADLE_OPTS, hostEnv.JAVA_TOOL_OPTIONS].join(' ');
  const configured = /-Djavax\.net\.ssl\.trustStore=["']?(\/[^\s"']+)/.exec(options)?.[1];
  const jdk = await homeOf('javac', hostEnv, hostEnv.JAVA_HOME);
  return configured ?? (jdk && realPathOrNull(path.join(jdk, JDK_TRUST_STORE)));
}

function realPathOrNull(file: string): Promise<string | null> {
  return realpath(file).catch(() => null);
}

/**
 * Converts certificates to a passwordless JKS store, since a JVM reads no PEM. Invalid ones are skipped, as one would
 * make the store unreadable.
 */
export function trustStoreFrom(pems: readonly string[]): Buffer {
  const entries = pems
    .flatMap((pem) => certificateOf(pem) ?? [])
    .map(({ raw }, index) => {
      const created = Buffer.alloc(8);
      return Buffer.concat([int32(TRUSTED_ENTRY), utf(`${index}`), created, utf('X.509'), int32(raw.length), raw]);
    });
  const body = Buffer.concat([JKS_HEADER, int32(entries.length), ...entries]);
  return Buffer.concat([body, createHash('sha1').update(DIGEST_SALT).update(body).digest()]);
}

/** Extracts a store's certificates as PEM. JKS and passwordless PKCS #12 stores hold them as plain DER. */
export function certificatesInStore(store: Buffer): string[] {
  const found: string[] = [];
  for (let at = store.indexOf(LONG_SEQUENCE); at >= 0; at = store.indexOf(LONG_SEQUENCE, at + 1)) {
    const inner = at + SEQUENCE_HEADER_BYTES;
    if (store[inner] !== LONG_SEQUENCE[0]) continue;
    const certificate = certificateOf(store.subarray(at, inner + store.readUInt16BE(at + LONG_SEQUENCE.length)));
    if (certificate) found.push(certificate.toString().trim());
  }
  return found;
}

function certificateOf(encoded: string | Buffer): X509Certificate | null {
  try {
    return new X509Certificate(encoded);
  } catch {
    return null;
  }
}

function int32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

function utf(ascii: string): Buffer {
  return Buffer.concat([Buffer.of(0, ascii.length), Buffer.from(ascii)]);
}
