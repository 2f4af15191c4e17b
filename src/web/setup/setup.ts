import { type Context, Hono } from 'hono';
import type { Manifest } from '../../config/manifest.ts';
import { matchesSecret, newSecret } from '../auth/secrets.ts';
import { type Page, renderPage } from '../html.ts';
import type { AppRegistration } from '../ports.ts';
import { limitBody } from '../server.ts';
import { DASHBOARD_PATH, OAUTH_CALLBACK_PATH } from '../urls.ts';
import { type Answers, type ExistingSettings, type FieldErrors, readAnswers } from './answers.ts';
import type { Draft, DraftFile } from './draft.ts';
import {
  type FormView,
  formPage,
  installPage,
  invalidLinkPage,
  notRegisteredPage,
  notSavedPage,
  notSetUpPage,
  registerPage,
  usedLinkPage,
} from './pages.ts';

const FORM_PATH = '/setup';
const REGISTER_PATH = '/setup/register';
const CALLBACK_PATH = '/setup/callback';
const MAX_FORM_BYTES = 32 * 1024;

export interface SetupOptions extends ExistingSettings {
  readonly manifest: Manifest;
  readonly draftFile: DraftFile;
  /** Returns what is wrong with the variables, or nothing. */
  check(variables: Answers['variables'], options: { readonly asksModel: boolean }): Promise<FieldErrors>;
  register(code: string): Promise<AppRegistration>;
  /** Stores the variables and starts the App. After it throws, it is called again when the operator retries. */
  save(variables: Record<string, string>): Promise<void>;
}

type SetupState =
  | { readonly step: 'asking' }
  | { readonly step: 'answered'; readonly answers: Answers; readonly origin: string }
  | { readonly step: 'registered'; readonly app: AppRegistration; readonly variables: Record<string, string> }
  | { readonly step: 'saved'; readonly app: AppRegistration };

/**
 * Registers a GitHub App from a manifest: our form, then GitHub's form, then the callback that saves the credentials.
 * A post is always answered with a redirect, so that the browser can go back to any page.
 */
export class Setup {
  readonly routes: Hono = new Hono()
    .on('GET', ['/', `${DASHBOARD_PATH}/*`], async (_, next) =>
      this.#progress.step === 'saved' ? next() : renderPage(notSetUpPage()),
    )
    .get(FORM_PATH, (c) => this.#reject(c) ?? this.#formPage())
    .post(FORM_PATH, limitBody(MAX_FORM_BYTES), (c) => this.#submit(c))
    .get(REGISTER_PATH, (c) => this.#reject(c) ?? this.#registerPage(c))
    .get(CALLBACK_PATH, async (c) => renderPage(await this.#callback(new URL(c.req.url))));
  readonly #options: SetupOptions;
  readonly #token = newSecret();
  /** Authenticates the callback, so that the token never passes through GitHub. Only the token's holder is shown it. */
  readonly #state: string;
  /** What was last typed, whether or not it was accepted. */
  #form: Pick<FormView, 'typed' | 'errors' | 'maySkipModel'>;
  #progress: SetupState;
  #finishing: Promise<Page> | null = null;

  constructor(options: SetupOptions) {
    const draft = options.draftFile.read();
    this.#options = options;
    this.#state = draft?.state ?? newSecret();
    this.#form = { typed: new URLSearchParams(draft?.form), errors: {}, maySkipModel: false };
    this.#progress = resume(draft, options);
  }

  /** It contains the single-use token, so show it only on the console. */
  get path(): string {
    return `${FORM_PATH}?token=${this.#token}`;
  }

  #formPage(): Response {
    return renderPage(formPage({ ...this.#form, action: this.path, existing: this.#options }));
  }

  async #submit(c: Context): Promise<Response> {
    const typed = new URLSearchParams(await c.req.text());
    const rejection = this.#reject(c);
    if (rejection) return rejection;
    if (typed.has('keep_key') && !typed.get('key')?.trim()) typed.set('key', this.#form.typed.get('key') ?? '');

    const result = readAnswers(typed, this.#options);
    const asksModel = !typed.has('skip_model');
    const needsCheck = result.ok && !this.#options.hasModel;
    const found = needsCheck ? await this.#options.check(result.answers.variables, { asksModel }) : {};
    // Another tab may have registered the App while the model was asked.
    const lateRejection = this.#reject(c);
    if (lateRejection) return lateRejection;
    const hasFailedCheck = Object.keys(found).length > 0;
    this.#form = { typed, errors: result.ok ? found : result.errors, maySkipModel: hasFailedCheck || !asksModel };
    if (!result.ok || hasFailedCheck) return c.redirect(this.path, 303);

    // Prefer the Origin header, because behind a tunnel or a TLS proxy only the browser knows this server's address.
    const { origin } = URL.parse(c.req.header('origin') ?? '') ?? new URL(c.req.url);
    this.#progress = { step: 'answered', answers: result.answers, origin };
    await this.#options.draftFile.write({ state: this.#state, origin, form: String(typed) });
    return c.redirect(`${REGISTER_PATH}?token=${this.#token}`, 303);
  }

  #registerPage(c: Context): Response {
    if (this.#progress.step !== 'answered') return c.redirect(this.path, 303);
    const { answers, origin: browserOrigin } = this.#progress;
    const { webUrl } = this.#options;
    const owner = answers.organisation ? `/organizations/${answers.organisation}` : '';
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

function resume(draft: Draft | null, existing: ExistingSettings): SetupState {
  const result = draft && readAnswers(new URLSearchParams(draft.form), existing);
  return draft && result?.ok ? { step: 'answered', answers: result.answers, origin: draft.origin } : { step: 'asking' };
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
