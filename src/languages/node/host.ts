import { readFile, realpath } from 'node:fs/promises';
import path from 'node:path';
import { parse } from 'ini';
import { z } from 'zod';
import { UsageError } from '../../lib/usage-error.ts';
import {
  basicAuthorization,
  type Credential,
  type RegistrySettings,
  splitCredential,
} from '../../sandbox/egress/registry-settings.ts';
import { askProgram, type HostPrograms, type HostToolchain, variablesNamed } from '../../sandbox/host-toolchains.ts';
import { findProgram, installationOf, searchPathOf } from '../../sandbox/programs.ts';

export const host: HostToolchain = {
  findPrograms: findNode,
  registryFinders: [findNpmRegistries],
  env: { npm_config_update_notifier: 'false' },
  pathsOfProgram,
};

const REGISTRY_KEY = /^(?:@[\w.~-]+:)?registry$/;
const NPM_VARIABLE = /^(?:npm_config_.+|HOME|PREFIX)$/i;
const npmConfigSchema = z.looseObject({
  cafile: z.string().nullish(),
  globalconfig: z.string().nullish(),
  userconfig: z.string().nullish(),
});
/** A package that is small, old, and in every mirror. */
const SAMPLE_PACKAGE = 'ms';

const CREDENTIAL_KEY = /^(\/\/[^\s]+):(?:_authToken|_auth|_password)$/;
/** These folders of a registry expose the account, and some hand out its tokens. */
const ACCOUNT_FOLDERS = ['-/npm', '-/user', '-/whoami', 'npm/auth'];

export type NpmSettings = ReadonlyMap<string, string>;

async function findNode(hostEnv: NodeJS.ProcessEnv): Promise<HostPrograms> {
  const node = await realNode(hostEnv);
  const programs: Record<string, string> = { node };
  const paths = installationOf(node);
  for (const name of ['npm', 'npx']) {
    const found = await findProgram(name, [path.dirname(node), ...searchPathOf(hostEnv)]);
    if (!found) continue;
    const script = await realpath(found);
    programs[name] = script;
    paths.push(path.basename(script) === `${name}-cli.js` ? path.resolve(script, '../..') : script);
  }
  return { programs, paths };
}

/** A package's dependencies, including its native build, may be anywhere in the outermost node_modules. */
async function pathsOfProgram(realPath: string): Promise<string[] | null> {
  const segments = realPath.split(path.sep);
  const modules = segments.indexOf('node_modules');
  return modules === -1 ? null : [segments.slice(0, modules + 1).join(path.sep)];
}

/** The first `node` on PATH may be a version manager's shim, so it is asked for its real path. */
async function realNode(hostEnv: NodeJS.ProcessEnv): Promise<string> {
  const found = await findProgram('node', searchPathOf(hostEnv));
  if (!found || (await realpath(found)) === process.execPath) return process.execPath;
  const node = await askProgram(found, ['-p', 'process.execPath'], { PATH: hostEnv.PATH, HOME: hostEnv.HOME });
  return node ? realpath(node).catch(() => process.execPath) : process.execPath;
}

export async function findNpmRegistries(hostEnv: NodeJS.ProcessEnv): Promise<RegistrySettings | null> {
  const npm = await findProgram('npm', [...searchPathOf(hostEnv), path.dirname(await realNode(hostEnv))]);
  if (!npm) return null;
  const config = await askNpm(npm, hostEnv);
  const userconfig = config.userconfig ?? path.join(hostEnv.HOME ?? '/', '.npmrc');
  const settings = await readNpmSettings([config.globalconfig ?? [], userconfig].flat(), hostEnv);
  const registries = new Map<string, URL>();
  const urlCredentials: Credential[] = [];
  for (const [key, value] of new Map([...Object.entries(config), ...settings])) {
    if (!REGISTRY_KEY.test(key)) continue;
    const registry = splitCredential(value);
    if (!registry) throw notUrl(key);
    registries.set(key, registry.url);
    urlCredentials.push(...registry.credentials.map(forPackagesOnly));
  }
  const main = registries.get('registry');
  if (!main) throw notUrl('registry');
  const npmrc = [...registries].map(([key, url]) => `${key}=${JSON.stringify(url.href)}\n`).join('');
  return {
    urls: [...registries.values()],
    credentials: [...npmCredentials(settings, [...registries.values()]), ...urlCredentials],
    samples: [{ url: new URL(main.href.replace(/\/?$/, `/${SAMPLE_PACKAGE}`)), downloadIn: firstTarball }],
    caFiles: config.cafile ? [config.cafile] : [],
    // A file, because shells drop variables with names like npm_config_@scope:registry.
    files: { npmrc, 'user-npmrc': npmrc },
    environment: (folder) => ({
      npm_config_registry: main.href,
      // pnpm 11 and later ignore npm's variables for the registry and the global file.
      pnpm_config_registry: main.href,
      npm_config_globalconfig: path.join(folder, 'npmrc'),
      // Those pnpm versions, bun and Yarn 1 read scopes only from the user file. npm refuses one file in both roles.
      ...(registries.size > 1 && { npm_config_userconfig: path.join(folder, 'user-npmrc') }),
    }),
  };
}

async function askNpm(npm: string, hostEnv: NodeJS.ProcessEnv): Promise<z.infer<typeof npmConfigSchema>> {
  const env = {
    ...variablesNamed(NPM_VARIABLE, hostEnv),
    PATH: [...searchPathOf(hostEnv), path.dirname(process.execPath)].join(path.delimiter),
  };
  const args = ['config', 'list', '--json', '--no-update-notifier', '--logs-max=0'];
  try {
    return npmConfigSchema.parse(JSON.parse((await askProgram(npm, args, env)) ?? ''));
  } catch {
    // npm's own words are left out, as they may quote a line that holds a token.
    throw new UsageError("Could not read npm's registry settings: run `npm config list` and fix what it reports.");
  }
}

function notUrl(key: string): UsageError {
  return new UsageError(`npm's ${key} must be an http(s) URL: run \`npm config set ${key} URL\`.`);
}

function firstTarball(page: string): URL | null {
  return splitCredential(/"tarball": ?"([^"]+)"/.exec(page)?.[1])?.url ?? null;
}

/** Reads npm's files, lowest precedence first, and its variables, because `npm config list` hides secrets. */
async function readNpmSettings(files: readonly string[], hostEnv: NodeJS.ProcessEnv): Promise<NpmSettings> {
  const texts = await Promise.all(files.map((file) => readFile(file, 'utf8').catch(() => '')));
  const variables = Object.entries(hostEnv).flatMap(([name, value]): [string, string][] => {
    const key = /^npm_config_(.+)$/i.exec(name)?.[1];
    return key && value ? [[key.startsWith('//') ? key : key.toLowerCase(), value.trim()]] : [];
  });
  return new Map([...texts.flatMap((text) => parseNpmrc(text, hostEnv)), ...variables]);
}

export function parseNpmrc(text: string, hostEnv: NodeJS.ProcessEnv): [string, string][] {
  const expand = (raw: string): string =>
    raw.replaceAll(/\$\{([^${}?]+)\??\}/g, (_match, name: string) => hostEnv[name] ?? '');
  return Object.entries(parse(text)).map(([key, value]) => [expand(key), expand(String(value))]);
}

/** Returns only the credentials for a registry's host, since any other credential would open its host to commands. */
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

function forPackagesOnly(credential: Credential): Credential {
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
