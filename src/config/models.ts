import type { ModelMode } from '../agent/model/types.ts';
import { UsageError } from '../lib/usage-error.ts';
import { setVariables } from './environment.ts';
import type { McpServer } from './mcp-servers.ts';
import { toMcpServers } from './mcp-servers.ts';
import { MODEL_VARIABLES, readModelDefaults, type ToolCalls } from './model-defaults.ts';
import { type Endpoint, readEndpoint } from './model-endpoints.ts';
import { DEFAULT_ENDPOINT, type ModelsFile, modelStageSchema, readModelsFile } from './models-file.ts';
import { findListing, type Price } from './prices.ts';

/** Assumed unless the operator or the catalogue says otherwise, or an overflow shows it to be less. */
const DEFAULT_CONTEXT_WINDOW = 128_000;
const STAGE_PREFIX = 'AGENT_MODEL_';

export interface ModelSpec {
  readonly name: string;
  /** What the endpoint calls it. */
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

type Variables = Readonly<Record<string, string>>;

/** A variable that picks a model outranks the file. Throws a UsageError that names the first fault, and never shows a key. */
export function readModelCatalog(variables: Readonly<Record<string, string | undefined>>): ModelCatalog {
  const env = setVariables(variables);
  const file = readModelsFile(env);
  const primary = env.AGENT_MODEL ?? file.default;
  if (primary === undefined) {
    throw new UsageError('AGENT_MODEL is not set. Set it to the model to use, as your endpoint names it.');
  }

  const named = new Map(Object.entries(file.models).map(([name, entry]) => [name, toSpec(name, entry, file, env)]));
  const find = (name: string): ModelSpec =>
    named.get(name) ??
    named.values().find(({ id }) => id === name) ??
    named.values().find((model) => model.name.toLowerCase() === name.toLowerCase()) ??
    toSpec(name, { endpoint: DEFAULT_ENDPOINT }, file, env);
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

function toSpec(name: string, entry: ModelsFile['models'][string], file: ModelsFile, env: Variables): ModelSpec {
  const { id = name, price } = entry;
  const endpoint = readEndpoint(entry.endpoint, file, env);
  const listing = findListing(id, endpoint.url);
  const defaults = readModelDefaults(env);
  return {
    name,
    id,
    endpoint,
    contextWindow: entry.context_window ?? defaults.contextWindow ?? listing?.contextWindow ?? DEFAULT_CONTEXT_WINDOW,
    maxTokens: entry.max_tokens ?? null,
    mode: entry.mode ?? defaults.mode,
    toolCalls: entry.tool_calls ?? defaults.toolCalls,
    price: price
      ? { input: price.input, cached: price.cached ?? price.input, cacheWrite: price.cache_write, output: price.output }
      : (listing?.price ?? null),
  };
}

function stageVariables(env: Variables): Record<string, string> {
  const entries = Object.entries(env)
    .filter(([variable]) => variable.startsWith(STAGE_PREFIX) && !MODEL_VARIABLES.includes(variable))
    .map(([variable, model]) => {
      const stage = modelStageSchema.safeParse(variable.slice(STAGE_PREFIX.length).toLowerCase());
      if (stage.success) return [stage.data, model];
      const stages = modelStageSchema.options.join(', ').toUpperCase();
      throw new UsageError(`${variable} names no stage that uses a model. Unset it, or end it in one of ${stages}.`);
    });
  return Object.fromEntries(entries);
}
