import { z } from 'zod';
import { amount, amountOrZero, listOf, oneOf, webOrigin, webUrl, wholeNumber } from './variable-types.ts';

const MAX_DAYS = 36_500;

export const variablesSchema = z.object({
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
  GITHUB_CLIENT_ID: z.string().optional(),
  GITHUB_CLIENT_SECRET: z.string().optional(),
  AGENT_PUBLIC_URL: webOrigin().optional(),
  AGENT_ADMIN_TOKEN: z
    .string()
    .regex(/^[ -~]{1,512}$/, 'at most 512 ASCII characters, such as the output of `openssl rand -hex 24`')
    .optional(),
  AGENT_WORKER_PORT: wholeNumber(0, 65_535).optional(),
  AGENT_TRANSCRIPT_DAYS: wholeNumber(0, MAX_DAYS).default(30),
  // GitHub sends a delivery again for three days, and a repeat is known by its stored id.
  AGENT_DELIVERY_DAYS: wholeNumber(4, MAX_DAYS).default(14),
  AGENT_MIN_FREE_GB: amountOrZero().default(0.25),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//i, 'a URL that starts with postgres://')
    .optional(),
  PGPASSWORD: z.string().optional(),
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
export type Parsed = z.infer<typeof variablesSchema>;

function isHost(text: string): boolean {
  return !/[\s/\\?#@]/.test(text) && URL.canParse(`https://${text}`);
}
