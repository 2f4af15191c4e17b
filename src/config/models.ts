import type { z } from 'zod';
import type { ModelMode } from '../agent/model/types.ts';
import { UsageError } from '../lib/usage-error.ts';
import { type McpServer, toMcpServers } from './mcp-servers.ts';
import {
  BASE_URL_RULE,
  DEFAULT_ENDPOINT,
  isBaseUrl,
  type ModelsFile,
  modelStageSchema,
  readModelsFile,
  type ToolCalls,
} from './models-file.ts';
import { findListing, type Price } from './prices.ts';
import {
  modelVariablesSchema,
  nonEmptyVariables,
  OPENAI_URL,
  parseVariables,
  VARIABLE_NAMES,
  type Variables,
} from './variables.ts';

/** Assumed unless the operator or the catalogue says otherwise, or an overflow shows it to be less. */
const DEFAULT_CONTEXT_WINDOW = 128_000;
const STAGE_PREFIX = 'AGENT_MODEL_';

export interface Endpoint {
  /** Without a slash at the end. */
  readonly url: string;
  readonly api: 'chat' | 'responses';
  /** Null for an endpoint that needs none. */
  readonly key: string | null;
  /** The names of the settings behind the URL and the key, for error messages. */
  readonly settings: { readonly url: string; readonly key: string };
}

export interface ModelSpec {
  readonly name: string;
  /** The model's name at the endpoint. */
  readonly id: string;
  readonly endpoint: Endpoint;
  readonly contextWindow: number;
  /** The longest answer, where the operator has set it. */
  readonly maxTokens: number | null;
  readonly mode: ModelMode;
  readonly toolCalls: ToolCalls;
  readonly price: Price | null;
}

export interface ModelCatalog {
  readonly primary: ModelSpec;
  /** The stages that have a primary model of their own. */
  readonly stages: ReadonlyMap<string, ModelSpec>;
  readonly fallback: ModelSpec | null;
  readonly escalation: ModelSpec | null;
  readonly named: ReadonlyMap<string, ModelSpec>;
  readonly mcp: readonly McpServer[];
  /** Every key, so that it can be redacted wherever it turns up. */
  readonly secrets: string[];
}

type Defaults = z.infer<typeof modelVariablesSchema>;

/** A variable that picks a model overrides the file. Throws a UsageError for the first error, and never shows a key. */
export function readModelCatalog(variables: Variables): ModelCatalog {
  const env = nonEmptyVariables(variables);
  const defaults = parseVariables(modelVariablesSchema, env);
  const file = readModelsFile(env);
  const primary = env.AGENT_MODEL ?? file.default;
  if (primary === undefined) {
    throw new UsageError('AGENT_MODEL is not set. Set it to the model to use, as your endpoint names it.');
  }

  const specOf = (name: string, entry: ModelsFile['models'][string]): ModelSpec =>
    toSpec(name, entry, namedEndpoint(entry.endpoint, file, env) ?? defaultEndpoint(file, defaults, env), defaults);
  const named = new Map(Object.entries(file.models).map(([name, entry]) => [name, specOf(name, entry)]));
  const find = (name: string): ModelSpec =>
    named.get(name) ??
    named.values().find(({ id }) => id === name) ??
    named.values().find((model) => model.name.toLowerCase() === name.toLowerCase()) ??
    specOf(name, { endpoint: DEFAULT_ENDPOINT });
  const stages = Object.entries({ ...file.stages, ...stageVariables(env) });
  const keyVariables = ['OPENAI_API_KEY', ...Object.values(file.endpoints).flatMap(({ key_env }) => key_env ?? [])];
  return {
    primary: find(primary),
    stages: new Map(stages.flatMap(([stage, name]) => (name ? [[stage, find(name)]] : []))),
    fallback: file.fallback === undefined ? null : find(file.fallback),
    escalation: file.escalation === undefined ? null : find(file.escalation),
    named,
    mcp: toMcpServers(file.mcp),
    secrets: [...new Set(keyVariables.flatMap((variable) => env[variable] ?? []))],
  };
}

function toSpec(name: string, entry: ModelsFile['models'][string], endpoint: Endpoint, defaults: Defaults): ModelSpec {
  const { id = name, price } = entry;
  const listing = findListing(id, endpoint.url);
  return {
    name,
    id,
    endpoint,
    contextWindow:
      entry.context_window ?? defaults.AGENT_MODEL_WINDOW ?? listing?.contextWindow ?? DEFAULT_CONTEXT_WINDOW,
    maxTokens: entry.max_tokens ?? null,
    mode: entry.mode ?? defaults.AGENT_MODEL_MODE,
    toolCalls: entry.tool_calls ?? defaults.AGENT_MODEL_TOOL_CALLS,
    price: price
      ? { input: price.input, cached: price.cached ?? price.input, cacheWrite: price.cache_write, output: price.output }
      : (listing?.price ?? null),
  };
}

/** Reads each AGENT_MODEL_<STAGE>. */
function stageVariables(env: Variables): Record<string, string> {
  const entries = Object.entries(env)
    .filter(([variable]) => variable.startsWith(STAGE_PREFIX) && !VARIABLE_NAMES.includes(variable))
    .map(([variable, model]) => {
      const stage = modelStageSchema.safeParse(variable.slice(STAGE_PREFIX.length).toLowerCase());
      if (stage.success) return [stage.data, model];
      const stages = modelStageSchema.options.join(', ').toUpperCase();
      throw new UsageError(`${variable} names no stage that uses a model. Unset it, or end it in one of ${stages}.`);
    });
  return Object.fromEntries(entries);
}

/** Returns null for the default endpoint, which the environment describes. */
function namedEndpoint(name: string, file: ModelsFile, env: Variables): Endpoint | null {
  const entry = file.endpoints[name];
  if (!entry) return null;
  const setting = (key: string): string => `endpoints.${name}.${key} in AGENT_MODELS_FILE`;
  return {
    url: normalizeUrl(entry.url),
    api: entry.api ?? defaultApi(entry.url),
    key: entry.key_env === undefined ? null : readKey(entry.key_env, env),
    settings: { url: setting('url'), key: entry.key_env ?? setting('key_env') },
  };
}

function defaultEndpoint({ endpoints }: ModelsFile, defaults: Defaults, env: Variables): Endpoint {
  if (env.OPENAI_API_BASE && !env.OPENAI_BASE_URL) {
    throw new UsageError('OPENAI_API_BASE is not read, so the key would go to OpenAI. Set OPENAI_BASE_URL instead.');
  }
  const url = defaults.OPENAI_BASE_URL;
  if (!isBaseUrl(url)) throw new UsageError(`OPENAI_BASE_URL ${BASE_URL_RULE}.`);
  const api = defaults.AGENT_MODEL_API ?? defaultApi(url);
  const [owner] =
    Object.entries(endpoints).find(
      ([, entry]) => entry.key_env === 'OPENAI_API_KEY' && new URL(entry.url).origin !== new URL(url).origin,
    ) ?? [];
  if (owner !== undefined) {
    throw new UsageError(
      `OPENAI_API_KEY is the key of endpoints.${owner} in AGENT_MODELS_FILE, and a model with no endpoint would send it to another server. Put that key in a variable of its own.`,
    );
  }
  const key = readKey('OPENAI_API_KEY', env);
  if (key === null && isOpenAi(url)) {
    throw new UsageError('OPENAI_API_KEY is not set. Set it, or set OPENAI_BASE_URL to an endpoint that needs no key.');
  }
  return { url: normalizeUrl(url), api, key, settings: { url: 'OPENAI_BASE_URL', key: 'OPENAI_API_KEY' } };
}

function readKey(variable: string, env: Variables): string | null {
  const key = env[variable] ?? null;
  if (key !== null && /[^!-~]/.test(key)) {
    throw new UsageError(
      `${variable} contains a space or a character that is not printable ASCII. Copy the key again.`,
    );
  }
  return key;
}

/** Strips a final slash and the API's route, because people often paste the full URL from an endpoint's examples. */
function normalizeUrl(url: string): string {
  return new URL(url).href.replace(/\/$/, '').replace(/\/(chat\/completions|responses)$/, '');
}

function isOpenAi(url: string): boolean {
  return new URL(url).hostname === new URL(OPENAI_URL).hostname;
}

function defaultApi(url: string): Endpoint['api'] {
  return isOpenAi(url) ? 'responses' : 'chat';
}
