// Anthropic's Messages dialect, with signed thinking and a prompt cache that never expires.
import { hash } from 'node:crypto';
import { sendEvents } from '../http.ts';
import { blocksOf, errorInRequest, sign, unmarked } from './messages-rules.ts';

const LOOKBACK_BLOCKS = 20;
const MIN_CACHED_TOKENS = 1024;
const STOP_REASONS = { stop: 'end_turn', tool_calls: 'tool_use', length: 'max_tokens' };

export class Messages {
  #cache = new Set();

  /** Returns the request in the form of Chat Completions, which scripts read. */
  read(body, headers) {
    return {
      messages: [{ role: 'system', content: body.system }, ...body.messages.flatMap(toChat)],
      tools: (body.tools ?? []).map(({ input_schema: parameters, ...tool }) => ({ ...tool, parameters })),
      error: errorInRequest(body, headers),
    };
  }

  reply(response, body, { message, finish }, { output }) {
    const thinking = `Thinking after ${body.messages.length} messages.`;
    const thoughts = [
      { type: 'thinking', thinking, signature: sign(body, body.messages, thinking) },
      { type: 'redacted_thinking', data: sign(body, body.messages) },
    ];
    const calls = (message.tool_calls ?? []).map(({ id, function: { name, arguments: json } }) => ({
      type: 'tool_use',
      id,
      name,
      json,
    }));
    // Claude often writes a blank text before a call, and the API refuses to take it back.
    const blocks = [...(body.thinking ? thoughts : []), { type: 'text', text: message.content ?? '\n\n' }, ...calls];
    sendMessageEvents(
      response,
      messageEvents(blocks, STOP_REASONS[finish], { ...this.#bill(body), output_tokens: output }),
    );
  }

  /** Reads the longest cached prefix that ends shortly before a marker, and caches the prefix at each marker. */
  #bill(body) {
    let [key, tokens] = [unmarked([body.model, body.thinking]), 0];
    const prefixes = blocksOf(body).map((block) => {
      key = hash('sha1', key + unmarked(block));
      tokens += Math.ceil(unmarked(block).length / 4);
      return { key, tokens, marker: block.cache_control };
    });
    const marked = prefixes.filter((prefix) => prefix.marker && prefix.tokens >= MIN_CACHED_TOKENS);
    const reachable = marked.flatMap((prefix) =>
      prefixes.slice(0, prefixes.indexOf(prefix) + 1).slice(-LOOKBACK_BLOCKS),
    );
    const read = Math.max(0, ...reachable.filter((each) => this.#cache.has(each.key)).map((each) => each.tokens));
    const written = (marked.at(-1)?.tokens ?? 0) - read;
    for (const prefix of marked) this.#cache.add(prefix.key);
    return {
      input_tokens: tokens - read - written,
      cache_read_input_tokens: read,
      cache_creation_input_tokens: written,
      cache_creation: { ephemeral_1h_input_tokens: marked.at(-1)?.marker.ttl === '1h' ? written : 0 },
    };
  }
}

function toChat({ role, content }) {
  const ofType = (wanted) => content.filter(({ type }) => type === wanted);
  const calls = ofType('tool_use').map(({ id, name, input }) => ({
    id,
    function: { name, arguments: JSON.stringify(input) },
  }));
  const results = ofType('tool_result').map((block) => ({
    role: 'tool',
    tool_call_id: block.tool_use_id,
    content: block.content,
  }));
  return results.length === content.length
    ? results
    : [...results, { role, content: ofType('text'), tool_calls: calls }];
}

/** The events of one answer. A call has its arguments as text, in `json`. */
export function messageEvents(blocks, stopReason, usage = { input_tokens: 10, output_tokens: 5 }) {
  return [
    { type: 'message_start', message: { role: 'assistant', content: [], usage: { ...usage, output_tokens: 1 } } },
    ...blocks.flatMap((block, index) => {
      const [start, ...deltas] = piecesOf(block);
      return [
        { type: 'content_block_start', index, content_block: start },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ];
    }),
    {
      type: 'message_delta',
      delta: { stop_reason: stopReason },
      usage: { input_tokens: null, output_tokens: usage.output_tokens },
    },
    { type: 'message_stop' },
  ];
}

function piecesOf({ json, ...block }) {
  const halves = (type, field, text) => [text.slice(0, 2), text.slice(2)].map((half) => ({ type, [field]: half }));
  switch (block.type) {
    case 'text':
      return [{ type: 'text', text: '' }, ...halves('text_delta', 'text', block.text)];
    case 'tool_use':
      return [{ ...block, input: {} }, ...halves('input_json_delta', 'partial_json', json)];
    case 'thinking':
      return [
        { type: 'thinking', thinking: '', signature: '' },
        ...halves('thinking_delta', 'thinking', block.thinking),
        { type: 'signature_delta', signature: block.signature },
      ];
    default:
      return [block];
  }
}

export function sendMessageEvents(response, events) {
  sendEvents(
    response,
    events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}`),
  );
}
