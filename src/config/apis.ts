// What an endpoint's URL says about the API that it speaks.
import type { z } from 'zod';
import type { modelApiSchema } from './models-file.ts';

export type Api = z.infer<typeof modelApiSchema>;

export const OPENAI = /^https:\/\/([\w-]+\.)?api\.openai\.com\//;
export const ANTHROPIC = /^https:\/\/api\.anthropic\.com\//;
export const OPENROUTER = /^https:\/\/([\w-]+\.)?openrouter\.ai\//;
export const AZURE = /^https:\/\/[\w-]+\.(openai|cognitiveservices|services\.ai)\.azure\.(com|us|cn)\//;
/** Captures the region. */
export const BEDROCK = /^https:\/\/(?:[\w-]+\.)?bedrock-runtime(?:-fips)?\.([\w-]+)\.(?:vpce\.)?amazonaws\.com\/$/;
const VERTEX = /^https:\/\/[\w.-]*aiplatform[\w.-]*\.googleapis\.com\/(v1\/?)?(projects\/[^/]+\/locations\/[^/]+\/?)?$/;

/** The first match wins. Other makers and clouds serve Messages under `/anthropic`. */
const DEFAULT_APIS: readonly (readonly [RegExp, Api])[] = [
  [ANTHROPIC, 'messages'],
  [/\/anthropic(\/v1)?\/?$|\/v1\/messages\/?$/, 'messages'],
  [BEDROCK, 'bedrock'],
  [VERTEX, 'vertex'],
  [OPENAI, 'responses'],
  [AZURE, 'responses'],
];

export function isAt(provider: RegExp, url: string): boolean {
  return provider.test(URL.parse(url)?.href ?? '');
}

export function defaultApi(url: string): Api {
  return DEFAULT_APIS.find(([provider]) => isAt(provider, url))?.[1] ?? 'chat';
}

/** Bedrock and Vertex take the same requests as Anthropic, and differ in routes and credentials. */
export function speaksMessages(api: Api): api is 'messages' | 'bedrock' | 'vertex' {
  return api !== 'chat' && api !== 'responses';
}

/** People paste anything from a bare host to the full URL of an example. The result has no slash at the end. */
export function baseUrl(url: string, api: Api): string {
  const { href, origin } = new URL(url);
  const base = href.replace(/\/$/, '').replace(/\/(chat\/completions|responses|messages)$/, '');
  if (api === 'messages') return base.endsWith('/v1') ? base : `${base}/v1`;
  return base === origin && isAt(AZURE, url) ? `${origin}/openai/v1` : base;
}
