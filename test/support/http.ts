// Helpers that the loopback servers share.
import http from 'node:http';

export async function listen(handler) {
  const server = http.createServer(handler);
  server.keepAliveTimeout = 120_000;
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { port } = server.address();
  const close = () =>
    new Promise((resolve) => {
      server.close(resolve);
      server.closeAllConnections();
    });
  return { port, url: `http://127.0.0.1:${port}`, close };
}

export async function readBody(request) {
  const chunks = [];
  for await (const chunk of request) chunks.push(chunk);
  return Buffer.concat(chunks);
}

export function sendEvents(response, lines) {
  response.writeHead(200, { 'content-type': 'text/event-stream' }).end(lines.map((line) => `${line}\n\n`).join(''));
}

/** A BigInt goes out as a bare number, as GitHub's delivery ids do. */
export function toJson(body) {
  const text = JSON.stringify(body, (_, value) => (typeof value === 'bigint' ? `bigint:${value}` : value));
  return text?.replace(/"bigint:(\d+)"/g, '$1');
}

export function sendJson(response, status, body, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json; charset=utf-8', ...headers }).end(toJson(body));
}
