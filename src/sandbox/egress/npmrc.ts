import { readFile } from 'node:fs/promises';
import { basicAuthorization, type Credential } from './credentials.ts';

const CREDENTIAL_KEY = /^(\/\/[^\s]+):(?:_authToken|_auth|_password)$/;
/** Where registries tell of the account, and some hand out its tokens. */
const ACCOUNT_FOLDERS = ['-/npm', '-/user', '-/whoami', 'npm/auth'];

export type NpmSettings = ReadonlyMap<string, string>;

/** npm lists no value that looks like a secret, so its files, weakest first, and its variables are read here. */
export async function readNpmSettings(files: readonly string[], hostEnv: NodeJS.ProcessEnv): Promise<NpmSettings> {
  const texts = await Promise.all(files.map((file) => readFile(file, 'utf8').catch(() => '')));
  const variables = Object.entries(hostEnv).flatMap(([name, value]): [string, string][] => {
    const key = /^npm_config_(.+)$/i.exec(name)?.[1];
    return key && value ? [[key.startsWith('//') ? key : key.toLowerCase(), value.trim()]] : [];
  });
  return new Map([...texts.flatMap((text) => parseNpmrc(text, hostEnv)), ...variables]);
}

export function parseNpmrc(text: string, hostEnv: NodeJS.ProcessEnv): [string, string][] {
  const expand = (raw: string): string =>
    unquote(raw.trim()).replaceAll(/\$\{([^${}?]+)\??\}/g, (_match, name: string) => hostEnv[name] ?? '');
  return text.split(/[\r\n]/).flatMap((line): [string, string][] => {
    const at = line.indexOf('=');
    const key = expand(line.slice(0, Math.max(at, 0)));
    return key ? [[key, expand(line.slice(at + 1))]] : [];
  });
}

/** Only those for a registry's own host: one for any other would open that host to commands. */
export function npmCredentials(settings: NpmSettings, registries: readonly URL[]): Credential[] {
  const prefixes = new Set([...settings.keys()].flatMap((key) => CREDENTIAL_KEY.exec(key)?.[1] ?? []));
  return [...prefixes].flatMap((prefix) => {
    const authorization = authorizationAt(settings, prefix);
    const scope = registries.flatMap(({ protocol, origin }) => {
      const candidate = URL.parse(protocol + prefix);
      return candidate?.origin === origin ? [candidate] : [];
    })[0];
    return authorization && scope ? [forPackagesOnly({ scope, authorization })] : [];
  });
}

export function forPackagesOnly(credential: Credential): Credential {
  return { ...credential, except: ACCOUNT_FOLDERS };
}

function authorizationAt(settings: NpmSettings, prefix: string): string | null {
  const [token, pair, user, password] = ['_authToken', '_auth', 'username', '_password'].map((name) =>
    settings.get(`${prefix}:${name}`),
  );
  if (token) return `Bearer ${token}`;
  if (pair) return `Basic ${pair}`;
  return user && password ? basicAuthorization(user, Buffer.from(password, 'base64').toString()) : null;
}

/** Outside quotes, `;` and `#` start a comment. */
function unquote(text: string): string {
  const isQuoted = text.length > 1 && /^["']/.test(text) && text.endsWith(text.charAt(0));
  return isQuoted ? text.slice(1, -1) : (text.split(/(?<!\\)[;#]/)[0] ?? '').replaceAll(/\\([;#])/g, '$1').trim();
}
