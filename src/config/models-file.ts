import { z } from 'zod';
import { MODEL_STAGES } from '../core/task/routes.ts';
import { UsageError } from '../lib/usage-error.ts';
import { mcpServersSchema } from './mcp-servers.ts';
import { readTextFile } from './text-file.ts';
import { parseYaml } from './yaml.ts';

/** The name of the endpoint that OPENAI_BASE_URL, OPENAI_API_KEY and AGENT_MODEL_API describe. */
export const DEFAULT_ENDPOINT = 'default';
export const MIN_CONTEXT_WINDOW = 2_000;
const MIN_ANSWER_TOKENS = 16;

export const modelStageSchema = z.enum(MODEL_STAGES);

export const modelApiSchema = z.enum(['chat', 'responses', 'messages', 'bedrock', 'vertex']);

export const modelModeSchema = z.enum(['tools', 'guided']);
/** How a model calls tools: through the API, as JSON whose schema the server enforces, or as JSON in plain text. */
export const toolCallsSchema = z.enum(['native', 'json', 'text']);
export type ToolCalls = z.infer<typeof toolCallsSchema>;

const thinkingSchema = z.enum(['adaptive', 'budget', 'none']);
export type Thinking = z.infer<typeof thinkingSchema>;
const cacheSchema = z.enum(['5m', '1h', 'off']);
export type Cache = z.infer<typeof cacheSchema>;

export const BASE_URL_RULE =
  'must be an http:// or https:// URL with no password and no query, such as http://localhost:8080/v1';

export function isBaseUrl(text: string): boolean {
  const url = URL.parse(text);
  return url !== null && /^https?:$/.test(url.protocol) && !url.username && !url.password && !/[?#]/.test(text);
}

const name = z.string().trim().min(1).max(200);
const dollars = z.number().min(0);

const HEADER_NAME = /^[\w-]{1,100}$/;
const RESERVED_HEADER = /^(host|connection|(content|transfer|x-agent)-.*)$/i;

const endpointSchema = z.strictObject({
  url: z.string().trim().refine(isBaseUrl, BASE_URL_RULE).describe('The base URL'),
  api: modelApiSchema.optional().describe('As `AGENT_MODEL_API`'),
  key_env: name.optional().describe('The variable that contains the key'),
  headers_env: z
    .record(z.string(), name)
    .optional()
    .describe('More headers, each with the variable that contains its value'),
});

const priceSchema = z.strictObject({
  input: dollars.describe('Dollars per million input tokens'),
  cached: dollars.optional().describe('For cache reads, if it differs'),
  cache_write: dollars.optional().describe('For cache writes, if it differs'),
  output: dollars.describe('Dollars per million output tokens'),
});

const modelSchema = z.strictObject({
  endpoint: name.default(DEFAULT_ENDPOINT).describe('`default` is `OPENAI_BASE_URL`'),
  id: name.optional().describe("The endpoint's name for the model, if it differs"),
  context_window: z.int().min(MIN_CONTEXT_WINDOW).optional().describe('Overrides `AGENT_MODEL_WINDOW`'),
  max_tokens: z
    .int()
    .min(MIN_ANSWER_TOKENS)
    .optional()
    .describe('The longest answer. If unset, a fifth of the window, at most 16,000'),
  mode: modelModeSchema.optional().describe('Overrides `AGENT_MODEL_MODE`'),
  tool_calls: toolCallsSchema.optional().describe('Overrides `AGENT_MODEL_TOOL_CALLS`'),
  thinking: thinkingSchema
    .optional()
    .describe('How to ask for thinking in the Messages API. If unset, what the version of Claude in the id takes'),
  cache: cacheSchema
    .optional()
    .describe('How long to mark the prompt for caching. If unset, `5m` where a model is known to need marks'),
  price: priceSchema.optional(),
});

export const modelsFileSchema = z.strictObject({
  endpoints: z.record(z.string(), endpointSchema).default({}),
  models: z.record(z.string(), modelSchema).default({}),
  default: name.optional().describe('The default model, unless `AGENT_MODEL` is set'),
  stages: z
    .partialRecord(modelStageSchema, name)
    .default({})
    .describe('A model for each stage, unless `AGENT_MODEL_<STAGE>` is set'),
  fallback: name.optional().describe('Takes over after two errors in a stage, a spent quota or a bad key'),
  escalation: name.optional().describe('Writes the code from the third attempt on'),
  mcp: mcpServersSchema.default({}),
});
export type ModelsFile = z.infer<typeof modelsFileSchema>;

type Variables = Readonly<Record<string, string>>;

/** Reads the file that AGENT_MODELS_FILE names, or returns an empty one. Every name that it refers to is defined. */
export function readModelsFile(env: Variables): ModelsFile {
  const path = env.AGENT_MODELS_FILE;
  if (path === undefined) return modelsFileSchema.parse({});
  const text = readTextFile(path, `AGENT_MODELS_FILE (${path})`);
  if (text === null) throw new UsageError(`AGENT_MODELS_FILE names ${path}, which is not a file. Correct the path.`);

  const schema = modelsFileSchema.superRefine((file, context) => {
    for (const issue of [...checkEndpoints(file, env), ...checkModelNames(file)])
      context.addIssue({ code: 'custom', ...issue });
  });
  const result = parseYaml(text, schema);
  if (result.ok) return result.value;
  const [first = ''] = result.errors.map(({ key, line, message }) =>
    [line === null ? path : `${path}, line ${line}`, key, message].filter(Boolean).join(': '),
  );
  throw new UsageError(`${first.replace(/\s+/g, ' ')}.`);
}

interface Issue {
  readonly path: string[];
  readonly message: string;
}

function* checkEndpoints({ endpoints, models }: ModelsFile, env: Variables): Generator<Issue> {
  for (const [endpoint, { key_env, headers_env = {} }] of Object.entries(endpoints)) {
    if (endpoint === DEFAULT_ENDPOINT) {
      yield {
        path: ['endpoints', endpoint],
        message: 'is the name of the endpoint at OPENAI_BASE_URL; choose another',
      };
    }
    // The value is not quoted, since the likeliest mistake is to put the key itself here.
    if (key_env !== undefined && !Object.hasOwn(env, key_env)) {
      const message = 'must be the name of a variable that is set and holds the key';
      yield { path: ['endpoints', endpoint, 'key_env'], message };
    }
    yield* checkHeaders(endpoint, headers_env, env);
  }
  const known = [DEFAULT_ENDPOINT, ...Object.keys(endpoints)];
  for (const [model, { endpoint }] of Object.entries(models)) {
    if (known.includes(endpoint)) continue;
    yield { path: ['models', model, 'endpoint'], message: `must be one of the endpoints: ${known.join(', ')}` };
  }
}

function* checkHeaders(endpoint: string, headers: Variables, env: Variables): Generator<Issue> {
  for (const [header, variable] of Object.entries(headers)) {
    const path = ['endpoints', endpoint, 'headers_env', header];
    if (!HEADER_NAME.test(header) || RESERVED_HEADER.test(header)) {
      yield { path, message: 'is not a header that can be set' };
    } else if (!Object.hasOwn(env, variable)) {
      yield { path, message: 'must be the name of a variable that is set and holds the value' };
    }
  }
}

function* checkModelNames(file: ModelsFile): Generator<Issue> {
  const known = Object.keys(file.models);
  const uses = [
    ...(['default', 'fallback', 'escalation'] as const).map((key) => ({ path: [key], model: file[key] })),
    ...Object.entries(file.stages).map(([stage, model]) => ({ path: ['stages', stage], model })),
  ];
  for (const { path, model } of uses) {
    if (model === undefined || known.includes(model)) continue;
    yield { path, message: `must be a name under \`models\`, which has ${known.join(', ') || 'none'}` };
  }
}
