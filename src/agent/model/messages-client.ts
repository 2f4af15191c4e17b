// Sends Messages requests with Anthropic's SDKs. Each is loaded when it is first needed, since that takes a while.
import type { Middleware } from '@anthropic-ai/sdk';
import type { BaseAnthropic } from '@anthropic-ai/sdk/client';
import { APIConnectionError, APIError } from 'openai';
import { z } from 'zod';
import { claudeVersion } from '../../config/claude.ts';
import type { Endpoint } from '../../config/models.ts';
import { explainNetworkRefusal } from '../../lib/network-refusal.ts';
import { RefusedError } from './dialect.ts';
import { fetchBounded, headersFor, type StreamRequest, watchEvents } from './transport.ts';

const OPTIONS = {
  fetch: fetchBounded,
  maxRetries: 0,
  streamIdleTimeout: null,
  logLevel: 'off',
  openTelemetry: false,
} as const;
const GOOGLE_SCOPE = 'https://www.googleapis.com/auth/cloud-platform';
const KEPT_HEADERS = ['accept', 'anthropic-version', 'content-type'];

/** Bedrock takes the SDKs' version of the API only for newer models. Our requests are the same in the earlier version. */
const SDK_VERSION_SINCE_CLAUDE = 4.7;
const EARLIER_VERSIONS = { anthropic: '2023-06-01', bedrock: 'bedrock-2023-05-31', vertex: 'vertex-2023-10-16' };
const bodySchema = z.object({ model: z.string() });

/** An error inside a stream has a type, and no status. Bedrock has types of its own. */
const STATUS_BY_TYPE: Readonly<Record<string, number>> = {
  invalid_request_error: 400,
  validationException: 400,
  authentication_error: 401,
  billing_error: 402,
  permission_error: 403,
  not_found_error: 404,
  request_too_large: 413,
  rate_limit_error: 429,
  throttlingException: 429,
  overloaded_error: 529,
};

const CREDENTIALS_REMEDY = {
  bedrock:
    'AWS credentials. Set AWS_BEARER_TOKEN_BEDROCK, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or sign in again',
  vertex: 'Google credentials. Set GOOGLE_APPLICATION_CREDENTIALS, or run `gcloud auth application-default login`',
};

/** A client is kept because it holds the cloud's temporary credentials. */
const clients = new WeakMap<Endpoint, BaseAnthropic>();

/** Sends one request without retries, and yields its events. It throws the errors that the other dialects throw. */
export async function* postForMessageEvents(endpoint: Endpoint, request: StreamRequest): AsyncGenerator<unknown> {
  const client = clients.get(endpoint) ?? (await createClient(endpoint));
  clients.set(endpoint, client);
  const options = {
    body: request.body,
    stream: true,
    timeout: 2 * request.idleTimeoutMs,
    middleware: [onlyOwnHeaders(endpoint, request)],
  };
  try {
    yield* watchEvents(request, (signal) => client.post<AsyncIterable<unknown>>(request.path, { ...options, signal }));
  } catch (error) {
    throw await translate(error, endpoint);
  }
}

/** Every option that an SDK would read from the environment is given, so that no other program's key is sent. */
async function createClient({ url, key, cloud }: Endpoint): Promise<BaseAnthropic> {
  switch (cloud?.type) {
    case undefined: {
      const { Anthropic } = await import('@anthropic-ai/sdk');
      return new Anthropic({ ...OPTIONS, baseURL: url.replace(/\/v1$/, ''), apiKey: key ?? 'unused' });
    }
    case 'bedrock': {
      const { AnthropicBedrock } = await import('@anthropic-ai/bedrock-sdk');
      const options = { ...OPTIONS, baseURL: url, apiKey: key, awsRegion: cloud.region };
      return cloud.keys ? new AnthropicBedrock({ ...options, ...cloud.keys }) : new AnthropicBedrock(options);
    }
    case 'vertex': {
      const { AnthropicVertex } = await import('@anthropic-ai/vertex-sdk');
      const { GoogleAuth } = await import('google-auth-library');
      const { root: baseURL, project: projectId, region, keyFile } = cloud;
      const clientOptions = { transporterOptions: { fetchImplementation: fetch } };
      const googleAuth = new GoogleAuth({ scopes: GOOGLE_SCOPE, projectId, keyFile, clientOptions });
      return new AnthropicVertex({ ...OPTIONS, baseURL, projectId, region, googleAuth });
    }
  }
}

/** The SDKs add ANTHROPIC_CUSTOM_HEADERS, which may hold a key for another server. This runs before they sign. */
function onlyOwnHeaders(endpoint: Endpoint, request: StreamRequest): Middleware {
  const isNewer = (claudeVersion(bodySchema.parse(request.body).model) ?? 0) >= SDK_VERSION_SINCE_CLAUDE;
  return (sdkRequest, next) =>
    next({
      ...sdkRequest,
      headers: new Headers({
        ...Object.fromEntries([...sdkRequest.headers].filter(([name]) => KEPT_HEADERS.includes(name))),
        ...(!isNewer && { 'anthropic-version': EARLIER_VERSIONS[endpoint.cloud?.type ?? 'anthropic'] }),
        ...headersFor(endpoint, request),
      }),
    });
}

async function translate(error: unknown, endpoint: Endpoint): Promise<unknown> {
  const sdk = await import('@anthropic-ai/sdk');
  if (error instanceof sdk.APIConnectionError) {
    const { cloud } = endpoint;
    const isAboutCredentials = cloud !== null && /^Failed to \w+ .* credentials/.test(error.message);
    // Vertex's client remembers a failure to find credentials, so the next request starts with a new one.
    if (isAboutCredentials) clients.delete(endpoint);
    return isAboutCredentials && !isOutage(error.cause) && explainNetworkRefusal(error) === null
      ? new RefusedError(`needs valid ${CREDENTIALS_REMEDY[cloud.type]}.`)
      : new APIConnectionError({ cause: error.cause as Error });
  }
  if (!(error instanceof sdk.APIError)) return error;
  const status = error.status ?? STATUS_BY_TYPE[error.type ?? ''] ?? 500;
  // Anthropic wraps the cause in `error`, Bedrock does not, and Vertex may put it in an array.
  const [body] = [error.error].flat();
  return new APIError(status, body?.error ?? body, error.message, error.headers);
}

/** Whether the service that issues credentials could not be reached, or is failing. */
function isOutage(cause: unknown): boolean {
  if (!(cause instanceof Error)) return false;
  const { status, $metadata } = cause as { status?: number; $metadata?: { httpStatusCode?: number } };
  const httpStatus = status ?? $metadata?.httpStatusCode ?? 0;
  return httpStatus === 429 || httpStatus >= 500 || cause.message === 'fetch failed' || isOutage(cause.cause);
}
