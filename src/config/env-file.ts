import { randomUUID } from 'node:crypto';
import { mkdir, realpath, rename, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { UsageError } from '../domain/usage-error.ts';
import { type EnvEntry, formatVariable, parseEnvText } from './env-syntax.ts';
import { setVariables, type Variables } from './environment.ts';
import { readTextFile } from './text-file.ts';

const PATH_VARIABLES = ['AGENT_DATA_DIR', 'AGENT_MODELS_FILE', 'PRIVATE_KEY_PATH'];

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

/** For `serve` and `worker`: the environment, then `.env`. */
export function serverVariables(processEnv: Variables, cwd: string): Record<string, string> {
  return { AGENT_DATA_DIR: resolve(cwd, 'data'), ...layered(processEnv, cwd, serverEnvPath(cwd)) };
}

/** For the local commands: the environment, then the user's file. Their data folder is never a server's. */
export function localVariables(processEnv: Variables): Record<string, string> {
  const variables = layered(processEnv, process.cwd(), localEnvPath(processEnv));
  for (const name of SERVER_ONLY) delete variables[name];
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
  } finally {
    await rm(draft, { force: true });
  }
}

function layered(processEnv: Variables, cwd: string, file: string): Record<string, string> {
  const pairs = readEntries(file).flatMap(({ variable }) => (variable ? [[variable.name, variable.value]] : []));
  const home = homeFolder(processEnv);
  return {
    ...withAbsolutePaths(setVariables(Object.fromEntries(pairs)), dirname(file), home),
    ...withAbsolutePaths(setVariables(processEnv), cwd, home),
  };
}

function readEntries(path: string): EnvEntry[] {
  return parseEnvText(readTextFile(path, path) ?? '', path);
}

function withAbsolutePaths(variables: Record<string, string>, base: string, home: string): Record<string, string> {
  const absolute = (path: string): string => (path.startsWith('~/') ? join(home, path.slice(2)) : resolve(base, path));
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
