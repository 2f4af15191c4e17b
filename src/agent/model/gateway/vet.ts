import { parseJson } from '../json.ts';
import type { Body, Wire } from './wire.ts';

const MAX_DEPTH = 64;
/** Fields that ask the provider to search the web or to call a server. */
const NETWORK_FIELDS = ['web_search_options', 'search_parameters', 'enable_search', 'plugins', 'mcp_servers'];
/** Keys under which a message names a file for the provider to fetch. */
const ADDRESS_KEY = /^(url|(image|file|video|audio|document)_?ur[li]|file_data)$/i;
const SCHEME = /^\s*[a-z][a-z\d+.-]{0,30}:/i;
/** Keys that hold a local tool's schema, arguments or result, where any word may turn up and means nothing. */
const OPAQUE_KEYS = new Set([
  ...['parameters', 'input_schema', 'output_schema', 'schema', 'args', 'arguments', 'response'],
  ...['parametersJsonSchema', 'responseSchema', 'responseJsonSchema'],
]);

/** A refusal completes the sentence "The gateway refused …", and holds none of the agent's words. */
export type Vetted = { readonly body: Body } | { readonly refusal: string };

/** The request as it may go to the endpoint. `named` is the model that the path names, if it does. */
export function vet(wire: Wire, text: string, id: string, named: string | undefined): Vetted {
  const given = parseJson(text);
  if (!isObject(given)) return { refusal: 'a request that is no JSON object' };
  const isOurs = named === undefined ? given.model === id : named === id.replace(/^models\//, '');
  if (!isOurs) return { refusal: 'a call to another model than the configured one' };
  const field = NETWORK_FIELDS.find((name) => given[name] !== undefined);
  if (field) return { refusal: `${field}, which would give the agent a network` };
  const body = Object.fromEntries(Object.entries(given).filter(([name]) => wire.fields.includes(name)));
  if (isTooDeep(body, 0)) return { refusal: `a request nested more than ${MAX_DEPTH} deep` };
  const [refusal] = reaches(wire, body);
  return refusal ? { refusal } : { body: { ...body, ...wire.askForUsage?.(body) } };
}

/** Tools are looked for at every depth, since namespaces and a conversation's items can declare them too. */
function* reaches(wire: Wire, value: unknown): Generator<string> {
  if (typeof value !== 'object' || value === null) return;
  const isCall = 'type' in value && value.type === 'tool_use';
  for (const [key, inner] of Object.entries(value)) {
    if (OPAQUE_KEYS.has(key) || (isCall && key === 'input')) continue;
    if (key.toLowerCase() === 'tools' && !areLocal(wire, inner)) yield 'a tool that the provider would run';
    if (ADDRESS_KEY.test(key) && isRemote(key, inner)) yield 'a file that the provider would fetch';
    yield* reaches(wire, inner);
  }
}

function isTooDeep(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth > MAX_DEPTH || Object.values(value).some((inner) => isTooDeep(inner, depth + 1));
}

function areLocal(wire: Wire, tools: unknown): boolean {
  return tools === null || (Array.isArray(tools) && tools.every((tool) => isObject(tool) && wire.isLocalTool(tool)));
}

/** `file_data` is bare base64 at OpenAI, and may be an address at OpenRouter. */
function isRemote(key: string, value: unknown): boolean {
  if (typeof value !== 'string' || value.startsWith('data:')) return false;
  return key !== 'file_data' || SCHEME.test(value);
}

function isObject(value: unknown): value is Body {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
