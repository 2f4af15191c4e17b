import { once } from 'node:events';
import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import { APIConnectionError, APIError } from 'openai';
import type { ModelSpec } from '../../../config/models.ts';
import { explainFailure } from '../failure.ts';
import { parseJson } from '../json.ts';
import { send } from '../send.ts';
import type { ModelReply } from '../types.ts';
import { Tally } from './tally.ts';
import type { Body, Wire } from './wire.ts';

/** Servers that check no key are given words like `none`, which an answer may well hold. */
const MIN_SECRET_LENGTH = 12;
const ANSWER_HEADERS = ['content-type', 'retry-after', 'retry-after-ms'];
/** The agent reads the answer. To the tolls it is only its cost. */
const UNREAD = { role: 'assistant', text: '', calls: [] } as const;

export interface Call {
  readonly model: ModelSpec;
  readonly wire: Wire;
  readonly asked: URL;
  readonly agentHeaders: IncomingHttpHeaders;
  readonly ownHeaders: Readonly<Record<string, string>>;
  readonly body: Body;
  /** Aborts when the agent hangs up. */
  readonly signal: AbortSignal;
}

/** Sends a call to the endpoint and streams the answer back. It leaves `response` open, unless the answer broke off. */
export async function passOn(call: Call, response: ServerResponse): Promise<ModelReply> {
  const { model, wire, signal } = call;
  const tally = new Tally(wire, Buffer.byteLength(JSON.stringify(call.body)));
  const spent = (isWhole: boolean): ModelReply => ({
    ok: true,
    turn: UNREAD,
    cutOff: !isWhole,
    usage: tally.close(isWhole, model.price),
  });
  let answer: Response;
  try {
    answer = await sendOn(call);
  } catch (cause) {
    // The provider bills a call that is given up, too.
    if (signal.aborted) return spent(false);
    const { fault } = explainFailure(new APIConnectionError({ cause: cause as Error }), model);
    writeError(response, 502, fault.message);
    return { ok: false, fault };
  }
  if (!answer.ok) return passOnFailure(answer, model, response);

  writeHead(response, answer);
  try {
    for await (const lines of linesOf(answer, model.endpoint.key)) {
      tally.read(lines);
      if (!response.write(lines)) await once(response, 'drain', { signal });
    }
    return spent(true);
  } catch {
    response.destroy();
    return spent(false);
  }
}

/** In a form that the clients of all four APIs read. */
export function writeError(response: ServerResponse, status: number, message: string): ServerResponse {
  response.writeHead(status, { 'content-type': 'application/json' });
  response.write(JSON.stringify({ type: 'error', error: { type: 'invalid_request_error', code: status, message } }));
  return response;
}

/** An agent needs the endpoint's own words to shorten or repeat a request. Those about a key may quote part of it. */
async function passOnFailure(answer: Response, model: ModelSpec, response: ServerResponse): Promise<ModelReply> {
  const text = (await Array.fromAsync(linesOf(answer, model.endpoint.key)).catch(() => [])).join('');
  const [said] = [parseJson(text)].flat();
  const error = APIError.generate(answer.status, said ?? undefined, text, answer.headers);
  const { fault } = explainFailure(error, model);
  if (fault.type === 'refused') writeError(response, answer.status, fault.message);
  else writeHead(response, answer).write(text);
  return { ok: false, fault };
}

function writeHead(response: ServerResponse, { status, headers }: Response): ServerResponse {
  response.writeHead(status, Object.fromEntries([...headers].filter(([name]) => ANSWER_HEADERS.includes(name))));
  response.flushHeaders();
  return response;
}

function sendOn({ model, wire, asked, agentHeaders, ownHeaders, body, signal }: Call): Promise<Response> {
  const { endpoint } = model;
  const { url, path } = wire.target(endpoint.url, model.id, asked);
  const passed = wire.headers.flatMap((name) => (agentHeaders[name] ? [[name, String(agentHeaders[name])]] : []));
  const ownKey = wire.keyHeader && endpoint.key ? { [wire.keyHeader]: endpoint.key } : null;
  const headers = { ...Object.fromEntries(passed), ...ownKey, ...ownHeaders };
  return send({ ...endpoint, url, key: ownKey ? null : endpoint.key }, { path, headers, body, signal });
}

/** Whole lines as they come, so that neither an event nor an echo of the key is ever split. */
async function* linesOf({ body }: Response, key: string | null): AsyncGenerator<string> {
  const hide = (text: string): string =>
    key && key.length >= MIN_SECRET_LENGTH ? text.replaceAll(key, '[hidden]') : text;
  const decoder = new TextDecoder();
  let pending = '';
  for await (const chunk of body ?? []) {
    const text = decoder.decode(chunk, { stream: true });
    const end = text.lastIndexOf('\n') + 1;
    if (end > 0) yield hide(pending + text.slice(0, end));
    pending = end > 0 ? text.slice(end) : pending + text;
  }
  if (pending) yield hide(pending + decoder.decode());
}
