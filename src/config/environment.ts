import { resolve } from 'node:path';
import { UsageError } from '../lib/usage-error.ts';
import { type AppCredentials, readAppCredentials } from './app-credentials.ts';
import type { Ceilings } from './ceilings.ts';
import { readCoder } from './coder.ts';
import type { Coder } from './coder-presets.ts';
import { type Parsed, variablesSchema } from './variables-schema.ts';

export type Variables = Readonly<Record<string, string | undefined>>;

export const ENVIRONMENT_VARIABLES: readonly string[] = Object.keys(variablesSchema.shape);

export interface Environment {
  /** Null until the App is registered. */
  readonly app: AppCredentials | null;
  readonly github: { readonly apiUrl: string; readonly webUrl: string };
  readonly host: string;
  readonly port: number;
  readonly logLevel: Parsed['LOG_LEVEL'];
  readonly webhookProxyUrl: string | null;
  /** Where people reach the dashboard, with no slash at the end. */
  readonly publicUrl: string | null;
  readonly adminToken: string | null;
  /** For signing in with GitHub. */
  readonly oauth: { readonly clientId: string; readonly clientSecret: string } | null;
  readonly workerPort: number | null;
  readonly retention: Readonly<Record<'transcriptDays' | 'deliveryDays', number>>;
  /** With less than this free in the data folder, no work is taken. */
  readonly minFreeBytes: number;
  readonly databaseUrl: string | null;
  /** The URL's own, or else PGPASSWORD, which the driver reads by itself. */
  readonly databasePassword: string | null;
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
    publicUrl: values.AGENT_PUBLIC_URL ?? null,
    adminToken: values.AGENT_ADMIN_TOKEN ?? null,
    oauth: oauth(values),
    workerPort: values.AGENT_WORKER_PORT ?? null,
    retention: { transcriptDays: values.AGENT_TRANSCRIPT_DAYS, deliveryDays: values.AGENT_DELIVERY_DAYS },
    minFreeBytes: bytes(values.AGENT_MIN_FREE_GB),
    databaseUrl: values.DATABASE_URL ?? null,
    databasePassword: URL.parse(values.DATABASE_URL ?? '')?.password || (values.PGPASSWORD ?? null),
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

function container(values: Parsed): Environment['container'] {
  const pair = bothOrNeither(values, 'AGENT_CONTAINER_SOCKET', 'AGENT_IMAGES', 'containers');
  return pair && { socket: pair[0], images: pair[1] };
}

function sonar(values: Parsed): Environment['sonar'] {
  const pair = bothOrNeither(values, 'SONAR_HOST_URL', 'SONAR_TOKEN', 'SonarQube');
  return pair && { url: pair[0], token: pair[1] };
}

function oauth(values: Parsed): Environment['oauth'] {
  const pair = bothOrNeither(values, 'GITHUB_CLIENT_ID', 'GITHUB_CLIENT_SECRET', 'signing in with GitHub');
  return pair && { clientId: pair[0], clientSecret: pair[1] };
}

function bothOrNeither<A extends keyof Parsed, B extends keyof Parsed>(
  values: Parsed,
  a: A,
  b: B,
  purpose: string,
): [NonNullable<Parsed[A]>, NonNullable<Parsed[B]>] | null {
  const [first, second]: [Parsed[A], Parsed[B]] = [values[a], values[b]];
  if (first !== undefined && second !== undefined) return [first, second];
  if (first === undefined && second === undefined) return null;
  const [missing, given] = first === undefined ? [a, b] : [b, a];
  throw new UsageError(`${missing} is not set. Set it beside ${given}, or unset that to go without ${purpose}.`);
}
