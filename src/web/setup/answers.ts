import { z } from 'zod';
import { ANTHROPIC, BEDROCK, isAt, OPENAI } from '../../config/apis.ts';
import { WEBHOOK_PATH } from '../webhook-route.ts';

const MAX_ANSWER_LENGTH = 2000;

/** What the operator has already configured. The form does not ask for it again. */
export interface ExistingSettings {
  /** The address of GitHub's website. */
  readonly webUrl: string;
  readonly webhookProxyUrl: string | null;
  readonly publicUrl?: string | null;
  readonly hasModel?: boolean;
}

export interface Answers {
  /** Null for the account of whoever is signed in to GitHub. */
  readonly organisation: string | null;
  readonly webhookUrl: string;
  /** Null when it is unknown, for example behind a webhook proxy. */
  readonly publicUrl: string | null;
  /** These are saved with the App's credentials. */
  readonly variables: Readonly<Record<string, string>>;
}

export type Field = 'organisation' | 'delivery' | 'address' | 'endpoint' | 'key' | 'model';
export type FieldErrors = Partial<Record<Field, string>>;

const answer = z.string().trim().max(MAX_ANSWER_LENGTH, 'This is too long.');
const word = answer.regex(/^[!-~]*$/, 'This cannot contain spaces or special characters.');
const address = word.refine(isPlainUrl, 'Enter a URL that starts with https:// or http://, with no password, ? or #.');
const notAsked = z.string().transform(() => '');

export function readAnswers(
  form: URLSearchParams,
  existing: ExistingSettings,
): { ok: true; answers: Answers } | { ok: false; errors: FieldErrors } {
  const schema = z.object({
    organisation: answer
      .transform((name) => name.replace(/^@/, ''))
      .refine((name) => /^[\w-]{0,39}$/.test(name), 'Enter the name as it appears in its GitHub URL.'),
    delivery: z.enum(['direct', 'proxy']).catch('direct'),
    address: existing.webhookProxyUrl
      ? notAsked
      : address.refine(
          (url) => !isLoopback(url) || isLoopback(existing.webUrl),
          'GitHub cannot reach this address. Enter a public one, or use a webhook proxy.',
        ),
    endpoint: existing.hasModel ? notAsked : address,
    key: existing.hasModel ? notAsked : word,
    model: existing.hasModel ? notAsked : word.min(1, 'Enter the name of the model to use.'),
  });
  const result = schema.safeParse(
    Object.fromEntries(schema.keyof().options.map((name) => [name, form.get(name) ?? ''])),
  );
  if (!result.success) {
    return {
      ok: false,
      errors: Object.fromEntries(result.error.issues.map(({ path, message }) => [path[0], message])),
    };
  }

  const fields = result.data;
  if (!fields.key && [OPENAI, ANTHROPIC].some((provider) => isAt(provider, fields.endpoint))) {
    return { ok: false, errors: { key: 'This endpoint needs a key.' } };
  }
  const proxy = fields.delivery === 'proxy' ? fields.address : '';
  const base = proxy ? '' : withoutSuffix(fields.address, WEBHOOK_PATH);
  const publicUrl = existing.publicUrl ?? bareOrigin(base);
  const variables = {
    AGENT_PUBLIC_URL: existing.publicUrl ? '' : (publicUrl ?? ''),
    WEBHOOK_PROXY_URL: proxy,
    OPENAI_BASE_URL: withoutSuffix(fields.endpoint, '/chat/completions'),
    AGENT_MODEL: fields.model,
  };
  const answers = {
    organisation: fields.organisation || null,
    webhookUrl: existing.webhookProxyUrl || proxy || base + WEBHOOK_PATH,
    publicUrl,
    variables: {
      ...Object.fromEntries(Object.entries(variables).filter(([, value]) => value !== '')),
      // An empty key is saved too, to replace one that was saved for another endpoint.
      ...(!existing.hasModel && { [keyVariableFor(fields.endpoint)]: fields.key }),
    },
  };
  return { ok: true, answers };
}

function keyVariableFor(endpoint: string): string {
  return isAt(BEDROCK, endpoint) ? 'AWS_BEARER_TOKEN_BEDROCK' : 'OPENAI_API_KEY';
}

function isPlainUrl(text: string): boolean {
  const url = URL.parse(text);
  return url !== null && /^https?:\/\/[^?#]+$/i.test(text) && !url.username && !url.password;
}

/** Returns null for an address with a path, because the dashboard cannot be served below one. */
function bareOrigin(text: string): string | null {
  const url = URL.parse(text);
  return url?.pathname === '/' ? url.origin : null;
}

function isLoopback(url: string): boolean {
  return /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/.test(URL.parse(url)?.hostname ?? '');
}

/** Strips the suffix, because people often paste the full URL where only its base is needed. */
function withoutSuffix(url: string, suffix: string): string {
  const bare = url.replace(/\/$/, '');
  return bare.endsWith(suffix) ? bare.slice(0, -suffix.length) : bare;
}
