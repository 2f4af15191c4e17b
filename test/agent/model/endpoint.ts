import { json } from 'node:stream/consumers';
import { createModels } from '../../../src/agent/model/models.ts';
import { readModelCatalog } from '../../../src/config/models.ts';
import { listen, sendJson } from '../../support/http.ts';

export const KEY = 'canary-key-1234';

const sse = (events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
const openStream = (response) => response.writeHead(200, { 'content-type': 'text/event-stream' });

export const stream =
  (...events) =>
  (response) =>
    openStream(response).end(sse(events));
export const stall =
  (onSent, ...events) =>
  (response) =>
    openStream(response).write(sse(events), onSent);
export const refuse =
  (status, body, headers = {}) =>
  (response) =>
    sendJson(response, status, body, headers);
export const delta = (fields, finish = null) => ({ choices: [{ delta: fields, finish_reason: finish }] });
export const hello = stream(delta({ content: 'Hello' }, 'stop'));

/** Loopback endpoints that give the replies in order, the last one for ever. */
export function useEndpoints() {
  const servers = [];
  afterEach(() => Promise.all(servers.splice(0).map((server) => server.close())));

  return async (replies, { env = {}, price = null, idleTimeoutMs } = {}) => {
    const requests = [];
    const server = await listen(async (request, response) => {
      const body = request.method === 'GET' ? undefined : await json(request);
      requests.push({ url: request.url, headers: request.headers, body });
      replies[Math.min(requests.length, replies.length) - 1](response);
    });
    servers.push(server);
    const catalog = readModelCatalog({
      AGENT_MODEL: 'tiny',
      OPENAI_BASE_URL: `${server.url}/v1`,
      OPENAI_API_KEY: KEY,
      ...env,
    });
    const models = createModels({ ...catalog, primary: { ...catalog.primary, price } }, [1, 1], idleTimeoutMs);
    const model = models.pick({ taskId: 'task-7', stage: 'code', tier: 'primary' });
    const ask = (request = {}) =>
      model.complete({
        messages: [{ role: 'user', text: 'Hi' }],
        tools: [],
        signal: new AbortController().signal,
        ...request,
      });
    return { server, requests, models, ask };
  };
}
