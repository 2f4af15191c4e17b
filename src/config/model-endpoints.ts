import { UsageError } from '../lib/usage-error.ts';
import { BASE_URL_RULE, DEFAULT_ENDPOINT, isBaseUrl, type ModelsFile, modelApiSchema } from './models-file.ts';

export const OPENAI_URL = 'https://api.openai.com/v1';

export interface Endpoint {
  /** Without a slash at the end. */
  readonly url: string;
  readonly api: 'chat' | 'responses';
  /** Null for an endpoint that needs none. */
  readonly key: string | null;
  /** What a message tells the operator to check. */
  readonly settings: { readonly url: string; readonly key: string };
}

type Variables = Readonly<Record<string, string>>;

/** One of the file's endpoints, or else the one that the environment describes. */
export function readEndpoint(name: string, file: ModelsFile, env: Variables): Endpoint {
  const entry = name === DEFAULT_ENDPOINT ? undefined : file.endpoints[name];
  if (!entry) return defaultEndpoint(file, env);
  const setting = (key: string): string => `endpoints.${name}.${key} in AGENT_MODELS_FILE`;
  return {
    url: normalise(entry.url),
    api: entry.api ?? usualApi(entry.url),
    key: entry.key_env === undefined ? null : readKey(entry.key_env, env),
    settings: { url: setting('url'), key: entry.key_env ?? setting('key_env') },
  };
}

function defaultEndpoint({ endpoints }: ModelsFile, env: Variables): Endpoint {
  if (env.OPENAI_API_BASE && !env.OPENAI_BASE_URL) {
    throw new UsageError('OPENAI_API_BASE is not read, so the key would go to OpenAI. Set OPENAI_BASE_URL instead.');
  }
  const url = env.OPENAI_BASE_URL ?? OPENAI_URL;
  if (!isBaseUrl(url)) throw new UsageError(`OPENAI_BASE_URL ${BASE_URL_RULE}.`);
  const api = modelApiSchema.safeParse(env.AGENT_MODEL_API?.toLowerCase() ?? usualApi(url));
  if (!api.success) throw new UsageError('AGENT_MODEL_API must be chat or responses.');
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
  return { url: normalise(url), api: api.data, key, settings: { url: 'OPENAI_BASE_URL', key: 'OPENAI_API_KEY' } };
}

function readKey(variable: string, env: Variables): string | null {
  const key = env[variable] ?? null;
  if (key !== null && /[^!-~]/.test(key)) {
    throw new UsageError(`${variable} holds a space or a character that no key has. Copy the key again.`);
  }
  return key;
}

/** People often paste the whole address from an endpoint's examples. */
function normalise(url: string): string {
  return new URL(url).href.replace(/\/$/, '').replace(/\/(chat\/completions|responses)$/, '');
}

function isOpenAi(url: string): boolean {
  return new URL(url).hostname === new URL(OPENAI_URL).hostname;
}

function usualApi(url: string): Endpoint['api'] {
  return isOpenAi(url) ? 'responses' : 'chat';
}
