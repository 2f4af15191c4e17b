import { isMapping } from '../../../config/json-schema.ts';
import type { Body } from '../json.ts';
import { isShallow, parseJson } from '../json.ts';
import type { ModelApi } from './apis.ts';

const MAX_DEPTH = 64;
/** Fields that ask the provider to search the web or to call a server. */
const NETWORK_FIELDS = ['web_search_options', 'search_parameters', 'enable_search', 'plugins', 'mcp_servers'];
/** Keys under which a message names a file for the provider to fetch. */
const ADDRESS_KEY = /^(url|(image|file|video|audio|document)_?ur[li]|file_data)$/i;
const SCHEME = /^\s*[a-z][a-z\d+.-]{0,30}:/i;
/** These keys are not searched. They hold a local tool's schema, arguments or result, which may use any key name. */
const OPAQUE_KEYS = new Set([
  ...['parameters', 'input_schema', 'output_schema', 'schema', 'args', 'arguments', 'response'],
  ...['parametersJsonSchema', 'responseSchema', 'responseJsonSchema'],
]);

/** A refusal completes the sentence "The gateway refused …", and quotes nothing from the agent. */
export type Validation = { readonly body: Body } | { readonly refusal: string };

/**
 * Returns the body that may be forwarded to the endpoint, or the reason to refuse the request. Agents rename models,
 * and pick others for side jobs, so the name in the request is ignored and every call goes to the configured model.
 */
export function validateRequest(api: ModelApi, text: string, modelId: string): Validation {
  const request = parseJson(text);
  if (!isMapping(request)) return { refusal: 'a request that is not a JSON object' };
  const field = NETWORK_FIELDS.find((name) => request[name] !== undefined);
  if (field) return { refusal: `${field}, which would give the agent a network` };
  const body = Object.fromEntries(Object.entries(request).filter(([name]) => api.fields.includes(name)));
  if (!isShallow(body, MAX_DEPTH)) return { refusal: `a request nested more than ${MAX_DEPTH} deep` };
  const [refusal] = findNetworkAccess(api, body);
  return refusal ? { refusal } : { body: { ...body, ...api.ownFields(modelId, body) } };
}

/** Tools are looked for at every depth, since namespaces and a conversation's items can declare them too. */
function* findNetworkAccess(api: ModelApi, value: unknown): Generator<string> {
  if (typeof value !== 'object' || value === null) return;
  const isCall = 'type' in value && value.type === 'tool_use';
  for (const [key, inner] of Object.entries(value)) {
    if (OPAQUE_KEYS.has(key) || (isCall && key === 'input')) continue;
    if (key.toLowerCase() === 'tools' && !areLocal(api, inner)) yield 'a tool that the provider would run';
    if (ADDRESS_KEY.test(key) && isRemote(key, inner)) yield 'a file that the provider would fetch';
    yield* findNetworkAccess(api, inner);
  }
}

function areLocal(api: ModelApi, tools: unknown): boolean {
  return tools === null || (Array.isArray(tools) && tools.every((tool) => isMapping(tool) && api.isLocalTool(tool)));
}

/** `file_data` is remote only with a URL scheme, because it is bare base64 at OpenAI and may be a URL at OpenRouter. */
function isRemote(key: string, value: unknown): boolean {
  if (typeof value !== 'string' || value.startsWith('data:')) return false;
  return key !== 'file_data' || SCHEME.test(value);
}
