import { type Context, Hono } from 'hono';
import type { Manifest } from '../../config/manifest.ts';
import { matchesSecret, newSecret } from '../auth/secrets.ts';
import { type Page, renderPage } from '../html.ts';
import type { AppRegistration } from '../ports.ts';
import { limitBody } from '../server.ts';
import { OAUTH_CALLBACK_PATH } from '../urls.ts';
import { type Answers, type ExistingSettings, type FieldErrors, readAnswers } from './answers.ts';
import {
  formPage,
  installPage,
  invalidLinkPage,
  notRegisteredPage,
  notSavedPage,
  registerPage,
  usedLinkPage,
} from './pages.ts';

const FORM_PATH = '/setup';
const CALLBACK_PATH = '/setup/callback';
const MAX_FORM_BYTES = 32 * 1024;

export interface SetupOptions extends ExistingSettings {
  readonly manifest: Manifest;
  register(code: string): Promise<AppRegistration>;
  /** Stores the variables and starts the App. After it throws, it is called again when the operator retries. */
  save(variables: Record<string, string>): Promise<void>;
}

type SetupState =
  | { readonly step: 'asking' }
  | { readonly step: 'answered'; readonly answers: Answers }
  | { readonly step: 'registered'; readonly app: AppRegistration; readonly variables: Record<string, string> }
  | { readonly step: 'saved'; readonly app: AppRegistration };

/** Registers a GitHub App from a manifest: our form, then GitHub's form, then the callback that saves the credentials. */
export class Setup {
  readonly routes: Hono = new Hono()
    .get(FORM_PATH, (c) => this.#reject(c) ?? this.#form(new URLSearchParams(), {}))
    .post(FORM_PATH, limitBody(MAX_FORM_BYTES), (c) => this.#submit(c))
    .get(CALLBACK_PATH, async (c) => renderPage(await this.#callback(new URL(c.req.url))));
  readonly #options: SetupOptions;
  readonly #token = newSecret();
  /** Authenticates the callback, so that the token never passes through GitHub. Only the token's holder is shown it. */
  readonly #state = newSecret();
  #progress: SetupState = { step: 'asking' };
  #finishing: Promise<Page> | null = null;

  constructor(options: SetupOptions) {
    this.#options = options;
  }

  /** It contains the single-use token, so show it only on the console. */
  get path(): string {
    return `${FORM_PATH}?token=${this.#token}`;
  }

  #form(typed: URLSearchParams, errors: FieldErrors): Response {
    return renderPage(formPage({ action: this.path, existing: this.#options, typed, errors }));
  }

  async #submit(c: Context): Promise<Response> {
    const typed = new URLSearchParams(await c.req.text());
    const rejection = this.#reject(c);
    if (rejection) return rejection;
    const result = readAnswers(typed, this.#options);
    if (!result.ok) return this.#form(typed, result.errors);

    const { answers } = result;
    const { webUrl } = this.#options;
    this.#progress = { step: 'answered', answers };
    const owner = answers.organisation ? `/organizations/${answers.organisation}` : '';
    // Prefer the Origin header, because behind a tunnel or a TLS proxy only the browser knows this server's address.
    const { origin: browserOrigin } = URL.parse(c.req.header('origin') ?? '') ?? new URL(c.req.url);
    const origins = new Set([answers.publicUrl ?? browserOrigin, browserOrigin]);
    const manifest = {
      ...this.#options.manifest,
      public: false,
      url: answers.organisation ? `${webUrl}/${answers.organisation}` : webUrl,
      hook_attributes: { url: answers.webhookUrl },
      redirect_url: browserOrigin + CALLBACK_PATH,
      callback_urls: [...origins].map((origin) => origin + OAUTH_CALLBACK_PATH),
    };
    const action = `${webUrl}${owner}/settings/apps/new?state=${this.#state}`;
    return renderPage(registerPage({ action, manifest, answers, backUrl: this.path }));
  }

  async #callback(url: URL): Promise<Page> {
    if (!matchesSecret(url.searchParams.get('state'), this.#state)) return invalidLinkPage();
    // A reload joins the running attempt, since the code can be used only once.
    this.#finishing ??= this.#finish(url.searchParams.get('code'), CALLBACK_PATH + url.search).finally(() => {
      this.#finishing = null;
    });
    return this.#finishing;
  }

  /** Returns null when the request may use the form. */
  #reject(c: Context): Response | null {
    if (!matchesSecret(c.req.query('token'), this.#token)) return renderPage(invalidLinkPage());
    if (this.#progress.step === 'saved') return renderPage(usedLinkPage());
    if (this.#progress.step !== 'registered' && !this.#finishing) return null;
    return c.redirect(`${CALLBACK_PATH}?state=${this.#state}`, 303);
  }

  async #finish(code: string | null, retryUrl: string): Promise<Page> {
    if (this.#progress.step === 'answered' && code) {
      const { answers } = this.#progress;
      try {
        const app = await this.#options.register(code);
        this.#progress = { step: 'registered', app, variables: { ...credentials(app), ...answers.variables } };
      } catch (error) {
        return notRegisteredPage(errorMessage(error), retryUrl);
      }
    }
    if (this.#progress.step === 'registered') {
      const { app, variables } = this.#progress;
      try {
        await this.#options.save(variables);
        this.#progress = { step: 'saved', app };
      } catch (error) {
        return notSavedPage(errorMessage(error), variables, retryUrl);
      }
    }
    return this.#progress.step === 'saved' ? installPage(this.#progress.app) : invalidLinkPage();
  }
}

/** The key is in base64, the only form that all env file parsers read the same way. */
function credentials({ id, privateKey, webhookSecret, oauth }: AppRegistration): Record<string, string> {
  const key = Buffer.from(privateKey).toString('base64');
  const client = oauth && { GITHUB_CLIENT_ID: oauth.clientId, GITHUB_CLIENT_SECRET: oauth.clientSecret };
  return { APP_ID: String(id), PRIVATE_KEY: key, WEBHOOK_SECRET: webhookSecret ?? '', ...client };
}

/** Only the operator gets this far, so the page may say what went wrong. */
function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
