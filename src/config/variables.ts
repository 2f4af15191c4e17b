// Every environment variable. `docs/settings.md` is generated from the descriptions, and each error message completes
// the sentence "NAME must be …".
import { z } from 'zod';
import { UsageError } from '../lib/usage-error.ts';
import { MIN_CONTEXT_WINDOW, modelApiSchema, modelModeSchema, toolCallsSchema } from './models-file.ts';

export const OPENAI_URL = 'https://api.openai.com/v1';
const MAX_DAYS = 36_500;
const DECIMAL = /^(\d[\d_]*(\.\d+)?|\.\d+)$/;

const text = z.string().optional();
const count = wholeNumber(1);
const port = wholeNumber(0, 65_535);
const amount = numeral(DECIMAL, 'a number above 0, such as 20 or 2.5', z.number().positive());
const amountOrZero = numeral(DECIMAL, 'a number of 0 or more, such as 20 or 2.5', z.number());
const webUrl = z
  .url({ protocol: /^https?$/, error: 'a URL that starts with http:// or https://' })
  .overwrite((url) => url.replace(/\/$/, ''));

export const variablesSchema = z.object({
  APP_ID: count.optional().describe("The App's id. Without an App, `serve` offers the set-up page"),
  PRIVATE_KEY: text.describe("The App's key, as PEM or base64"),
  PRIVATE_KEY_PATH: text.describe("The App's `.pem` file, unless `PRIVATE_KEY` is set"),
  WEBHOOK_SECRET: text.describe("The App's webhook secret"),
  GITHUB_CLIENT_ID: text.describe('Lets maintainers sign in to the dashboard'),
  GITHUB_CLIENT_SECRET: text.describe('Required with `GITHUB_CLIENT_ID`'),
  GHE_HOST: z
    .string()
    .refine(isHost, 'a host name such as github.example.com, with no https:// and no path')
    .optional()
    .describe('A GitHub Enterprise Server host, or SUBDOMAIN.ghe.com'),
  GHE_PROTOCOL: oneOf('https', 'http').default('https').describe("That host's protocol"),
  AGENT_ALLOWED_OWNERS: listOf(/^[\w-]+$/, 'a list of GitHub account names, such as acme,octocat')
    .default([])
    .describe('If set, only these accounts are served'),

  HOST: z
    .string()
    .regex(/^[\w.:%-]+$/, 'a host name or an IP address to listen on')
    .default('127.0.0.1')
    .describe('The address to listen on'),
  PORT: port.default(3000).describe('The port to listen on'),
  AGENT_WORKER_PORT: port.optional().describe('Where `worker` serves `/healthz`, `/readyz` and `/metrics`'),
  AGENT_PUBLIC_URL: webUrl
    .refine(isOrigin, 'an address with no path, such as https://redgreen.example.com')
    .overwrite((url) => URL.parse(url)?.origin ?? url)
    .optional()
    .describe("The server's public origin, for links to the dashboard"),
  AGENT_ADMIN_TOKEN: z
    .string()
    .regex(/^[ -~]{1,512}$/, 'at most 512 ASCII characters, such as the output of `openssl rand -hex 24`')
    .optional()
    .describe('Opens the dashboard, metrics and pause switch. If unset, the first start prints one'),
  WEBHOOK_PROXY_URL: webUrl.optional().describe('A smee channel that relays webhooks'),
  LOG_LEVEL: oneOf('trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent')
    .default('info')
    .describe('The log is JSON lines on standard error'),
  AGENT_CONCURRENCY: wholeNumber(1, 256).default(2).describe('Tasks at once in this process'),

  HTTPS_PROXY: text.describe('The proxy for `https:` addresses, as in `http://user:password@proxy.example.com:3128`'),
  HTTP_PROXY: text.describe('The proxy for `http:` addresses'),
  NO_PROXY: text.describe('Domains, addresses and ranges that are reached directly, besides loopback'),
  NODE_EXTRA_CA_CERTS: text.describe('A PEM file of more certificate authorities, for every outgoing call'),

  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//i, 'a URL that starts with postgres://')
    .optional()
    .describe('PostgreSQL, in place of the embedded database'),
  PGPASSWORD: text.describe('Its password, if the URL has none'),
  AGENT_DATA_DIR: z.string().default('data').describe('The folder for the embedded database, mirrors and caches'),
  AGENT_MIN_FREE_GB: amountOrZero.default(0.25).describe('Tasks wait while less is free there'),
  AGENT_CACHE_GB: amount.default(20).describe('Disk for mirrors, runtimes and installed dependencies'),
  AGENT_MAX_REPOSITORY_GB: amount.default(2).describe("Disk for one repository's history"),
  AGENT_TRANSCRIPT_DAYS: wholeNumber(0, MAX_DAYS).default(30).describe("How long ended tasks' transcripts are kept"),
  // The minimum is 4, because GitHub can redeliver a webhook for three days and only the stored id reveals a duplicate.
  AGENT_DELIVERY_DAYS: wholeNumber(4, MAX_DAYS).default(14).describe('How long webhooks are kept, at least 4'),

  AGENT_SANDBOX: oneOf('auto', 'bubblewrap', 'container', 'none').default('auto').describe('`auto` never picks `none`'),
  AGENT_CONTAINER_SOCKET: z
    .string()
    .overwrite((socket) => socket.replace(/^unix:\/\//i, ''))
    .startsWith('/', "the absolute path of Docker's or Podman's socket")
    .optional()
    .describe("Docker's or Podman's socket"),
  AGENT_IMAGES: listOf(/^(?!.*\.\.)\w[\w./:@-]*$/, 'a list of container images, such as node:24,python:3.13', true)
    .optional()
    .describe('The allowed images, the default first. Required with the socket'),
  AGENT_BOX_GB: amount.default(10).describe('Disk for one sandbox'),
  AGENT_BOX_MEMORY_GB: amount.default(8).describe('Memory per container, or per process under bubblewrap'),
  AGENT_BOX_CPUS: amount.default(4).describe('Cores per container'),
  AGENT_BOX_PROCESSES: wholeNumber(16).default(4096).describe('Processes and threads per command'),
  AGENT_EGRESS_ALLOW: listOf(
    /^(\*\.)?[\w.-]+(:\d{1,5})?$/,
    'a list of host names, such as files.example.com,*.example.org',
  )
    .default([])
    .describe('More hosts for installs: `host`, `host:port` or `*.domain`'),
  AGENT_RUNTIMES: oneOf('on', 'off').default('on').describe('`off` never fetches a runtime or a database server'),
  AGENT_RUNTIME_MIRROR: webUrl
    .refine((url) => !/[?#]/.test(url), 'a URL with no query, and with any #, / or ? in its password percent-encoded')
    .optional()
    .describe('A mirror of conda-forge to fetch them from, as in `https://user:password@example.com/conda-forge`'),

  AGENT_MAX_ATTEMPTS: count.default(10).describe('Caps `limits.attempts`'),
  AGENT_MAX_MINUTES: amount.default(120).describe('Caps `limits.minutes`'),
  AGENT_MAX_USD: amount.default(25).describe('Caps `limits.usd`'),
  AGENT_MAX_TOKENS: count.default(15_000_000).describe('Caps `limits.tokens`'),
  AGENT_MAX_COMMAND_SECONDS: amount
    .default(1800)
    .describe('Caps `limits.command_seconds` and `limits.mutation_seconds`'),
  AGENT_MAX_FILES: count.default(200).describe('Caps `limits.files`'),
  AGENT_MAX_LINES: count.default(20_000).describe('Caps `limits.lines`'),
  AGENT_MAX_MONTHLY_USD: amount.optional().describe('Caps `limits.monthly_usd`'),
  AGENT_MAX_MONTHLY_TOKENS: count.optional().describe('Caps `limits.monthly_tokens`'),
  AGENT_MAX_MONTHLY_MINUTES: amount.optional().describe('Caps `limits.monthly_minutes`'),
  AGENT_DAILY_USD: amount.optional().describe('Dollars per installation per day'),
  AGENT_DAILY_TOKENS: count.optional().describe('Tokens per installation per day'),
  AGENT_DAILY_MINUTES: amount.optional().describe('Minutes per installation per day'),
  AGENT_LEARNING_USD: amountOrZero.default(0).describe('Dollars per month for drafting and testing specialists'),

  AGENT_CODER: text.describe('An external agent for the code stage: `codex`, or a command line'),
  AGENT_CODER_PATHS: text.describe('More absolute paths that it needs, separated by commas'),
  AGENT_CODER_MINUTES: amount.default(20).describe('Its time limit per attempt'),
  AGENT_SEARXNG_URL: webUrl.optional().describe('SearXNG for web search, with its JSON format enabled'),
  SONAR_HOST_URL: webUrl.optional().describe('SonarQube for the quality stage'),
  SONAR_TOKEN: text.describe('Required with `SONAR_HOST_URL`'),
});
export type ParsedVariables = z.infer<typeof variablesSchema>;

/** These are parsed separately, since the set-up page runs before there is a model. */
export const modelVariablesSchema = z.object({
  OPENAI_BASE_URL: z
    .string()
    .default(OPENAI_URL)
    .describe("An OpenAI-compatible endpoint, or Anthropic's, Bedrock's or Vertex's"),
  OPENAI_API_KEY: text.describe('Its key, if it needs one'),
  ANTHROPIC_API_KEY: text.describe("The key for Anthropic's own address, and for no other"),
  AWS_BEARER_TOKEN_BEDROCK: text.describe("A Bedrock API key. If unset, AWS's usual credentials are used"),
  GOOGLE_APPLICATION_CREDENTIALS: text.describe(
    "A credentials file for Vertex. If unset, Google's default ones are used",
  ),
  AGENT_MODEL: text.describe('The default model. `AGENT_MODEL_<STAGE>` sets one for a stage'),
  AGENT_MODEL_API: oneOf(...modelApiSchema.options)
    .optional()
    .describe('If unset, the URL decides: `responses` at OpenAI and Azure, `messages` at Anthropic, `chat` if unknown'),
  AGENT_MODEL_WINDOW: wholeNumber(MIN_CONTEXT_WINDOW)
    .optional()
    .describe("The context window in tokens. If unset, the price catalogue's, or 128,000"),
  AGENT_MODEL_MODE: oneOf(...modelModeSchema.options)
    .default('tools')
    .describe('`guided` suits small models'),
  AGENT_MODEL_TOOL_CALLS: oneOf(...toolCallsSchema.options)
    .default('native')
    .describe('For a model without tool calling: `json` enforces a schema, `text` does not'),
  AGENT_MODELS_FILE: text.describe('The path of the models file'),
});

export const VARIABLE_NAMES = Object.keys({ ...variablesSchema.shape, ...modelVariablesSchema.shape });

export type Variables = Readonly<Record<string, string | undefined>>;

/** Throws a UsageError that names the first invalid variable, and never shows a value. */
export function parseVariables<T>(schema: z.ZodType<T>, env: Variables): T {
  const result = schema.safeParse(nonEmptyVariables(env));
  if (result.success) return result.data;
  throw new UsageError(result.error.issues.map(({ path, message }) => `${String(path[0])} must be ${message}.`)[0]);
}

/** Returns the variables that have a value, trimmed. An empty one counts as unset. */
export function nonEmptyVariables(env: Variables): Record<string, string> {
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => (value?.trim() ? [[name, value.trim()]] : [])),
  );
}

function wholeNumber(min: number, max?: number): z.ZodType<number, string> {
  const expectation = `a whole number ${max === undefined ? `of ${min} or more` : `from ${min} to ${max}`}`;
  return numeral(
    /^\d[\d_]*$/,
    expectation,
    z
      .int()
      .min(min)
      .max(max ?? Number.MAX_SAFE_INTEGER),
  );
}

function numeral(form: RegExp, expectation: string, range: z.ZodNumber): z.ZodType<number, string> {
  const toNumber = (digits: string): number => Number(digits.replaceAll('_', ''));
  return z
    .string()
    .refine((digits) => form.test(digits) && range.safeParse(toNumber(digits)).success, expectation)
    .transform(toNumber)
    .pipe(range);
}

function oneOf<const Word extends string>(...words: Word[]): z.ZodType<Word, string> {
  return z
    .string()
    .toLowerCase()
    .pipe(z.enum(words, `one of ${words.join(', ')}`));
}

/** Splits at commas, semicolons and spaces, and drops duplicates. */
function listOf(item: RegExp, expectation: string, isCaseSensitive = false): z.ZodType<string[], string> {
  return z
    .string()
    .transform((list) => [...new Set((isCaseSensitive ? list : list.toLowerCase()).match(/[^\s,;]+/g))])
    .pipe(z.array(z.string().regex(item, expectation)).min(1, expectation));
}

function isHost(host: string): boolean {
  return !/[\s/\\?#@]/.test(host) && URL.canParse(`https://${host}`);
}

function isOrigin(url: string): boolean {
  return URL.parse(url)?.href === `${URL.parse(url)?.origin}/`;
}
