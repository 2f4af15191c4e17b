import { randomUUID } from 'node:crypto';
import { mkdir, open, realpath, rename, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { distance } from 'fastest-levenshtein';
import { PROXY_VARIABLES } from '../lib/proxy.ts';
import { UsageError } from '../lib/usage-error.ts';
import { type EnvEntry, formatVariable, parseEnvText } from './env-syntax.ts';
import { readTextFile } from './text-file.ts';
import { nonEmptyVariables, OPENAI_URL, VARIABLE_NAMES, type Variables } from './variables.ts';

type Layer = Record<string, string>;

/** Each key belongs to the URL that is set in the same place, or else to the default URL. */
const CREDENTIALS = [
  { key: 'OPENAI_API_KEY', url: 'OPENAI_BASE_URL', defaultUrl: OPENAI_URL },
  { key: 'SONAR_TOKEN', url: 'SONAR_HOST_URL', defaultUrl: 'https://sonarcloud.io' },
];

/** Local commands ignore these, since in a developer's shell they belong to the project being worked on. */
const SERVER_ONLY_VARIABLES = [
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

/** These may be relative, or start with `~`. */
const PATH_VARIABLES = [
  'AGENT_DATA_DIR',
  'AGENT_MODELS_FILE',
  'PRIVATE_KEY_PATH',
  'NODE_EXTRA_CA_CERTS',
  'GOOGLE_APPLICATION_CREDENTIALS',
];
const ABSOLUTE_PATH_VARIABLES = ['AGENT_CONTAINER_SOCKET', 'AGENT_CODER_PATHS'];
const MAX_TYPING_ERRORS = 2;
/** A secret may contain a `$` by chance, so only what is plainly shell syntax counts. */
const SHELL_SYNTAX = /\$\{\w+[}:-]|^\$\(.*\)$|^\$[A-Z_]+$|^`?openssl rand /;
const SHELL_SYNTAX_IN_PATH = /\$[{(A-Za-z_]|%\w+%/;

export function serverEnvPath(cwd: string): string {
  return resolve(cwd, '.env');
}

export function localEnvPath(processEnv: Variables): string {
  return join(userFolder(processEnv, 'XDG_CONFIG_HOME', '.config'), 'env');
}

/**
 * For `serve` and `worker`: the environment, then `.env`. A shell often has OPENAI_ and GITHUB_CLIENT_ variables for
 * other programs. So the endpoint that set-up saved wins unless the environment names a model too, and the OAuth client
 * that it saved wins over another one unless the environment names an App too. `unsaved` is read as if it were in
 * the file.
 */
export function serverVariables(processEnv: Variables, cwd: string, unsaved: Variables = {}): Record<string, string> {
  const [shell, file] = readLayers(processEnv, cwd, serverEnvPath(cwd), { unsaved });
  const prefersFileEndpoint = file.OPENAI_BASE_URL && file.AGENT_MODEL && !shell.AGENT_MODEL;
  const isOtherClient = shell.GITHUB_CLIENT_ID && shell.GITHUB_CLIENT_ID !== file.GITHUB_CLIENT_ID;
  const prefersFileClient = file.APP_ID && !shell.APP_ID && isOtherClient;
  const fileOverrides = Object.entries(file).filter(
    ([name]) =>
      (prefersFileEndpoint && name.startsWith('OPENAI_')) || (prefersFileClient && name.startsWith('GITHUB_CLIENT_')),
  );
  return { AGENT_DATA_DIR: resolve(cwd, 'data'), ...merge([Object.fromEntries(fileOverrides), shell, file]) };
}

/** For the local commands: the environment, then the user's file. Their data folder is never a server's. */
export function localVariables(processEnv: Variables): Record<string, string> {
  const variables = merge(
    readLayers(processEnv, process.cwd(), localEnvPath(processEnv), { ignored: SERVER_ONLY_VARIABLES }),
  );
  const serverDataDir = variables.AGENT_DATA_DIR;
  const dataDir = serverDataDir
    ? join(serverDataDir, 'local')
    : userFolder(processEnv, 'XDG_DATA_HOME', '.local/share');
  return { ...variables, AGENT_DATA_DIR: dataDir };
}

/** Sets variables in an env file and keeps its other lines. */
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

/** Replaces the file whole or not at all, with mode 600. */
export async function replaceFile(path: string, text: string): Promise<void> {
  const temporary = `${path}.${randomUUID()}`;
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  try {
    await writeFile(temporary, text, { mode: 0o600, flag: 'wx', flush: true });
    await rename(temporary, path);
    // The rename is on disk only once its folder is synced.
    await using folder = await open(dirname(path));
    await folder.sync();
  } finally {
    await rm(temporary, { force: true });
  }
}

/** Returns the variables of the environment, and those of the file. */
function readLayers(
  processEnv: Variables,
  cwd: string,
  file: string,
  { ignored = [], unsaved }: { ignored?: string[]; unsaved?: Variables },
): [Layer, Layer] {
  const pairs = readEntries(file).flatMap(({ variable }) => (variable ? [[variable.name, variable.value]] : []));
  const [shell, saved] = [toLayer(processEnv), toLayer({ ...Object.fromEntries(pairs), ...unsaved })];
  for (const layer of [shell, saved]) for (const name of ignored) delete layer[name];
  checkNames(Object.keys(saved), file);
  checkValues({ ...saved, ...shell });
  const home = homeFolder(processEnv);
  return [withAbsolutePaths(shell, cwd, home), withAbsolutePaths(saved, dirname(file), home)];
}

/** Moves the proxy's variables to upper case, so that one layer overrides another whichever case each uses. */
function toLayer(variables: Variables): Layer {
  const layer = nonEmptyVariables(variables);
  for (const name of PROXY_VARIABLES) {
    const value = layer[name.toLowerCase()];
    if (value) layer[name] = value;
    delete layer[name.toLowerCase()];
  }
  return layer;
}

/** An earlier layer overrides a later one, but a key comes only from a layer whose URL is the one in use. */
function merge(layers: readonly Layer[]): Layer {
  const merged: Layer = Object.assign({}, ...layers.toReversed());
  for (const { key, url, defaultUrl } of CREDENTIALS) {
    const address = (layer: Layer): string => (layer[url] ?? defaultUrl).replace(/\/$/, '');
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

/** Follows the XDG specification, which says to ignore a relative path. `env-paths` would use ~/Library on macOS. */
function userFolder(processEnv: Variables, variable: string, fallback: string): string {
  const xdgFolder = processEnv[variable] ?? '';
  return join(isAbsolute(xdgFolder) ? xdgFolder : join(homeFolder(processEnv), fallback), 'redgreen');
}

function homeFolder(processEnv: Variables): string {
  return processEnv.HOME || homedir();
}

/** Throws a UsageError for a value with shell syntax that no shell has expanded. */
function checkValues(variables: Readonly<Record<string, string>>): void {
  for (const [name, value] of Object.entries(variables)) {
    const error = (VARIABLE_NAMES.includes(name) || name.startsWith('AGENT_MODEL_')) && findValueError(name, value);
    if (error) throw new UsageError(`${name} ${error}`);
  }
}

/** Throws a UsageError for a misspelt name, which would silently leave a limit unset. */
function checkNames(names: readonly string[], file: string): void {
  for (const name of names.filter((each) => /^(AGENT|OPENAI)_/.test(each) && !VARIABLE_NAMES.includes(each))) {
    const intendedName = VARIABLE_NAMES.find((known) => distance(known, name) <= MAX_TYPING_ERRORS);
    // Allow names close to OPENAI_API_KEY, because keys for the models file are often named like OPENAI_API_KEY_2.
    if (intendedName && intendedName !== 'OPENAI_API_KEY' && !name.startsWith('AGENT_MODEL_')) {
      throw new UsageError(`${file}: ${name} is not a setting. Change it to ${intendedName}, or remove it.`);
    }
  }
}

function findValueError(name: string, value: string): string | null {
  if (/^[“”„‘’]/.test(value)) return 'is in curly quotes. Use straight ones.';
  // Allow shell syntax in AGENT_CODER, because its command line may start a shell.
  if (name === 'AGENT_CODER') return null;
  const isPath = [...PATH_VARIABLES, ...ABSOLUTE_PATH_VARIABLES].includes(name);
  if ((isPath ? SHELL_SYNTAX_IN_PATH : SHELL_SYNTAX).test(value)) {
    return 'contains a variable or a command, which is not expanded. Write the value out.';
  }
  return isPath && /^~[^/]/.test(value) ? "starts with another user's `~`. Write the whole path." : null;
}
