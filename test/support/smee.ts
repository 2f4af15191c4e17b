// A smee channel. It answers 200 whether or not anyone listens, and passes on the parsed body rather than its bytes.
import { listen, readBody } from './http.ts';

export async function startSmee() {
  const listeners = new Set();
  const server = await listen(async (request, response) => {
    if (request.method === 'GET') {
      response.writeHead(200, { 'content-type': 'text/event-stream' }).write('event: ready\ndata: {}\n\n');
      listeners.add(response.on('close', () => listeners.delete(response)));
      return;
    }
    const message = { ...request.headers, body: JSON.parse(await readBody(request)), query: {}, timestamp: Date.now() };
    for (const listener of listeners) listener.write(`data: ${JSON.stringify(message)}\n\n`);
    response.end();
  });
  return { url: `${server.url}/channel`, listeners, [Symbol.asyncDispose]: server.close };
}
