import { quote } from '../shell-line.ts';
import type { Engine, PlacedServer } from './engine.ts';

const SUPERUSER = 'postgres';
/** Besides speed, these allow what a repository would otherwise turn on with its own configuration file. */
const SETTINGS = [
  ...['fsync=off', 'synchronous_commit=off', 'full_page_writes=off', 'max_wal_size=256MB', 'timezone=UTC'],
  ...['listen_addresses=localhost', 'unix_socket_directories=/tmp'],
  ...['max_connections=300', 'max_prepared_transactions=50', 'wal_level=logical'],
];

/** The repository's own `PG…` variables may name an account or a database that does not exist yet. */
function client(program: string, { port }: PlacedServer): string {
  return `PGSSLMODE=disable PGOPTIONS= ${program} -q -h 127.0.0.1 -p ${port} -U ${SUPERUSER} -d postgres`;
}

/** It trusts every connection, so tests get in with whatever password they were written for. */
export const postgres: Engine = {
  usualPort: 5432,
  template: {
    version: 'postgres --version',
    create: `initdb -D "$data" -U ${SUPERUSER} --auth=trust --encoding=UTF8 --nosync`,
  },
  stopSignal: 'QUIT',
  run: ({ port }) => `postgres -D "$data" -p ${port} ${SETTINGS.map((setting) => `-c ${setting}`).join(' ')}`,
  ready: (server) => client('pg_isready', server),
  configure(server: PlacedServer): string[] {
    const user = server.user ?? SUPERUSER;
    // As in the official image, an account with no database named gets one of its own name.
    const databases = new Set(server.databases.length > 0 ? server.databases : [user]);
    const statements = [
      ...(user === SUPERUSER ? [] : [`CREATE ROLE "${user}" SUPERUSER CREATEDB CREATEROLE REPLICATION LOGIN;`]),
      ...(server.password ? [`ALTER ROLE "${user}" PASSWORD '${server.password.replaceAll("'", "''")}';`] : []),
      ...[...databases]
        .filter((name) => !/^(postgres|template[01])$/.test(name))
        .map((name) => `CREATE DATABASE "${name}" OWNER "${user}";`),
    ];
    return [`echo ${quote(statements.join(' '))} | ${client('psql -X -v ON_ERROR_STOP=1', server)}`];
  },
  clientDefaults: ({ port, user }) => ({ PGHOST: 'localhost', PGPORT: String(port), PGUSER: user ?? SUPERUSER }),
};
