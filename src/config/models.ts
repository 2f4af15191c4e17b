import type { z } from 'zod';
import type { ModelMode } from '../agent/model/types.ts';
import { UsageError } from '../lib/usage-error.ts';
import { isAt, OPENROUTER, speaksMessages } from './apis.ts';
import { claudeVersion } from './claude.ts';
import { defaultEndpoint, type Endpoint, namedEndpoint } from './endpoints.ts';
import { type McpServer, toMcpServers } from './mcp-servers.ts';
import {
  type Cache,
  DEFAULT_ENDPOINT,
  type ModelsFile,
  modelStageSchema,
  readModelsFile,
  type Thinking,
  type ToolCalls,
} from './models-file.ts';
import { findListing, type Price } from './prices.ts';
import {
  modelVariablesSchema,
  nonEmptyVariables,
  parseVariables,
  VARIABLE_NAMES,
  type Variables,
} from './variables.ts';

/** Assumed unless the operator or the catalogue says otherwise, or an overflow shows it to be less. */
const DEFAULT_CONTEXT_WINDOW = 128_000;
const STAGE_PREFIX = 'AGENT_MODEL_';
const THINKING_SINCE = 3.7;
const ADAPTIVE_THINKING_SINCE = 4.6;
/** OpenRouter's other models cache by themselves, or not at all. */
const CACHED_ONLY_WHEN_MARKED = /^~?(anthropic|qwen)\//;

export type { Endpoint };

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
  /** Only the Messages API reads it. */
  readonly thinking: Thinking;
  /** How long the prompt is marked to be cached. With `off`, an endpoint may still cache by itself. */
  readonly cache: Cache;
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

  const secrets = new Set(env.OPENAI_API_KEY ? [env.OPENAI_API_KEY] : []);
  const withSecretsNoted = (endpoint: Endpoint): Endpoint => {
    for (const secret of endpoint.secrets) secrets.add(secret);
    return endpoint;
  };
  const endpoints = new Map(
    Object.entries(file.endpoints).map(([name, entry]) => [name, withSecretsNoted(namedEndpoint(name, entry, env))]),
  );
  const specOf = (name: string, entry: ModelsFile['models'][string]): ModelSpec => {
    const endpoint = endpoints.get(entry.endpoint) ?? withSecretsNoted(defaultEndpoint(file, defaults, env));
    return toSpec(name, entry, endpoint, defaults);
  };
  const named = new Map(Object.entries(file.models).map(([name, entry]) => [name, specOf(name, entry)]));
  const find = (name: string): ModelSpec =>
    named.get(name) ??
    named.values().find(({ id }) => id === name) ??
    named.values().find((model) => model.name.toLowerCase() === name.toLowerCase()) ??
    specOf(name, { endpoint: DEFAULT_ENDPOINT });
  const stages = Object.entries({ ...file.stages, ...stageVariables(env) });
  return {
    primary: find(primary),
    stages: new Map(stages.flatMap(([stage, name]) => (name ? [[stage, find(name)]] : []))),
    fallback: file.fallback === undefined ? null : find(file.fallback),
    escalation: file.escalation === undefined ? null : find(file.escalation),
    named,
    mcp: toMcpServers(file.mcp),
    secrets: [...secrets],
  };
}

function toSpec(name: string, entry: ModelsFile['models'][string], endpoint: Endpoint, defaults: Defaults): ModelSpec {
  const { id = name, price } = entry;
  const listing = findListing(id, endpoint);
  return {
    name,
    id,
    endpoint,
    contextWindow:
      entry.context_window ?? defaults.AGENT_MODEL_WINDOW ?? listing?.contextWindow ?? DEFAULT_CONTEXT_WINDOW,
    maxTokens: entry.max_tokens ?? null,
    mode: entry.mode ?? defaults.AGENT_MODEL_MODE,
    toolCalls: entry.tool_calls ?? defaults.AGENT_MODEL_TOOL_CALLS,
    thinking: entry.thinking ?? defaultThinking(id),
    cache: entry.cache ?? defaultCache(id, endpoint),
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

/** Each generation of Claude refuses the other's way of asking for thinking. */
function defaultThinking(id: string): Thinking {
  const version = claudeVersion(id) ?? 0;
  if (version >= ADAPTIVE_THINKING_SINCE) return 'adaptive';
  return version >= THINKING_SINCE ? 'budget' : 'none';
}

function defaultCache(id: string, { api, url }: Endpoint): Cache {
  return speaksMessages(api) || (isAt(OPENROUTER, url) && CACHED_ONLY_WHEN_MARKED.test(id)) ? '5m' : 'off';
}
