import { randomUUID } from 'node:crypto';
import { mkdir, open, realpath, rename, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { UsageError } from '../lib/usage-error.ts';
import { type EnvEntry, formatVariable, parseEnvText } from './env-syntax.ts';
import { setVariables, type Variables } from './environment.ts';
import { OPENAI_URL } from './model-endpoints.ts';
import { readTextFile } from './text-file.ts';
import { checkNames, checkValues, PATH_VARIABLES } from './variable-faults.ts';

type Layer = Record<string, string>;

/** Each key is for the address that is set in the same place, or else for the usual one. */
const CREDENTIALS = [
  { key: 'OPENAI_API_KEY', url: 'OPENAI_BASE_URL', usualUrl: OPENAI_URL },
  { key: 'SONAR_TOKEN', url: 'SONAR_HOST_URL', usualUrl: 'https://sonarcloud.io' },
];

/** In the shell of someone who works on another project, these names are that project's. */
const SERVER_ONLY = [
  'DATABASE_URL',
  'PGPASSWORD',
  'APP_ID',
  'PRIVATE_KEY',
  'PRIVATE_KEY_PATH',
  'WEBHOOK_SECRET',
  'WEBHOOK_PROXY_URL',
  'GITHUB_CLIENT_ID',
  'GITHUB_CLIENT_SECRET',
  'HOST',
  'PORT',
];

export function serverEnvPath(cwd: string): string {
  return resolve(cwd, '.env');
}

export function localEnvPath(processEnv: Variables): string {
  return join(userFolder(processEnv, 'XDG_CONFIG_HOME', '.config'), 'env');
}

/**
 * For `serve` and `worker`: the environment, then `.env`. The OPENAI_ variables of a shell are often there for other
 * programs, so an endpoint and a model in `.env`, as set-up writes them, give way only to an environment that names a
 * model too.
 */
export function serverVariables(processEnv: Variables, cwd: string): Record<string, string> {
  const [shell, file] = readLayers(processEnv, cwd, serverEnvPath(cwd));
  const keepsEndpoint = file.OPENAI_BASE_URL && file.AGENT_MODEL && !shell.AGENT_MODEL;
  const endpoint = Object.entries(file).filter(([name]) => keepsEndpoint && name.startsWith('OPENAI_'));
  return { AGENT_DATA_DIR: resolve(cwd, 'data'), ...merge([Object.fromEntries(endpoint), shell, file]) };
}

/** For the local commands: the environment, then the user's file. Their data folder is never a server's. */
export function localVariables(processEnv: Variables): Record<string, string> {
  const variables = merge(readLayers(processEnv, process.cwd(), localEnvPath(processEnv), SERVER_ONLY));
  const shared = variables.AGENT_DATA_DIR;
  const dataDir = shared ? join(shared, 'local') : userFolder(processEnv, 'XDG_DATA_HOME', '.local/share');
  return { ...variables, AGENT_DATA_DIR: dataDir };
}

/** Sets variables in an env file and keeps its other lines. The file is replaced whole or not at all, with mode 600. */
export async function saveVariables(path: string, variables: Readonly<Record<string, string>>): Promise<void> {
  const updates = new Map(Object.entries(variables).map(([name, value]) => [name, formatVariable(name, value)]));
  const entries = readEntries(path);
  const present = new Set(entries.map(({ variable }) => variable?.name));
  const lines = [
    ...entries.map(({ source, variable }) => (variable && updates.get(variable.name)) ?? source),
    ...[...updates].flatMap(([name, line]) => (present.has(name) ? [] : [line])),
  ];
  try {
    await replaceFile(await realpath(path).catch(() => path), `${lines.join('\n')}\n`);
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    throw new UsageError(`${path} cannot be written (${code}). Let this user write to its folder.`, { cause });
  }
}

async function replaceFile(path: string, text: string): Promise<void> {
  const draft = `${path}.${randomUUID()}`;
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  try {
    await writeFile(draft, text, { mode: 0o600, flag: 'wx', flush: true });
    await rename(draft, path);
    // The rename is on disk only once its folder is synced.
    await using folder = await open(dirname(path));
    await folder.sync();
  } finally {
    await rm(draft, { force: true });
  }
}

/** The variables of the environment, and those of the file. */
function readLayers(processEnv: Variables, cwd: string, file: string, ignored: string[] = []): [Layer, Layer] {
  const pairs = readEntries(file).flatMap(({ variable }) => (variable ? [[variable.name, variable.value]] : []));
  const [shell, saved] = [setVariables(processEnv), setVariables(Object.fromEntries(pairs))];
  for (const layer of [shell, saved]) for (const name of ignored) delete layer[name];
  checkNames(Object.keys(saved), file);
  checkValues({ ...saved, ...shell });
  const home = homeFolder(processEnv);
  return [withAbsolutePaths(shell, cwd, home), withAbsolutePaths(saved, dirname(file), home)];
}

/** An earlier layer outranks a later one, but a key is taken only from a layer that means the address in force. */
function merge(layers: readonly Layer[]): Layer {
  const merged: Layer = Object.assign({}, ...layers.toReversed());
  for (const { key, url, usualUrl } of CREDENTIALS) {
    const address = (layer: Layer): string => (layer[url] ?? usualUrl).replace(/\/$/, '');
    const value = layers.find((layer) => layer[key] && address(layer) === address(merged))?.[key];
    if (value) merged[key] = value;
    else delete merged[key];
  }
  return merged;
}

function readEntries(path: string): EnvEntry[] {
  return parseEnvText(readTextFile(path, path) ?? '', path);
}

function withAbsolutePaths(variables: Record<string, string>, base: string, home: string): Record<string, string> {
  const absolute = (path: string): string => (path.startsWith('~') ? join(home, path.slice(1)) : resolve(base, path));
  return Object.fromEntries(
    Object.entries(variables).map(([name, value]) => [name, PATH_VARIABLES.includes(name) ? absolute(value) : value]),
  );
}

/** The XDG specification has a relative path ignored. */
function userFolder(processEnv: Variables, variable: string, fallback: string): string {
  const given = processEnv[variable] ?? '';
  return join(isAbsolute(given) ? given : join(homeFolder(processEnv), fallback), 'redgreen');
}

function homeFolder(processEnv: Variables): string {
  return processEnv.HOME || homedir();
}
