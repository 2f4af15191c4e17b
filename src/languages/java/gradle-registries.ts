import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { RegistrySettings } from '../../sandbox/egress/registry-settings.ts';
import { basicAuthorization, PLACEHOLDER, splitCredential } from '../../sandbox/egress/registry-settings.ts';

const PROPERTIES_FILE = 'gradle.properties';
const PROPERTY_VARIABLE = /^ORG_GRADLE_PROJECT_(.+)$/;
const PROPERTY_LINE = /^([\w.-]+)[ \t]*[=: \t](.*)$/;
const PASSWORD_KEY = /^([\w.-]+)Password$/;
const ESCAPES: Readonly<Record<string, string>> = { t: '\t', n: '\n', r: '\r', f: '\f' };

/**
 * Gradle looks for a repository's credential in the properties `NAMEUsername` and `NAMEPassword`. Its address is in a
 * build file, which could name any, so the operator gives it in `NAMEUrl`.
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
