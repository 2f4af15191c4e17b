import { once } from 'node:events';
import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import { APIConnectionError, APIError } from 'openai';
import type { ModelSpec } from '../../../config/models.ts';
import { explainFailure } from '../failure.ts';
import type { Body } from '../json.ts';
import { parseJson } from '../json.ts';
import { send } from '../transport.ts';
import type { ModelReply } from '../types.ts';
import { AnswerReader } from './answer.ts';
import type { ModelApi } from './apis.ts';

/** A shorter secret is not redacted, because it is a placeholder such as `none`, which an answer may well contain. */
const MIN_SECRET_LENGTH = 12;
const ANSWER_HEADERS = ['content-type', 'retry-after', 'retry-after-ms'];

export interface ForwardedCall {
  readonly model: ModelSpec;
  readonly api: ModelApi;
  readonly requestUrl: URL;
  readonly agentHeaders: IncomingHttpHeaders;
  readonly ownHeaders: Readonly<Record<string, string>>;
  readonly body: Body;
  /** Aborts when the agent hangs up. */
  readonly signal: AbortSignal;
}

/** Sends a call to the endpoint and streams the answer back. It leaves `response` open, unless the answer broke off. */
export async function forward(call: ForwardedCall, response: ServerResponse): Promise<ModelReply> {
  const { model, api, signal } = call;
  const reader = new AnswerReader(api, Buffer.byteLength(JSON.stringify(call.body)));
  let answer: Response;
  try {
    answer = await sendUpstream(call);
  } catch (cause) {
    // Charge an aborted call too, because the provider bills it.
    if (signal.aborted) return reader.close(false, model);
    const { error } = explainFailure(new APIConnectionError({ cause: cause as Error }), model);
    writeError(response, 502, error.message);
    return { ok: false, error };
  }
  if (!answer.ok) return forwardFailure(answer, model, response);

  writeHead(response, answer);
  try {
    for await (const lines of linesOf(answer, model.endpoint.secrets)) {
      reader.read(lines);
      if (!response.write(lines)) await once(response, 'drain', { signal });
    }
    return reader.close(true, model);
  } catch {
    response.destroy();
    return reader.close(false, model);
  }
}

/** Writes an error in a format that the clients of all four APIs can read. */
export function writeError(response: ServerResponse, status: number, message: string): ServerResponse {
  response.writeHead(status, { 'content-type': 'application/json' });
  response.write(JSON.stringify({ type: 'error', error: { type: 'invalid_request_error', code: status, message } }));
  return response;
}

/**
 * Passes the endpoint's error on, so the agent can adapt. A refusal is reworded, as it may quote part of the key. It
 * gets status 400, because Codex retries 401, 403 and 404.
 */
async function forwardFailure(answer: Response, model: ModelSpec, response: ServerResponse): Promise<ModelReply> {
  const text = (await Array.fromAsync(linesOf(answer, model.endpoint.secrets)).catch(() => [])).join('');
  const [errorBody] = [parseJson(text)].flat();
  const cause = APIError.generate(answer.status, errorBody ?? undefined, text, answer.headers);
  const { error } = explainFailure(cause, model);
  if (error.type === 'refused') writeError(response, 400, error.message);
  else writeHead(response, answer).write(text);
  return { ok: false, error };
}

function writeHead(response: ServerResponse, { status, headers }: Response): ServerResponse {
  response.writeHead(status, Object.fromEntries([...headers].filter(([name]) => ANSWER_HEADERS.includes(name))));
  response.flushHeaders();
  return response;
}

function sendUpstream({
  model,
  api,
  requestUrl,
  agentHeaders,
  ownHeaders,
  body,
  signal,
}: ForwardedCall): Promise<Response> {
  const { endpoint } = model;
  const { url, path } = api.target(endpoint.url, model.id, requestUrl);
  const forwardedHeaders = api.headers.flatMap((name) =>
    agentHeaders[name] ? [[name, String(agentHeaders[name])]] : [],
  );
  const keyHeader = api.keyHeader && endpoint.key ? { [api.keyHeader]: endpoint.key } : null;
  const headers = { ...Object.fromEntries(forwardedHeaders), ...keyHeader, ...ownHeaders };
  return send({ ...endpoint, url, key: keyHeader ? null : endpoint.key }, { path, headers, body, signal });
}

/** Yields whole lines as they arrive, so that neither an event nor an echo of a secret is ever split. */
async function* linesOf({ body }: Response, secrets: readonly string[]): AsyncGenerator<string> {
  const hide = (text: string): string =>
    secrets.reduce(
      (rest, secret) => (secret.length < MIN_SECRET_LENGTH ? rest : rest.replaceAll(secret, '[hidden]')),
      text,
    );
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
