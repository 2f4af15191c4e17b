import { once } from 'node:events';
import http2 from 'node:http2';
import { type Duplex, duplexPair } from 'node:stream';
import type Docker from 'dockerode';
import { UsageError } from '../../lib/usage-error.ts';
import { PROXY_PORT } from '../sockets.ts';
import type { Daemon } from './daemon.ts';

const MAX_CONNECTIONS = 256;
const START_TIMEOUT_MS = 60_000;

/**
 * The relay listens on the proxy port and forwards each connection as an HTTP/2 stream over its standard input and
 * output, because a daemon in a virtual machine cannot share a socket with the host. It opens the session only after it
 * listens, and exits when its input ends.
 */
const RELAY_SCRIPT = `
const { Duplex } = require('node:stream');
let session;
require('node:net').createServer({ allowHalfOpen: true }, (client) => {
  const stream = session.request({ ':method': 'POST' });
  client.on('error', () => stream.destroy()).pipe(stream);
  stream.on('error', () => client.destroy()).on('close', () => client.end()).pipe(client);
}).listen(${PROXY_PORT}, '127.0.0.1', () => {
  const createConnection = () => Duplex.from({ readable: process.stdin, writable: process.stdout });
  session = require('node:http2').connect('http://proxy', { createConnection }).on('close', process.exit);
});`;

export const RELAY_ARGV = ['node', '-e', RELAY_SCRIPT];

/** Runs the relay in a container of its own, and passes `use` the network mode that joins its network. */
export async function withRelay<T>(
  daemon: Daemon,
  options: Docker.ContainerCreateOptions,
  accept: (client: Duplex) => void,
  use: (networkMode: string) => Promise<T>,
): Promise<T> {
  const [sessionEnd, relayEnd] = duplexPair();
  const session = http2.performServerHandshake(sessionEnd, { settings: { maxConcurrentStreams: MAX_CONNECTIONS } });
  session.on('error', () => {});
  session.on('stream', (stream) => {
    stream.respond({ ':status': 200 });
    accept(asBytes(stream));
  });
  const listening = once(session, 'remoteSettings', { signal: AbortSignal.timeout(START_TIMEOUT_MS) }).then(
    () => true,
    () => false,
  );
  await using cleanUp = new AsyncDisposableStack();
  cleanUp.defer(() => session.destroy());
  const relay = await daemon.start(options, (stream, chunk) => stream === 'stdout' && relayEnd.write(chunk));
  cleanUp.defer(relay.remove);
  relayEnd.pipe(relay.stdin);
  if (!(await Promise.race([listening, relay.exited().then(() => false)]))) {
    throw new UsageError(
      'The relay to the proxy did not start: the first image in AGENT_IMAGES needs Node 18 or later.',
    );
  }
  return await use(`container:${relay.id}`);
}

/**
 * Wraps the stream so that it receives only buffers, because strings that an HTTP server writes straight to an HTTP/2
 * stream can arrive as unrelated memory.
 */
function asBytes(stream: http2.ServerHttp2Stream): Duplex {
  const [inner, outer] = duplexPair();
  for (const side of [stream, inner, outer]) side.on('error', () => {});
  stream.pipe(inner).pipe(stream);
  stream.once('close', () => outer.destroy());
  outer.once('close', () => outer.writableFinished || stream.destroy());
  return outer;
}
