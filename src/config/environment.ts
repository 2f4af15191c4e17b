import { createPrivateKey } from 'node:crypto';
import { resolve } from 'node:path';
import type { Limits } from '../core/task/settings.ts';
import { UsageError } from '../lib/usage-error.ts';
import { type Coder, readCoder } from './coder.ts';
import { readTextFile } from './text-file.ts';
import { type ParsedVariables, parseVariables, type Variables, variablesSchema } from './variables.ts';

export type { Variables };

export interface Environment {
  /** Null until the App is registered. */
  readonly app: AppCredentials | null;
  readonly github: { readonly apiUrl: string; readonly webUrl: string };
  readonly host: string;
  readonly port: number;
  readonly logLevel: ParsedVariables['LOG_LEVEL'];
  readonly webhookProxyUrl: string | null;
  /** Where people reach the dashboard, with no slash at the end. */
  readonly publicUrl: string | null;
  readonly adminToken: string | null;
  /** For signing in with GitHub. */
  readonly oauth: { readonly clientId: string; readonly clientSecret: string } | null;
  readonly workerPort: number | null;
  readonly retention: Readonly<Record<'transcriptDays' | 'deliveryDays', number>>;
  /** With less than this free in the data folder, no task starts. */
  readonly minFreeBytes: number;
  readonly databaseUrl: string | null;
  /** The password in the URL, or else PGPASSWORD, which the driver reads by itself. */
  readonly databasePassword: string | null;
  /** Absolute. */
  readonly dataDir: string;
  readonly sandbox: ParsedVariables['AGENT_SANDBOX'];
  /** The first image is the default. */
  readonly container: { readonly socket: string; readonly images: string[] } | null;
  readonly sandboxLimits: Readonly<Record<'diskBytes' | 'memoryBytes' | 'cpus' | 'processes', number>>;
  /** Null when no runtime may be fetched. */
  readonly runtimes: { readonly mirror: string | null } | null;
  readonly cacheBytes: number;
  readonly repositoryBytes: number;
  readonly concurrency: number;
  /** In lower case. Empty means every owner. */
  readonly allowedOwners: string[];
  readonly egressAllow: string[];
  /** The highest limits that a repository may set. Null means no ceiling. */
  readonly ceilings: Limits;
  /** For each installation. Null means no limit. */
  readonly dailyLimits: Readonly<Record<'usd' | 'tokens' | 'minutes', number | null>>;
  /** What drafts and backtests of specialists may spend in a month, over all repositories. */
  readonly learningUsd: number;
  readonly coder: Coder | null;
  readonly searxngUrl: string | null;
  readonly sonar: { readonly url: string; readonly token: string } | null;
}

export interface AppCredentials {
  readonly id: number;
  /** PKCS #8 PEM, whatever form it was given in. */
  readonly privateKey: string;
  /** Absolute. Null when the key came from PRIVATE_KEY. */
  readonly privateKeyPath: string | null;
  readonly webhookSecret: string;
}

/** Throws a UsageError that names the first invalid variable, and never shows a value. */
export function readEnvironment(env: Variables): Environment {
  const values = parseVariables(variablesSchema, env);
  const oauth = bothOrNeither(values, 'GITHUB_CLIENT_ID', 'GITHUB_CLIENT_SECRET', 'signing in with GitHub');
  const container = bothOrNeither(values, 'AGENT_CONTAINER_SOCKET', 'AGENT_IMAGES', 'containers');
  const sonar = bothOrNeither(values, 'SONAR_HOST_URL', 'SONAR_TOKEN', 'SonarQube');
  return {
    app: readAppCredentials(values),
    github: githubUrls(values),
    host: values.HOST,
    port: values.PORT,
    logLevel: values.LOG_LEVEL,
    webhookProxyUrl: values.WEBHOOK_PROXY_URL ?? null,
    publicUrl: values.AGENT_PUBLIC_URL ?? null,
    adminToken: values.AGENT_ADMIN_TOKEN ?? null,
    oauth: oauth && { clientId: oauth[0], clientSecret: oauth[1] },
    workerPort: values.AGENT_WORKER_PORT ?? null,
    retention: { transcriptDays: values.AGENT_TRANSCRIPT_DAYS, deliveryDays: values.AGENT_DELIVERY_DAYS },
    minFreeBytes: bytes(values.AGENT_MIN_FREE_GB),
    databaseUrl: values.DATABASE_URL ?? null,
    databasePassword: URL.parse(values.DATABASE_URL ?? '')?.password || (values.PGPASSWORD ?? null),
    dataDir: resolve(values.AGENT_DATA_DIR),
    sandbox: values.AGENT_SANDBOX,
    container: container && { socket: container[0], images: container[1] },
    sandboxLimits: {
      diskBytes: bytes(values.AGENT_BOX_GB),
      memoryBytes: bytes(values.AGENT_BOX_MEMORY_GB),
      cpus: values.AGENT_BOX_CPUS,
      processes: values.AGENT_BOX_PROCESSES,
    },
    runtimes: runtimes(values),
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
    sonar: sonar && { url: sonar[0], token: sonar[1] },
  };
}

function githubUrls({ GHE_HOST: host, GHE_PROTOCOL: protocol }: ParsedVariables): Environment['github'] {
  const { origin, hostname } = new URL(`${protocol}://${host ?? 'github.com'}`);
  // GitHub.com and GHE.com have the API on a host of its own, and Enterprise Server has it under a path.
  const cloud = /^(?:api\.)?(github\.com|[^.]+\.ghe\.com)$/.exec(hostname)?.[1];
  if (cloud) return { apiUrl: `https://api.${cloud}`, webUrl: `https://${cloud}` };
  return { apiUrl: `${origin}/api/v3`, webUrl: origin };
}

function runtimes(values: ParsedVariables): Environment['runtimes'] {
  return values.AGENT_RUNTIMES === 'on' ? { mirror: values.AGENT_RUNTIME_MIRROR ?? null } : null;
}

function ceilings(values: ParsedVariables): Limits {
  return {
    attempts: values.AGENT_MAX_ATTEMPTS,
    minutes: values.AGENT_MAX_MINUTES,
    usd: values.AGENT_MAX_USD,
    tokens: values.AGENT_MAX_TOKENS,
    command_seconds: values.AGENT_MAX_COMMAND_SECONDS,
    mutation_seconds: values.AGENT_MAX_COMMAND_SECONDS,
    slow_suite_seconds: Number.POSITIVE_INFINITY,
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

function bothOrNeither<A extends keyof ParsedVariables, B extends keyof ParsedVariables>(
  values: ParsedVariables,
  a: A,
  b: B,
  purpose: string,
): [NonNullable<ParsedVariables[A]>, NonNullable<ParsedVariables[B]>] | null {
  const [first, second]: [ParsedVariables[A], ParsedVariables[B]] = [values[a], values[b]];
  if (first !== undefined && second !== undefined) return [first, second];
  if (first === undefined && second === undefined) return null;
  const [unsetName, setName] = first === undefined ? [a, b] : [b, a];
  throw new UsageError(`${unsetName} is not set. Set it along with ${setName}, or unset that to turn off ${purpose}.`);
}

/** Null when none of the App's variables is set. As in Probot, PRIVATE_KEY wins over PRIVATE_KEY_PATH. */
function readAppCredentials(variables: ParsedVariables): AppCredentials | null {
  const { APP_ID: id, PRIVATE_KEY: inlineKey, WEBHOOK_SECRET: webhookSecret } = variables;
  const key = inlineKey ?? variables.PRIVATE_KEY_PATH;
  if (id === undefined && key === undefined && webhookSecret === undefined) return null;

  if (id === undefined || key === undefined || webhookSecret === undefined) {
    const valuesByName = { APP_ID: id, 'PRIVATE_KEY (or PRIVATE_KEY_PATH)': key, WEBHOOK_SECRET: webhookSecret };
    const missing = Object.entries(valuesByName).flatMap(([name, value]) => (value === undefined ? [name] : []));
    throw new UsageError(
      `${missing.join(' and ')} must be set too. Copy the App's settings from GitHub, or unset all of them to get the set-up page.`,
    );
  }
  if (inlineKey !== undefined) {
    return { id, privateKey: parseKey(inlineKey, 'PRIVATE_KEY'), privateKeyPath: null, webhookSecret };
  }

  const privateKeyPath = resolve(key);
  const text = readTextFile(privateKeyPath, 'PRIVATE_KEY_PATH');
  // The path is not shown: it could be a key that was put in the wrong variable.
  if (text === null) throw new UsageError("PRIVATE_KEY_PATH names no file. Point it at the App's .pem file.");
  return { id, privateKey: parseKey(text, 'PRIVATE_KEY_PATH'), privateKeyPath, webhookSecret };
}

/** Accepts PEM with real line breaks, with `\n` escapes or with spaces for them, or the base64 of any of those. */
function parseKey(rawKey: string, variable: string): string {
  const text = rawKey.includes('-----') ? rawKey : Buffer.from(rawKey, 'base64').toString();
  const [, header, body = ''] = text.replace(/\\[nr]/g, '\n').split('-----');
  try {
    const type = header?.includes('RSA') ? 'pkcs1' : 'pkcs8';
    const key = createPrivateKey({ key: Buffer.from(body, 'base64'), format: 'der', type });
    if (key.asymmetricKeyType === 'rsa') return key.export({ format: 'pem', type: 'pkcs8' }).toString();
  } catch {
    // Fall through to our own error, because OpenSSL's messages mean nothing to an operator.
  }
  throw new UsageError(`${variable} does not hold an RSA private key. Use the whole .pem file that GitHub generated.`);
}
