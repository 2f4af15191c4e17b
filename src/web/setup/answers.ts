import { z } from 'zod';
import { WEBHOOK_PATH } from '../webhook-route.ts';

const MAX_ANSWER_LENGTH = 2000;

/** What is settled before the page is shown, and so is not asked. */
export interface Known {
  /** GitHub's own site. */
  readonly webUrl: string;
  readonly webhookProxyUrl: string | null;
  /** Set when the operator has configured one already. */
  readonly publicUrl?: string | null;
  /** True when the operator has configured a model already. */
  readonly hasModel?: boolean;
}

export interface Answers {
  /** Null for the account of whoever is signed in to GitHub. */
  readonly organisation: string | null;
  readonly webhookUrl: string;
  /** Null when nothing tells it, as behind a webhook proxy. */
  readonly publicUrl: string | null;
  /** To be saved beside the App's credentials. */
  readonly variables: Readonly<Record<string, string>>;
}

export type Field = 'organisation' | 'delivery' | 'address' | 'endpoint' | 'key' | 'model';
export type Faults = Partial<Record<Field, string>>;

const answer = z.string().trim().max(MAX_ANSWER_LENGTH, 'This is too long.');
const word = answer.regex(/^[!-~]*$/, 'This cannot hold spaces or special characters.');
const address = word.refine(isPlainUrl, 'Give a URL that starts with https:// or http://, with no password, ? or #.');
const unasked = z.string().transform(() => '');

export function readAnswers(
  form: URLSearchParams,
  known: Known,
): { ok: true; answers: Answers } | { ok: false; faults: Faults } {
  const schema = z.object({
    organisation: answer
      .transform((name) => name.replace(/^@/, ''))
      .refine((name) => /^[\w-]{0,39}$/.test(name), 'Give the name as it is in the address of its page on GitHub.'),
    delivery: z.enum(['direct', 'proxy']).catch('direct'),
    address: known.webhookProxyUrl
      ? unasked
      : address.refine(
          (url) => !isLoopback(url) || isLoopback(known.webUrl),
          'GitHub cannot reach this address. Give a public one, or use a webhook proxy.',
        ),
    endpoint: known.hasModel ? unasked : address,
    key: known.hasModel ? unasked : word,
    model: known.hasModel ? unasked : word.min(1, 'Name the model to use.'),
  });
  const result = schema.safeParse(
    Object.fromEntries(schema.keyof().options.map((name) => [name, form.get(name) ?? ''])),
  );
  if (!result.success) {
    return {
      ok: false,
      faults: Object.fromEntries(result.error.issues.map(({ path, message }) => [path[0], message])),
    };
  }

  const given = result.data;
  if (!given.key && URL.parse(given.endpoint)?.hostname === 'api.openai.com') {
    return { ok: false, faults: { key: "OpenAI's endpoint needs a key." } };
  }
  const proxy = given.delivery === 'proxy' ? given.address : '';
  const base = proxy ? '' : withoutEnding(given.address, WEBHOOK_PATH);
  const publicUrl = known.publicUrl ?? bareOrigin(base);
  const variables = {
    AGENT_PUBLIC_URL: known.publicUrl ? '' : (publicUrl ?? ''),
    WEBHOOK_PROXY_URL: proxy,
    OPENAI_BASE_URL: withoutEnding(given.endpoint, '/chat/completions'),
    AGENT_MODEL: given.model,
  };
  const answers = {
    organisation: given.organisation || null,
    webhookUrl: known.webhookProxyUrl || proxy || base + WEBHOOK_PATH,
    publicUrl,
    variables: {
      ...Object.fromEntries(Object.entries(variables).filter(([, value]) => value !== '')),
      // An empty key is saved too, in place of any that was saved for another endpoint.
      ...(!known.hasModel && { OPENAI_API_KEY: given.key }),
    },
  };
  return { ok: true, answers };
}

function isPlainUrl(text: string): boolean {
  const url = URL.parse(text);
  return url !== null && /^https?:\/\/[^?#]+$/i.test(text) && !url.username && !url.password;
}

/** Null for an address with a path: the dashboard cannot be served below one. */
function bareOrigin(text: string): string | null {
  const url = URL.parse(text);
  return url?.pathname === '/' ? url.origin : null;
}

function isLoopback(url: string): boolean {
  return /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/.test(URL.parse(url)?.hostname ?? '');
}

/** People paste the whole address where only its base is wanted. */
function withoutEnding(url: string, ending: string): string {
  const bare = url.replace(/\/$/, '');
  return bare.endsWith(ending) ? bare.slice(0, -ending.length) : bare;
}
