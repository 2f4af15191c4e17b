// Reads the files that show which servers a repository's tests use, where its CI does not.
import { parseEnv } from 'node:util';
import type { Requirement } from '../../core/task/runtimes.ts';
import { conventionalNaming } from '../../languages/naming.ts';
import type { TreeFiles } from '../../lib/files.ts';
import type { Variables } from './connections.ts';
import { SERVER_NAMES, type ServerName } from './mention.ts';

export interface Text {
  readonly file: string;
  readonly text: string;
}

const MAX_FILES = 200;
const MAX_FILE_BYTES = 128 * 1024;
const MAX_VALUE_CHARS = 2000;
const NOT_THE_PROJECT =
  /(?:^|\/)(?:docs?|examples?|samples?|demos?|bench\w*|fixtures?|templates?|node_modules|vendor)\//i;
const MANIFEST =
  /^(?:[^/]+\/){0,2}(?:package\.json|pyproject\.toml|setup\.(?:py|cfg)|Pipfile|tox\.ini|[^/]*requirements[^/]*(?:\/[^/]+)?\.(?:txt|in)|go\.mod|Cargo\.toml|pom\.xml|build\.gradle(?:\.kts)?|libs\.versions\.toml)$/;
const ENV_FILE =
  /^(?:[^/]+\/){0,2}(?:\.env(?:[._-](?:test(?:ing)?|ci))?(?:[._-](?:example|sample|template|dist))?|\.?(?:test|example|sample|template)\.env)$/i;
const IS_EXAMPLE = /(?:example|sample|template|dist)[^/]*$/i;

/** The client libraries of each server, in any language. */
const CLIENTS: Readonly<Record<ServerName, RegExp>> = {
  postgres:
    /"(?:pg|pg-promise|slonik|@prisma\/client)"|postgres|psycopg|asyncpg|pg8000|aiopg|lib\/pq|jackc\/pgx|go-pg/i,
  mysql: /mysql|mariadb|asyncmy|"@prisma\/client"/i,
  redis: /redis|valkey|"bull(?:mq)?"|^\W*(?:django-)?a?rq\b/im,
  mongodb: /mongo|^\W*(?:motor|beanie)\b/im,
};
/** Libraries with which tests start a server of their own, from a program that must be installed. */
const LAUNCHERS: Readonly<Record<ServerName, RegExp>> = {
  postgres: /pytest[-_]postgresql|testing\.postgresql/i,
  mysql: /pytest[-_]mysql|testing\.mysqld/i,
  redis: /pytest[-_]redis\b|testing\.redis|"redis-(?:memory-)?server"/i,
  mongodb: /pytest[-_]mongo\b|mongodb-memory-server|@shelf\/jest-mongodb/i,
};
/** A server's program at the start of a string. */
const PROGRAMS: Readonly<Record<ServerName, RegExp>> = {
  postgres: /["'`](?:initdb|pg_ctl)["'` ]/,
  mysql: /["'`]mysqld(?:["'`]| --)/,
  redis: /["'`]redis-server(?:["'`]| --)/,
  mongodb: /["'`]mongod(?:["'`]| --)/,
};
/** Before these versions, the library asks for a storage engine that MongoDB has since dropped. */
const OLD_MEMORY_SERVER = /"(?:mongodb-memory-server[\w-]*": *"\D?\d|@shelf\/jest-mongodb": *"\D?[1-3])\./;

export function readManifests(base: TreeFiles): Promise<Text[]> {
  return readTexts(base, (path) => MANIFEST.test(path));
}

/** The tests nearest to the root, where their shared set-up usually is. */
export function readTests(base: TreeFiles): Promise<Text[]> {
  return readTexts(base, conventionalNaming().isTest);
}

export function clientsIn(manifests: readonly Text[]): ServerName[] {
  return SERVER_NAMES.filter((use) => manifests.some(({ text }) => CLIENTS[use].test(text)));
}

/** The servers that tests start by themselves. */
export function launchedIn(
  manifests: readonly Text[],
  tests: readonly Text[],
): { use: ServerName; file: string; requirements: Requirement[] }[] {
  return SERVER_NAMES.flatMap((use) => {
    const found =
      manifests.find(({ text }) => LAUNCHERS[use].test(text)) ?? tests.find(({ text }) => PROGRAMS[use].test(text));
    if (!found) return [];
    const { file, text } = found;
    const isOld = use === 'mongodb' && OLD_MEMORY_SERVER.test(text);
    return { use, file, requirements: isOld ? [{ runtime: use, kind: 'range', version: '<5', file }] : [] };
  });
}

export interface EnvFile {
  readonly file: string;
  readonly variables: Variables;
  /** People copy it to the name that is read, so the tests do not load it. */
  readonly isExample: boolean;
}

/** Those for tests come first, and each variable is only in the first file that has it, unless it is `taken`. */
export async function readEnvFiles(base: TreeFiles, taken: readonly string[]): Promise<EnvFile[]> {
  const rank = ({ file }: Text): number => (/(?:test|ci)[^/]*$/i.test(file) ? 0 : 2) + Number(IS_EXAMPLE.test(file));
  const seen = new Set(taken);
  return (await readTexts(base, (path) => ENV_FILE.test(path)))
    .sort((a, b) => rank(a) - rank(b))
    .map(({ file, text }) => {
      const variables = expanded(text).filter(([name]) => !seen.has(name) && seen.add(name));
      return { file, variables: Object.fromEntries(variables), isExample: IS_EXAMPLE.test(file) };
    });
}

/** Fills in a file's own variables, once. A value that needs more than that is left out. */
function expanded(text: string): [string, string][] {
  const written = new Map(
    Object.entries(parseEnv(text)).map(([name, it = '']) => [name, it.slice(0, MAX_VALUE_CHARS + 1)]),
  );
  return [...written].flatMap(([name, raw]): [string, string][] => {
    const value = raw.replace(/\$\{(\w+)\}/g, (reference, other) => written.get(other) ?? reference);
    return value.length <= MAX_VALUE_CHARS && !/\$\{|\0/.test(value) ? [[name, value]] : [];
  });
}

async function readTexts(base: TreeFiles, matches: (path: string) => boolean): Promise<Text[]> {
  const wanted = base.entries
    .filter(({ path, size }) => size <= MAX_FILE_BYTES && matches(path) && !NOT_THE_PROJECT.test(path))
    .sort((a, b) => a.path.split('/').length - b.path.split('/').length)
    .slice(0, MAX_FILES);
  const texts: Text[] = [];
  if (wanted.length === 0) return texts;
  for await (const { file, bytes } of base.readMany(wanted)) {
    texts.push({ file: file.path, text: new TextDecoder().decode(bytes).replaceAll('\r\n', '\n') });
  }
  return texts;
}
