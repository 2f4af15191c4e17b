// What a request needs so that the provider caches its prompt.
import { hash } from 'node:crypto';
import { z } from 'zod';
import { AZURE, isAt, OPENAI, OPENROUTER, speaksMessages } from '../../config/apis.ts';
import type { ModelSpec } from '../../config/models.ts';
import type { Body } from './json.ts';

/** Other servers may refuse a field that they do not know. */
const PROVIDERS_WITH_CACHE_KEY = [OPENAI, AZURE, OPENROUTER];

const objectsSchema = z.array(z.looseObject({}));

/**
 * Requests of the same `task` are routed to the same cache. `shared` is how the first message begins in the task's
 * other conversations too.
 */
export function withCaching(body: Body, { endpoint, cache }: ModelSpec, task: string, shared: string = ''): Body {
  const takesKey = !speaksMessages(endpoint.api) && PROVIDERS_WITH_CACHE_KEY.some((each) => isAt(each, endpoint.url));
  const keyed = takesKey ? { ...body, prompt_cache_key: hash('sha1', task) } : body;
  if (cache === 'off') return keyed;
  const marker = { type: 'ephemeral', ...(cache === '1h' && { ttl: cache }) };
  // OpenRouter's Responses API takes one marker for the whole request, and places it by itself.
  if (endpoint.api === 'responses') return { ...keyed, cache_control: marker };

  const parsed = objectsSchema.parse(body.messages);
  // Only a first request has a marker to spare. Later ones keep the same blocks, so that they find its cache.
  const sharedMarker = parsed.some(({ role }) => role === 'assistant') ? null : marker;
  const opening = shared ? parsed.find(({ role }) => role === 'user') : undefined;
  const messages = parsed.map((each) =>
    each === opening ? { ...each, content: splitAfter(shared, each.content, sharedMarker) } : each,
  );
  const marked = markedPositions(messages.map(({ role }) => role));
  return {
    ...keyed,
    ...('system' in body && { system: mark(body.system, marker) }),
    messages: messages.map((each, i) => (marked.includes(i) ? { ...each, content: mark(each.content, marker) } : each)),
  };
}

/** A request may have four markers. Each caches everything up to it. */
function markedPositions(roles: readonly unknown[]): number[] {
  return [
    // The tools and the instructions, which other tasks share. In the Messages API they are not among the messages.
    roles.indexOf('system'),
    // The opening, which stays when the history is pruned.
    roles.indexOf('assistant') - 1,
    // The end of the previous request. The provider looks back only 20 blocks for it, and one turn can add more.
    roles.lastIndexOf('assistant') - 1,
    roles.length - 1,
  ];
}

/** A provider finds a cached prefix only where a marked block ended. */
function splitAfter(shared: string, content: unknown, marker: Body | null): Body[] {
  return blocksOf(content).flatMap<Body>((block) =>
    typeof block.text === 'string' && block.text.startsWith(shared)
      ? [
          { ...block, text: shared, ...(marker && { cache_control: marker }) },
          { ...block, text: block.text.slice(shared.length) },
        ]
      : block,
  );
}

function blocksOf(content: unknown): Body[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : objectsSchema.parse(content);
}

function mark(content: unknown, marker: Body): unknown {
  if (content === '') return content;
  const blocks = blocksOf(content);
  // OpenRouter takes no marker on an image.
  const last = blocks.findLast(({ type }) => type !== 'image_url');
  return blocks.map((block) => (block === last ? { ...block, cache_control: marker } : block));
}
