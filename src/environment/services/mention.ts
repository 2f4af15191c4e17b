// Several files may each say something about one server: its port, an account, a database.
import { MAX_DATABASES, type Server, serverSchema } from '../../core/task/settings.ts';
import { ENGINES } from '../../languages/servers/index.ts';

export type ServerName = Server['use'];
export const SERVER_NAMES = serverSchema.shape.use.options;

/** What one file says about a server. Every value is the repository's text, and may be invalid. */
export interface Mention {
  readonly use: ServerName;
  readonly file: string;
  readonly port?: number;
  readonly user?: string;
  readonly password?: string;
  readonly rootPassword?: string;
  readonly databases?: readonly (string | undefined)[];
  readonly replicaSet?: string;
}

/** The accounts that exist without being asked for. */
const BUILT_IN_USERS: Partial<Record<ServerName, string>> = { postgres: 'postgres', mysql: 'root' };

export function portOf({ use, port }: Mention): number {
  return port && serverSchema.shape.port.safeParse(port).success ? port : ENGINES[use].usualPort;
}

export function isSameServer(a: Mention, b: Mention): boolean {
  return a.use === b.use && portOf(a) === portOf(b);
}

/** Joins what is said about one server. The earlier mention wins, and a value that `agent.yml` would refuse is dropped. */
export function serverOf(first: Mention, mentions: readonly Mention[]): Server {
  const { use } = first;
  const { shape } = serverSchema;
  const isName = (name: string | undefined): name is string => !!name && shape.user.safeParse(name).success;
  const passwordAmong = (passwords: readonly (string | undefined)[]): string | undefined =>
    passwords.find((it) => it && shape.password.safeParse(it).success);
  const isBuiltIn = ({ user }: Mention): boolean => user !== undefined && user === BUILT_IN_USERS[use];
  const user = use === 'redis' ? undefined : mentions.find((it) => isName(it.user) && !isBuiltIn(it))?.user;
  const ofAccount = mentions.filter((it) => user === undefined || it.user === user);
  const databases = new Set(mentions.flatMap((it) => it.databases ?? []).filter(isName));
  return serverSchema.parse({
    use,
    port: portOf(first),
    user,
    password: use === 'mysql' && !user ? null : passwordAmong(ofAccount.map(({ password }) => password)),
    root_password:
      use === 'mysql' ? passwordAmong(mentions.map((it) => (isBuiltIn(it) ? it.password : it.rootPassword))) : null,
    databases: use === 'redis' ? [] : [...databases].slice(0, MAX_DATABASES),
    replica_set: use === 'mongodb' ? mentions.map(({ replicaSet }) => replicaSet).find(isName) : null,
  });
}
