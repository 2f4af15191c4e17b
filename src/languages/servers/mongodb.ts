// MongoDB's shell is not part of its package, so the few commands that set it up are sent as bytes.
import type { Engine, PlacedServer } from './engine.ts';

type Value = string | number | Document | readonly Value[];
interface Document {
  readonly [key: string]: Value;
}

const OP_MSG = 2013;
/** The fields `ok: 1.0` and `ismaster: true` of a reply, in hexadecimal. */
const OK = '016f6b00000000000000f03f';
const IS_PRIMARY = '0869736d61737465720001';
const POLL_SECONDS = 0.05;

function int32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeInt32LE(value);
  return bytes;
}

/** Prefixes the parts with their length, which counts itself. */
function sized(...parts: Buffer[]): Buffer {
  const body = Buffer.concat(parts);
  return Buffer.concat([int32(body.length + 4), body]);
}

function bson(document: Document | readonly Value[]): Buffer {
  const fields = Object.entries(document).flatMap(([key, value]: [string, Value]) => {
    const label = (type: number): Buffer => Buffer.from(`${String.fromCharCode(type)}${key}\0`);
    if (typeof value === 'number') return [label(0x10), int32(value)];
    if (typeof value === 'string') return [label(0x02), int32(Buffer.byteLength(value) + 1), Buffer.from(`${value}\0`)];
    return [label(Array.isArray(value) ? 0x04 : 0x03), bson(value)];
  });
  return sized(...fields, Buffer.alloc(1));
}

/** Returns a line of bash that sends the command, and succeeds if the reply has the field. */
function send({ port }: PlacedServer, command: Document, field = OK): string {
  const message = sized(int32(1), int32(0), int32(OP_MSG), int32(0), Buffer.alloc(1), bson(command));
  const write = `printf '${message.toString('hex').replace(/../g, '\\x$&')}' >&3`;
  const read = 'head -c $(($(dd bs=1 count=4 <&3 2>/dev/null | od -An -tu4) - 4)) <&3';
  return `(exec 3<>/dev/tcp/127.0.0.1/${port} && ${write} && ${read} | od -An -v -tx1 | tr -d ' \\n' | grep -q ${field})`;
}

/** It never demands a login, and accepts the account in `admin` and in each of the databases. */
export const mongodb: Engine = {
  usualPort: 27_017,
  stopSignal: 'KILL',
  programVariables: { MONGOMS_SYSTEM_BINARY: 'mongod' },
  run: ({ port, replica_set }) =>
    [
      `mongod --dbpath "$data" --bind_ip 127.0.0.1 --port ${port} --wiredTigerCacheSizeGB 0.25 --quiet`,
      '--setParameter diagnosticDataCollectionEnabled=false',
      ...(replica_set === null ? [] : [`--replSet ${replica_set} --oplogSize 128`]),
    ].join(' '),
  ready: (server) => send(server, { ping: 1, $db: 'admin' }),
  configure(server: PlacedServer): string[] {
    const { port, user, password, databases, replica_set } = server;
    const lines: string[] = [];
    if (replica_set !== null) {
      const members = [{ _id: 0, host: `localhost:${port}` }];
      const isPrimary = send(server, { isMaster: 1, $db: 'admin' }, IS_PRIMARY);
      lines.push(
        send(server, { replSetInitiate: { _id: replica_set, members }, $db: 'admin' }),
        `until ${isPrimary}; do [ $SECONDS -le $deadline ] || exit 1; sleep ${POLL_SECONDS}; done`,
      );
    }
    if (!user || !password) return lines;
    const account = { createUser: user, pwd: password, roles: [{ role: 'root', db: 'admin' }] };
    return [...lines, ...[...new Set(['admin', ...databases])].map(($db) => send(server, { ...account, $db }))];
  },
};
