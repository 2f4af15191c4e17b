// Reads a container as its image's entry point would.
import type { Requirement } from '../../core/task/runtimes.ts';
import { ENGINES } from '../../languages/servers/index.ts';
import { shorten } from '../../lib/text.ts';
import type { DeclaredContainer } from '../ci/facts.ts';
import type { Mention, ServerName } from './mention.ts';

interface Image {
  /** Matches the last part of its name. */
  readonly name: RegExp;
  readonly use: ServerName;
  /** Finds the server's own version in the tag. Absent where the tag numbers another program. */
  readonly version?: RegExp;
  /** Whether the image has more than the server that is started, or is another program. */
  readonly differs?: true;
}

const LEADING = /^\d+(?:\.\d+)?/;
/** PostgreSQL's versions since 10 differ only in fixes after the first number. */
const POSTGRES = /^9\.\d|^\d+/;
const IMAGES: readonly Image[] = [
  { name: /^postgres(?:ql)?$/, use: 'postgres', version: POSTGRES },
  { name: /^postgis$/, use: 'postgres', version: POSTGRES, differs: true },
  {
    name: /^(?:pgvector|pgvecto-rs|timescaledb(?:-ha)?|paradedb)$/,
    use: 'postgres',
    version: /(?<=pg)\d+/,
    differs: true,
  },
  { name: /^mysql(?:-server)?$/, use: 'mysql', version: LEADING },
  { name: /^percona(?:-server)?$/, use: 'mysql', version: LEADING, differs: true },
  { name: /^mariadb$/, use: 'mysql', differs: true },
  { name: /^redis$/, use: 'redis', version: /^\d+/ },
  { name: /^(?:valkey|keydb|dragonfly|redis-stack(?:-server)?)$/, use: 'redis', differs: true },
  { name: /^mongo(?:db(?:-community-server)?)?$/, use: 'mongodb', version: LEADING },
];
const MAX_SHOWN_CHARS = 100;

/** The server that is started in place of a container. */
interface ContainerServer extends Mention {
  readonly requirements: readonly Requirement[];
}

/** Returns null for an image that no server can replace. Tests that reach it by its name use the port inside it. */
export function readContainer(container: DeclaredContainer, isReachedByName: boolean): ContainerServer | null {
  const [, name = '', tag = ''] =
    /([^/:]*)(?::([^/]*))?$/.exec(container.image.toLowerCase().replace(/@.*/s, '')) ?? [];
  const image = IMAGES.find((it) => it.name.test(name));
  if (!image) return null;
  const { use } = image;
  const { file, ports } = container;
  const version = image.version?.exec(tag)?.[0];
  const published = ports.find((it) => it.container === ENGINES[use].usualPort) ?? ports[0];
  return {
    use,
    file,
    port: isReachedByName ? published?.container : published?.host,
    ...accountsOf(use, container),
    requirements: [
      ...(version ? [{ runtime: use, kind: 'tested', version, file } as const] : []),
      ...(image.differs ? [{ runtime: use, kind: 'image', version: nameOf(container), file } as const] : []),
    ],
  };
}

export function missingNote(container: DeclaredContainer): string {
  const remedy = 'Tests that need it will fail, unless `services` in .github/agent.yml starts it with `run`.';
  return `${container.file} runs ${nameOf(container)}, which Redgreen cannot provide. ${remedy}`;
}

function nameOf({ image }: DeclaredContainer): string {
  return shorten(image.replace(/@.*/s, '').replace(/[^\w./:-]/g, '?'), MAX_SHOWN_CHARS);
}

/** Knows the variables of the official images and of Bitnami's. */
function accountsOf(use: ServerName, { env, command }: DeclaredContainer): Partial<Mention> {
  const value = (name: RegExp): string | undefined =>
    Object.entries(env).find(([key, it]) => it && name.test(key))?.[1];
  const option = (name: string): string | undefined =>
    new RegExp(String.raw`--${name}["']?[ =]+["']?([^\s"'$]+)`).exec(command ?? '')?.[1];
  switch (use) {
    case 'postgres': {
      const user = value(/^POSTGRES(?:QL)?_USER(?:NAME)?$/);
      const database = value(/^POSTGRES(?:QL)?_(?:DB|DATABASE)$/);
      return { user, password: value(/^POSTGRES(?:QL)?_PASSWORD$/), databases: [database ?? user] };
    }
    case 'mysql':
      return {
        user: value(/^(?:MYSQL|MARIADB)_USER$/)?.replace(/^root$/, ''),
        password: value(/^(?:MYSQL|MARIADB)_PASSWORD$/),
        rootPassword: value(/^(?:MYSQL|MARIADB)_ROOT_PASSWORD$/),
        databases: [value(/^(?:MYSQL|MARIADB)_DATABASE$/)],
      };
    case 'redis':
      return { password: option('requirepass') ?? value(/^(?:REDIS|VALKEY)_PASSWORD$/) };
    case 'mongodb':
      return {
        user: value(/^MONGO(?:DB)?_(?:INITDB_)?(?:ROOT_)?USER(?:NAME)?$/),
        password: value(/^MONGO(?:DB)?_(?:INITDB_)?(?:ROOT_)?PASSWORD$/),
        databases: [value(/^MONGO(?:DB)?_(?:INITDB_)?DATABASE$/)],
        replicaSet: option('replSet') ?? value(/^MONGODB_REPLICA_SET_NAME$/),
      };
  }
}
