import { quote } from '../shell-line.ts';
import type { Engine, PlacedServer } from './engine.ts';

const USUAL_PORT = 3306;
/** A version that does not know a `--loose-` option ignores it. */
const MYSQLD = [
  'mysqld --no-defaults --datadir="$data" --secure-file-priv= --innodb-use-native-aio=0',
  '--innodb-flush-log-at-trx-commit=0 --innodb-doublewrite=0 --skip-log-bin',
  '--loose-innodb-redo-log-capacity=16M --loose-innodb-log-file-size=8M --loose-mysqlx=OFF',
  '--loose-mysql-native-password=ON --character-set-server=utf8mb4',
].join(' ');

function socketOf({ port }: PlacedServer): string {
  return port === USUAL_PORT ? '/tmp/mysql.sock' : `/tmp/mysql-${port}.sock`;
}

function send(server: PlacedServer, statements: readonly string[]): string {
  const client = `mysql --no-defaults -h localhost --protocol=socket -S ${socketOf(server)} -u root`;
  return `MYSQL_PWD= ${client} -e ${quote(statements.join('; '))}`;
}

function literal(text: string): string {
  return `'${text.replace(/['\\]/g, '\\$&')}'`;
}

export const mysql: Engine = {
  usualPort: USUAL_PORT,
  template: { version: 'mysqld --version', create: `${MYSQLD} --initialize-insecure` },
  stopSignal: 'KILL',
  run: (server) =>
    `${MYSQLD} --bind-address=127.0.0.1 --port=${server.port} --socket=${socketOf(server)} --max-connections=300`,
  ready: (server) => send(server, ['SELECT 1']),
  configure(server: PlacedServer): string[] {
    const hasUser = server.user !== null && server.user !== 'root';
    const rootPassword = server.root_password ?? (hasUser ? null : server.password) ?? '';
    const accounts = [
      { account: "'root'@'localhost'", password: rootPassword },
      { account: "'root'@'%'", password: rootPassword },
      ...(hasUser ? [{ account: `'${server.user}'@'%'`, password: server.password ?? '' }] : []),
    ];
    const identify = (plugin: string): string[] =>
      accounts.map(({ account, password }) => `ALTER USER ${account} IDENTIFIED ${plugin}BY ${literal(password)}`);
    const statements = [
      ...server.databases.map((name) => `CREATE DATABASE IF NOT EXISTS \`${name}\``),
      ...accounts.map(({ account }) => `CREATE USER IF NOT EXISTS ${account}`),
      ...accounts.map(({ account }) => `GRANT ALL ON *.* TO ${account} WITH GRANT OPTION`),
    ];
    // Every client knows the older way to check a password, and some know no other. MySQL 9 no longer has it.
    const setPasswords = [identify('WITH mysql_native_password '), identify('')].map((it) => send(server, it));
    return [send(server, statements), `{ ${setPasswords.join(' 2>/dev/null || ')}; }`];
  },
  clientDefaults: (server) => ({ MYSQL_UNIX_PORT: socketOf(server), MYSQL_TCP_PORT: String(server.port) }),
};
