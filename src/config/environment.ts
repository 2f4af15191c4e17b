import { resolve } from 'node:path';
import { z } from 'zod';
import type { Coder } from '../domain/coder.ts';
import { UsageError } from '../domain/usage-error.ts';
import { type AppCredentials, readAppCredentials } from './app-credentials.ts';
import type { Ceilings } from './ceilings.ts';
import { readCoder } from './coder.ts';
import { amount, amountOrZero, listOf, oneOf, webUrl, wholeNumber } from './variable-types.ts';

export type Variables = Readonly<Record<string, string | undefined>>;

const variablesSchema = z.object({
  APP_ID: wholeNumber(1).optional(),
  PRIVATE_KEY: z.string().optional(),
  PRIVATE_KEY_PATH: z.string().optional(),
  WEBHOOK_SECRET: z.string().optional(),
  GHE_HOST: z
    .string()
    .refine(isHost, 'a host name such as github.example.com, with no https:// and no path')
    .optional(),
  GHE_PROTOCOL: oneOf('https', 'http').default('https'),
  HOST: z
    .string()
    .regex(/^[\w.:%-]+$/, 'a host name or an IP address to listen on')
    .default('127.0.0.1'),
  PORT: wholeNumber(0, 65_535).default(3000),
  LOG_LEVEL: oneOf('trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent').default('info'),
  WEBHOOK_PROXY_URL: webUrl().optional(),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//i, 'a URL that starts with postgres://')
    .optional(),
  AGENT_DATA_DIR: z.string().default('data'),
  AGENT_SANDBOX: oneOf('auto', 'bubblewrap', 'container', 'none').default('auto'),
  AGENT_CONTAINER_SOCKET: z
    .string()
    .transform((text) => text.replace(/^unix:\/\//i, ''))
    .refine((file) => file.startsWith('/'), "the absolute path of Docker's or Podman's socket")
    .optional(),
  AGENT_IMAGES: z
    .string()
    .transform((text) => [...new Set(text.match(/[^\s,;]+/g))])
    .refine(
      (images) => images.length > 0 && images.every((image) => /^\w[\w./:@-]*$/.test(image) && !image.includes('..')),
      'a list of container images, such as node:24,python:3.13',
    )
    .optional(),
  AGENT_CACHE_GB: amount().default(20),
  AGENT_MAX_REPOSITORY_GB: amount().default(2),
  AGENT_BOX_GB: amount().default(10),
  AGENT_BOX_MEMORY_GB: amount().default(8),
  AGENT_BOX_CPUS: amount().default(4),
  AGENT_BOX_PROCESSES: wholeNumber(16).default(4096),
  AGENT_CONCURRENCY: wholeNumber(1, 256).default(2),
  AGENT_ALLOWED_OWNERS: listOf(/^[\w-]+$/, 'a list of GitHub account names, such as acme,octocat').default([]),
  AGENT_EGRESS_ALLOW: listOf(
    /^(\*\.)?[\w.-]+(:\d{1,5})?$/,
    'a list of host names, such as files.example.com,*.example.org',
  ).default([]),
  AGENT_MAX_ATTEMPTS: wholeNumber(1).default(10),
  AGENT_MAX_MINUTES: amount().default(120),
  AGENT_MAX_USD: amount().default(25),
  AGENT_MAX_TOKENS: wholeNumber(1).default(15_000_000),
  AGENT_MAX_COMMAND_SECONDS: amount().default(1800),
  AGENT_MAX_FILES: wholeNumber(1).default(200),
  AGENT_MAX_LINES: wholeNumber(1).default(20_000),
  AGENT_MAX_MONTHLY_USD: amount().optional(),
  AGENT_MAX_MONTHLY_TOKENS: wholeNumber(1).optional(),
  AGENT_MAX_MONTHLY_MINUTES: amount().optional(),
  AGENT_DAILY_USD: amount().optional(),
  AGENT_DAILY_TOKENS: wholeNumber(1).optional(),
  AGENT_DAILY_MINUTES: amount().optional(),
  AGENT_LEARNING_USD: amountOrZero().default(0),
  AGENT_CODER: z.string().optional(),
  AGENT_CODER_PATHS: z.string().optional(),
  AGENT_CODER_MINUTES: amount().default(20),
  AGENT_SEARXNG_URL: webUrl().optional(),
  SONAR_HOST_URL: webUrl().optional(),
  SONAR_TOKEN: z.string().optional(),
});
type Parsed = z.infer<typeof variablesSchema>;

export const ENVIRONMENT_VARIABLES: readonly string[] = Object.keys(variablesSchema.shape);

export interface Environment {
  /** Null until the App is registered. */
  readonly app: AppCredentials | null;
  readonly github: { readonly apiUrl: string; readonly webUrl: string };
  readonly host: string;
  readonly port: number;
  readonly logLevel: Parsed['LOG_LEVEL'];
  readonly webhookProxyUrl: string | null;
  readonly databaseUrl: string | null;
  /** Absolute. */
  readonly dataDir: string;
  readonly sandbox: Parsed['AGENT_SANDBOX'];
  /** The first image is the default. */
  readonly container: { readonly socket: string; readonly images: string[] } | null;
  readonly boxLimits: Readonly<Record<'diskBytes' | 'memoryBytes' | 'cpus' | 'processes', number>>;
  readonly cacheBytes: number;
  readonly repositoryBytes: number;
  readonly concurrency: number;
  /** In lower case. Empty means every owner. */
  readonly allowedOwners: string[];
  readonly egressAllow: string[];
  readonly ceilings: Ceilings;
  /** For each installation. Null is no limit. */
  readonly dailyLimits: Readonly<Record<'usd' | 'tokens' | 'minutes', number | null>>;
  /** What drafts and backtests of specialists may spend in a month, over all repositories. */
  readonly learningUsd: number;
  readonly coder: Coder | null;
  readonly searxngUrl: string | null;
  readonly sonar: { readonly url: string; readonly token: string } | null;
}

/** Throws a UsageError that names the first faulty variable, and never shows a value. */
export function readEnvironment(env: Variables): Environment {
  const result = variablesSchema.safeParse(setVariables(env));
  if (!result.success) {
    const [fault] = result.error.issues.map(({ path, message }) => `${String(path[0])} must be ${message}.`);
    throw new UsageError(fault);
  }
  const values = result.data;
  return {
    app: readAppCredentials(values),
    github: githubUrls(values),
    host: values.HOST,
    port: values.PORT,
    logLevel: values.LOG_LEVEL,
    webhookProxyUrl: values.WEBHOOK_PROXY_URL ?? null,
    databaseUrl: values.DATABASE_URL ?? null,
    dataDir: resolve(values.AGENT_DATA_DIR),
    sandbox: values.AGENT_SANDBOX,
    container: container(values),
    boxLimits: {
      diskBytes: bytes(values.AGENT_BOX_GB),
      memoryBytes: bytes(values.AGENT_BOX_MEMORY_GB),
      cpus: values.AGENT_BOX_CPUS,
      processes: values.AGENT_BOX_PROCESSES,
    },
    cacheBytes: bytes(values.AGENT_CACHE_GB),
    repositoryBytes: bytes(values.AGENT_MAX_REPOSITORY_GB),
    concurrency: values.AGENT_CONCURRENCY,
    allowedOwners: values.AGENT_ALLOWED_OWNERS,
    egressAllow: values.AGENT_EGRESS_ALLOW,
    ceilings: ceilings(values),
    dailyLimits: {
      usd: values.AGENT_DAILY_USD ?? null,
      tokens: values.AGENT_DAILY_TOKENS ?? null,
      minutes: values.AGENT_DAILY_MINUTES ?? null,
    },
    learningUsd: values.AGENT_LEARNING_USD,
    coder: readCoder(values),
    searxngUrl: values.AGENT_SEARXNG_URL ?? null,
    sonar: sonar(values),
  };
}

/** The variables that have a value, trimmed. An empty one counts as unset. */
export function setVariables(env: Variables): Record<string, string> {
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => (value?.trim() ? [[name, value.trim()]] : [])),
  );
}

function isHost(text: string): boolean {
  return !/[\s/\\?#@]/.test(text) && URL.canParse(`https://${text}`);
}

function githubUrls({ GHE_HOST: host, GHE_PROTOCOL: protocol }: Parsed): Environment['github'] {
  const { origin, hostname } = new URL(`${protocol}://${host ?? 'github.com'}`);
  if (hostname === 'github.com') return { apiUrl: 'https://api.github.com', webUrl: 'https://github.com' };
  return { apiUrl: `${origin}/api/v3`, webUrl: origin };
}

function ceilings(values: Parsed): Ceilings {
  return {
    attempts: values.AGENT_MAX_ATTEMPTS,
    minutes: values.AGENT_MAX_MINUTES,
    usd: values.AGENT_MAX_USD,
    tokens: values.AGENT_MAX_TOKENS,
    command_seconds: values.AGENT_MAX_COMMAND_SECONDS,
    files: values.AGENT_MAX_FILES,
    lines: values.AGENT_MAX_LINES,
    monthly_usd: values.AGENT_MAX_MONTHLY_USD ?? null,
    monthly_tokens: values.AGENT_MAX_MONTHLY_TOKENS ?? null,
    monthly_minutes: values.AGENT_MAX_MONTHLY_MINUTES ?? null,
  };
}

function bytes(gigabytes: number): number {
  return Math.ceil(gigabytes * 1024 ** 3);
}

function container({ AGENT_CONTAINER_SOCKET: socket, AGENT_IMAGES: images }: Parsed): Environment['container'] {
  if (socket !== undefined && images !== undefined) return { socket, images };
  if (socket === undefined && images === undefined) return null;
  const missing = socket === undefined ? 'AGENT_CONTAINER_SOCKET' : 'AGENT_IMAGES';
  throw new UsageError(`${missing} is not set. Containers need both AGENT_CONTAINER_SOCKET and AGENT_IMAGES.`);
}

function sonar({ SONAR_HOST_URL: url, SONAR_TOKEN: token }: Parsed): Environment['sonar'] {
  if (url !== undefined && token !== undefined) return { url, token };
  if (url === undefined && token === undefined) return null;
  const [missing, given] = url === undefined ? ['SONAR_HOST_URL', 'SONAR_TOKEN'] : ['SONAR_TOKEN', 'SONAR_HOST_URL'];
  throw new UsageError(`${missing} is not set. Set it, or unset ${given} to go without SonarQube.`);
}
