// Ollama fits a conversation to its window by dropping the oldest messages, of which the first is the task, and says
// nothing of it. Its count of tokens can fall too little to show that, so its window is asked for.
import { z } from 'zod';
import type { ModelSpec } from '../../config/models.ts';
import { type EndpointRequest, getListing } from './transport.ts';

/** Each event of Ollama's has this `system_fingerprint`. */
export const OLLAMA_FINGERPRINT = 'fp_ollama';

const loadedSchema = z.object({ models: z.array(z.object({ name: z.string(), context_length: z.int().optional() })) });

/** Ollama reports the window only on its own API, and only for a loaded model. Returns null if it does not. */
export async function ollamaWindow(
  { id, endpoint }: ModelSpec,
  request: Pick<EndpointRequest, 'headers' | 'signal'>,
): Promise<number | null> {
  const root = { ...endpoint, url: endpoint.url.replace(/\/v1$/, '') };
  const loaded = loadedSchema.safeParse(await getListing(root, { ...request, path: '/api/ps' })).data?.models;
  return loaded?.find(({ name }) => name === id || name === `${id}:latest`)?.context_length || null;
}
