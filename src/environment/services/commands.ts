// Reads what CI's own commands do to the servers that its runner has installed.
import type { Step } from '../ci/facts.ts';
import { type Mention, SERVER_NAMES, type ServerName } from './mention.ts';

const MAX_LINE_CHARS = 1000;
const UNITS: Readonly<Record<ServerName, string>> = {
  postgres: 'postgresql',
  mysql: '(?:mysql|mariadb)',
  redis: 'redis(?:-server)?',
  mongodb: 'mongo(?:d|db)',
};
/** Debian starts a server when it is installed. */
const STARTS: Readonly<Record<ServerName, RegExp>> = {
  postgres: /\bpg_ctl(?:cluster)?\b.*\bstart\b/,
  mysql: /\bapt(?:-get)? .*\binstall\b.* mysql-server\b/,
  redis: /\bapt(?:-get)? .*\binstall\b.* redis(?:-server)?(?: |$)|^(?:sudo )?redis-server .*(?:--daemonize|&$)/,
  mongodb: /^(?:sudo )?mongod .*(?:--fork|&$)/,
};
/** The password of `root` on GitHub's runners. */
const RUNNER_ROOT_PASSWORD = 'root';
const NAME = String.raw`(?:if not exists )?[\\"'\x60]*([\w-]+)`;
const CREATE_DATABASE = new RegExp(`create database ${NAME}`, 'gi');
const CREATE_USER = new RegExp(`create (?:user|role) ${NAME}(?:[^;]*?(?:password|by) [\\\\"']+([^\\\\"']*))?`, 'gi');
const OPTION_WITH_VALUE = /\s(?:-[hpUOETlD]|--(?:host|port|username|owner|encoding|template))\s+\S+/g;

/** The servers that the steps start. */
export function startedBy(steps: readonly Step[]): Mention[] {
  return linesOf(steps).flatMap(({ line, file }) =>
    SERVER_NAMES.filter((use) => STARTS[use].test(line) || startsUnit(line, UNITS[use])).map((use) => ({
      use,
      file,
      port: Number(/--port[ =](\d+)/.exec(line)?.[1]),
      rootPassword: file.startsWith('.github/') ? RUNNER_ROOT_PASSWORD : undefined,
    })),
  );
}

/** The databases and accounts that the steps create, on whichever port. */
export function createdBy(steps: readonly Step[]): Mention[] {
  return linesOf(steps).flatMap(({ line, file }): Mention[] => {
    const [, program, rest = ''] = /\b(psql|createdb|createuser|mysql|mysqladmin)(\s.*)/.exec(line) ?? [];
    if (program === undefined) return [];
    const server = { use: program.startsWith('mysql') ? 'mysql' : 'postgres', file } as const;
    const operand = /\s["']?(\w[\w-]*)/.exec(rest.replace(OPTION_WITH_VALUE, '').replace(/[;&|].*/, ''))?.[1];
    if (program === 'createdb') return [{ ...server, databases: [operand] }];
    if (program === 'createuser') return [{ ...server, user: operand }];
    if (program === 'mysqladmin') return [{ ...server, databases: [/\screate ([\w-]+)/.exec(rest)?.[1]] }];
    // PostgreSQL reads a name without quotes in lower case.
    const nameIn = ([statement, name = '']: RegExpExecArray): string =>
      program === 'psql' && !statement.includes(`"${name}`) ? name.toLowerCase() : name;
    return [
      ...[...rest.matchAll(CREATE_DATABASE)].map((match) => ({ ...server, databases: [nameIn(match)] })),
      ...[...rest.matchAll(CREATE_USER)].map((match) => ({ ...server, user: nameIn(match), password: match[2] })),
    ];
  });
}

function startsUnit(line: string, unit: string): boolean {
  return new RegExp(String.raw`\b(?:systemctl (?:re)?start ${unit}|(?:service |init\.d/)${unit} (?:re)?start)\b`).test(
    line,
  );
}

function linesOf(steps: readonly Step[]): { line: string; file: string }[] {
  return steps.flatMap(({ run, file }) =>
    (run ?? '')
      .replaceAll('\\\n', ' ')
      .split(/\n|&&/)
      .map((line) => ({ line: line.slice(0, MAX_LINE_CHARS).trim(), file }))
      .filter(({ line }) => !line.startsWith('#')),
  );
}
