import { PROXY_SOCKET } from './mounts.ts';

/** Above the ports that the kernel hands out, so no server in a box gets it by chance. */
const PORT = 63_128;

export const BRIDGE_URL = `http://127.0.0.1:${PORT}`;

/** Package managers know only proxies on TCP, and a unix socket is the only way out of the network namespace. */
const BRIDGE = `
const fs = require('node:fs');
const net = require('node:net');
net.createServer({ allowHalfOpen: true }, (client) => {
  const proxy = net.connect({ path: '${PROXY_SOCKET}', allowHalfOpen: true });
  client.on('error', () => proxy.destroy()).pipe(proxy);
  proxy.on('error', () => client.destroy()).pipe(client);
}).listen(${PORT}, '127.0.0.1', () => {
  fs.writeSync(1, 'listening');
  fs.closeSync(1);
  fs.openSync('/dev/null', 'w'); // or the next socket would be taken for standard output
});`;

/** The substitution returns when the bridge closes its output, so the command never finds the port shut. */
const START_BRIDGE = '[ "$("$1" -e "$2" </dev/null &)" = listening ] && shift 2 && exec "$@"';

/** Goes before a command, and leaves the bridge running beside it. */
export function bridgeWrapper(node: string): string[] {
  return ['/bin/sh', '-c', START_BRIDGE, 'bridge', node, BRIDGE];
}
