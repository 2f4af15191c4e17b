import type { z } from 'zod';
import { UsageError } from '../lib/usage-error.ts';
import { ANTHROPIC, type Api, BEDROCK, baseUrl, defaultApi, isAt, OPENAI } from './apis.ts';
import { BASE_URL_RULE, isBaseUrl, type ModelsFile } from './models-file.ts';
import type { modelVariablesSchema, Variables } from './variables.ts';

const VERTEX_PATH = /^(.*)\/projects\/([^/]+)\/locations\/([^/]+)$/;
const AWS_SECRETS = ['AWS_SECRET_ACCESS_KEY', 'AWS_SESSION_TOKEN'];

/** The credentials are passed on, since the SDKs cannot see an env file. Without any, they look in their usual places. */
export type Cloud =
  | {
      readonly type: 'bedrock';
      readonly region: string;
      readonly keys: { awsAccessKey: string; awsSecretKey: string; awsSessionToken: string | undefined } | null;
    }
  | {
      readonly type: 'vertex';
      readonly root: string;
      readonly project: string;
      readonly region: string;
      readonly keyFile: string | undefined;
    };

export interface Endpoint {
  /** Without a slash at the end. */
  readonly url: string;
  readonly api: Api;
  /** Null for an endpoint that needs none, or that takes its cloud's credentials. */
  readonly key: string | null;
  readonly cloud: Cloud | null;
  /** The operator's own, sent with every request. */
  readonly headers: Readonly<Record<string, string>>;
  /** The key, the headers' values and the cloud's credentials. */
  readonly secrets: readonly string[];
  /** The names of the settings behind the URL and the key, for error messages. */
  readonly settings: { readonly url: string; readonly key: string };
}

type Entry = ModelsFile['endpoints'][string];

export function namedEndpoint(name: string, entry: Entry, env: Variables): Endpoint {
  const setting = (key: string): string => `endpoints.${name}.${key} in AGENT_MODELS_FILE`;
  return toEndpoint(entry, { url: setting('url'), key: setting('key_env') }, env);
}

export function defaultEndpoint(
  { endpoints }: ModelsFile,
  { OPENAI_BASE_URL: url, AGENT_MODEL_API }: z.infer<typeof modelVariablesSchema>,
  env: Variables,
): Endpoint {
  if (env.OPENAI_API_BASE && !env.OPENAI_BASE_URL) {
    throw new UsageError('OPENAI_API_BASE is not read, so the key would go to OpenAI. Set OPENAI_BASE_URL instead.');
  }
  if (!isBaseUrl(url)) throw new UsageError(`OPENAI_BASE_URL ${BASE_URL_RULE}.`);
  const api = AGENT_MODEL_API ?? defaultApi(url);
  const settings = { url: 'OPENAI_BASE_URL', key: 'OPENAI_API_KEY' };
  // A shell often has OpenAI's key for other programs, which must not go to a provider that has credentials of its own.
  const hasAnthropicKey = isAt(ANTHROPIC, url) && env.ANTHROPIC_API_KEY && !env.OPENAI_API_KEY?.startsWith('sk-ant-');
  if (api === 'bedrock' || api === 'vertex' || hasAnthropicKey) return toEndpoint({ url, api }, settings, env);

  const [owner] =
    Object.entries(endpoints).find(
      ([, entry]) => entry.key_env === 'OPENAI_API_KEY' && new URL(entry.url).origin !== new URL(url).origin,
    ) ?? [];
  if (owner !== undefined) {
    throw new UsageError(
      `OPENAI_API_KEY is the key of endpoints.${owner} in AGENT_MODELS_FILE, and a model with no endpoint would send it to another server. Put that key in a variable of its own.`,
    );
  }
  if (!env.OPENAI_API_KEY && (isAt(OPENAI, url) || isAt(ANTHROPIC, url))) {
    const variable = isAt(OPENAI, url) ? 'OPENAI_API_KEY' : 'ANTHROPIC_API_KEY';
    throw new UsageError(`${variable} is not set. Set it, or set OPENAI_BASE_URL to an endpoint that needs no key.`);
  }
  return toEndpoint({ url, api, key_env: 'OPENAI_API_KEY' }, settings, env);
}

function toEndpoint(entry: Entry, settings: Endpoint['settings'], env: Variables): Endpoint {
  const api = entry.api ?? defaultApi(entry.url);
  const url = baseUrl(entry.url, api);
  const keyVariable = api === 'vertex' ? undefined : (entry.key_env ?? providersKeyVariable(url, api, env));
  const key = keyVariable === undefined ? null : readSecret(keyVariable, /[^!-~]/, 'a space or a character', env);
  const headers = Object.entries(entry.headers_env ?? {}).map(([header, variable]): [string, string] => [
    header.toLowerCase(),
    readSecret(variable, /[^ -~]/, 'a character', env) ?? '',
  ]);
  const cloud = api === 'bedrock' ? bedrock(url, env) : api === 'vertex' ? vertex(url, settings.url, env) : null;
  const cloudSecrets = api === 'bedrock' ? AWS_SECRETS.map((variable) => env[variable]) : [];
  const credentials = cloud && (cloud.type === 'bedrock' ? 'the AWS credentials' : 'the Google credentials');
  return {
    url,
    api,
    key,
    cloud,
    headers: Object.fromEntries(headers),
    secrets: [key, ...headers.map(([, value]) => value), ...cloudSecrets].flatMap((secret) => secret || []),
    settings: { url: settings.url, key: keyVariable ?? credentials ?? settings.key },
  };
}

/** A provider's usual variable is read only for that provider. */
function providersKeyVariable(url: string, api: Api, env: Variables): string | undefined {
  if (api === 'bedrock' && env.AWS_BEARER_TOKEN_BEDROCK) return 'AWS_BEARER_TOKEN_BEDROCK';
  return isAt(ANTHROPIC, url) ? 'ANTHROPIC_API_KEY' : undefined;
}

function readSecret(variable: string, forbidden: RegExp, what: string, env: Variables): string | null {
  const secret = env[variable] ?? null;
  if (secret !== null && forbidden.test(secret)) {
    throw new UsageError(`${variable} contains ${what} that is not printable ASCII. Copy it again.`);
  }
  return secret;
}

function bedrock(url: string, env: Variables): Cloud {
  const region = BEDROCK.exec(new URL(url).href)?.[1] ?? env.AWS_REGION;
  if (!region) throw new UsageError("AWS_REGION is not set, and Bedrock's URL names no region. Set it.");
  const { AWS_ACCESS_KEY_ID: awsAccessKey, AWS_SECRET_ACCESS_KEY: awsSecretKey, AWS_SESSION_TOKEN } = env;
  const keys = awsAccessKey && awsSecretKey ? { awsAccessKey, awsSecretKey, awsSessionToken: AWS_SESSION_TOKEN } : null;
  return { type: 'bedrock', region, keys };
}

function vertex(url: string, setting: string, env: Variables): Cloud {
  const [, root, project, region] = VERTEX_PATH.exec(url) ?? [];
  if (!root || !project || !region) {
    throw new UsageError(
      `${setting} must name a project and a location, as in https://aiplatform.googleapis.com/v1/projects/PROJECT/locations/global.`,
    );
  }
  return { type: 'vertex', root, project, region, keyFile: env.GOOGLE_APPLICATION_CREDENTIALS };
}
