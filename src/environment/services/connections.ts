// Reads how tests connect to a server: by a URL, or by a group of variables such as `DB_HOST` and `DB_USER`.
import { unescape as decode } from 'node:querystring';
import { ENGINES } from '../../languages/servers/index.ts';
import { type Mention, SERVER_NAMES, type ServerName } from './mention.ts';

export type Variables = Readonly<Record<string, string>>;

export interface Connection extends Mention {
  /** The variables that say so. */
  readonly variables: Variables;
}

const LOOPBACK = '127.0.0.1';
const WORDS: Readonly<Record<ServerName, RegExp>> = {
  postgres: /postg(?:res|is)|pgsql|psql|(?:^|_)pg/i,
  mysql: /mysql|maria/i,
  redis: /redis|valkey/i,
  mongodb: /mongo/i,
};
/** Captures the scheme, the user, the password, the host, the port, the database and the query. */
const SERVER_URL =
  /\b(postgres(?:ql)?|postgis|pgsql|psql|mysql2?|mariadb|redis|mongodb)(?:\+(?!srv)\w{1,20})?:\/\/(?:([^\s:@/"'`]{0,100})(?::([^\s@/"'`]{0,200}))?@)?([\w.-]{1,100})(?::(\d{1,5}))?(?:\/([\w-]{0,100}))?(\?[^\s"'`]{0,500})?/g;
const HOST_VARIABLE = /^(\w*?)(?:HOST(?:NAME)?|SERVER)$/;
const ADDRESS_VARIABLE = /(?:HOST(?:NAME)?|SERVER|ADDR(?:ESS)?)S?$/i;
/** A host in a URL, in a DSN of Go's MySQL driver, or in one of libpq's. */
const HOST_IN_VALUE = /(?<=@|\/\/|tcp\(|\bhost=)[\w.-]+(?![^\s/?]*@)/g;

/** A name without a dot can only be this machine's or a container's. */
function isLocal(host: string): boolean {
  return /^(?:[\w-]+|127\.0\.0\.1|0\.0\.0\.0|host\.docker\.internal)$/.test(host);
}

/** The URLs of local servers in any text. */
export function urlsIn(text: string, file: string): (Mention & { readonly host: string })[] {
  return [...text.matchAll(SERVER_URL)].flatMap(([, scheme = '', user, password, host = '', port, database, query]) => {
    const use = SERVER_NAMES.find((name) => WORDS[name].test(scheme));
    if (!use || !isLocal(host)) return [];
    const options = new URLSearchParams(query);
    return {
      use,
      file,
      host,
      port: Number(port),
      user: decode(user ?? options.get('user') ?? '') || undefined,
      password: decode(password ?? options.get('password') ?? ''),
      databases: [database, options.get('authSource') ?? undefined],
      replicaSet: options.get('replicaSet') ?? undefined,
    };
  });
}

/**
 * The connections to local servers, with variables in which their hosts are the loopback address. `usual` is the server
 * that a group means if it names none.
 */
export function connectionsIn(variables: Variables, file: string, usual?: ServerName): Connection[] {
  return Object.entries(variables).flatMap(([name, value]): Connection[] => {
    const prefix = HOST_VARIABLE.exec(name)?.[1];
    if (prefix && isLocal(value)) {
      const group = Object.entries(variables).filter(([other]) => other.startsWith(prefix));
      return readGroup(
        prefix,
        { ...Object.fromEntries(group), ...onLoopback({ [name]: value }, [value]) },
        file,
        usual,
      );
    }
    return urlsIn(value, file).map((url) => ({ ...url, variables: onLoopback({ [name]: value }, [url.host]) }));
  });
}

function readGroup(prefix: string, variables: Variables, file: string, usual?: ServerName): Connection[] {
  const part = (...ends: string[]): string | undefined => ends.map((end) => variables[prefix + end]).find(Boolean);
  const port = Number(part('PORT'));
  const named = `${prefix} ${part('CONNECTION', 'ENGINE', 'DIALECT', 'DRIVER', 'CLIENT', 'TYPE') ?? ''}`;
  const isDatabase = /(?:^|_)(?:DB|DATABASE|SQL)_?$/.test(prefix) && !/sqlite/i.test(named);
  const use =
    SERVER_NAMES.find((name) => WORDS[name].test(named) || ENGINES[name].usualPort === port) ??
    (isDatabase ? usual : undefined);
  if (!use) return [];
  const [user, password] = [part('USER', 'USERNAME'), part('PASSWORD', 'PASS')];
  return [{ use, file, port, user, password, databases: [part('DB', 'DATABASE', 'NAME', 'DBNAME')], variables }];
}

/** Replaces these hosts wherever a variable uses one as an address. */
export function onLoopback(variables: Variables, hosts: readonly string[]): Variables {
  const replace = (host: string): string => (host !== 'localhost' && hosts.includes(host) ? LOOPBACK : host);
  const rewrite = (name: string, value: string): string =>
    ADDRESS_VARIABLE.test(name) && /^[\w.-]+(?::\d+)?$/.test(value)
      ? value.replace(/^[^:]+/, replace)
      : value.replace(HOST_IN_VALUE, replace);
  return Object.fromEntries(Object.entries(variables).map(([name, value]) => [name, rewrite(name, value)]));
}
