// A model server that plays scripts, in OpenAI's dialects and in Anthropic's.
import { randomBytes } from 'node:crypto';
import { listen, readBody, sendJson } from '../http.ts';
import { chat } from './chat.ts';
import { errorInHistory } from './history.ts';
import { Messages } from './messages.ts';
import { apiError } from './quirks.ts';
import { responses } from './responses.ts';
import { Script } from './script.ts';

export const MODEL = 'scripted-model';

const CARD = { id: MODEL, object: 'model', created: 0, owned_by: 'redgreen' };
const LISTINGS = { 'GET /v1/models': { object: 'list', data: [CARD] }, [`GET /v1/models/${MODEL}`]: CARD };
const PROBE_ANSWER = { message: { content: 'OK' }, finish: 'stop' };

const textOf = (content) =>
  Array.isArray(content) ? content.map((part) => part.text ?? '').join('\n') : (content ?? '');
const tokensIn = (value) => Math.ceil(JSON.stringify(value).length / 4);

export class ModelServer {
  apiKey = randomBytes(20).toString('hex');
  /** Gets every task not seen before. A known task stays with the script that it began under. */
  script = new Script();
  /** The requests that the fake does not implement. */
  gaps = [];
  #scriptsByTask = new Map();
  #dialects = {
    'POST /v1/chat/completions': chat,
    'POST /v1/responses': responses,
    'POST /v1/messages': new Messages(),
  };

  static async start() {
    const model = new ModelServer();
    const server = await listen((request, response) =>
      model.#serve(request, response).catch((error) => {
        if (request.complete) model.gaps.push(`${request.url} broke the fake model server: ${error.message}`);
        response.destroy();
      }),
    );
    return Object.assign(model, server);
  }

  async #serve(incoming, response) {
    const refuse = ({ status, body, headers }) => sendJson(response, status, body, headers);
    const route = `${incoming.method} ${incoming.url}`;
    if (incoming.headers.authorization !== `Bearer ${this.apiKey}`)
      return refuse(apiError(401, 'invalid_api_key', 'Incorrect API key provided.'));
    if (LISTINGS[route]) return sendJson(response, 200, LISTINGS[route]);
    const dialect = this.#dialects[route];
    if (!dialect) {
      this.gaps.push(route);
      return refuse(apiError(404, 'unknown_url', 'Unknown request URL.'));
    }

    const request = describe(incoming.headers, JSON.parse(await readBody(incoming)), dialect);
    const isSample = ['reproduce', 'code'].includes(request.stage);
    const isStage = isSample || request.tools.some(({ name }) => name === 'submit');
    const turn = isStage ? await this.#play(request) : PROBE_ANSWER;
    if (request.refusal) return refuse(request.refusal);
    const usage = { input: request.tokens + (turn.extraTokens ?? 0), output: tokensIn(turn.message) };
    return dialect.reply(response, request.body, turn, usage);
  }

  /** Returns the script's next turn, or sets `request.refusal`. */
  async #play(request) {
    const { stage, task, messages } = request;
    if (task && !this.#scriptsByTask.has(task)) this.#scriptsByTask.set(task, this.script);
    const script = this.#scriptsByTask.get(task) ?? this.script;
    script.requests.push(request);

    const violation =
      stage && task
        ? (request.error ?? errorInHistory(messages))
        : 'The x-agent-stage or x-agent-task header is missing.';
    if (violation) script.violations.push(`${stage}: ${violation}`);
    request.refusal = violation
      ? apiError(400, null, violation)
      : script.quirks.map((quirk) => quirk.refuse(request)).find(Boolean);
    if (request.refusal) return undefined;
    const turn = await script.answer(request);
    for (const quirk of script.quirks) quirk.decorate?.(turn.message);
    return turn;
  }
}

function describe(headers, body, dialect) {
  const { messages, tools, error } = dialect.read(body, headers);
  return {
    body,
    messages,
    tools,
    error,
    stage: headers['x-agent-stage'],
    task: headers['x-agent-task'],
    tokens: tokensIn([messages, tools]),
    text: messages
      .filter(({ role }) => role !== 'assistant')
      .map(({ content }) => textOf(content))
      .join('\n'),
    results: messages
      .filter(({ role }) => role === 'tool')
      .map((message) => ({ id: message.tool_call_id, content: textOf(message.content) })),
  };
}
