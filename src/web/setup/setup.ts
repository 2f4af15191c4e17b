import type { Manifest } from '../../config/manifest.ts';
import { CALLBACK_PATH as SIGN_IN_CALLBACK_PATH } from '../dashboard/access/access.ts';
import type { AppRegistration } from '../ports.ts';
import type { Route, WebRequest, WebResponse } from '../route.ts';
import { matches, newSecret } from '../secret.ts';
import { type Answers, type Known, readAnswers } from './answers.ts';
import { formPage } from './form-page.ts';
import { handoverPage, installPage, notRegisteredPage, notSavedPage, refusedPage, usedPage } from './pages.ts';

const FORM_PATH = '/setup';
const CALLBACK_PATH = '/setup/callback';
const MAX_FORM_BYTES = 32 * 1024;

export interface SetupOptions extends Known {
  readonly manifest: Manifest;
  register(code: string): Promise<AppRegistration>;
  /** Stores the variables and starts the App. After it throws, it is called again when the operator retries. */
  save(variables: Record<string, string>): Promise<void>;
}

export interface Setup {
  readonly routes: Route[];
  /** Holds the one-time token: show it on the console only. */
  readonly path: string;
}

export function createSetup(options: SetupOptions): Setup {
  const flow = new SetupFlow(options);
  return {
    path: flow.path,
    routes: [
      { method: 'GET', path: FORM_PATH, handle: async (request) => flow.ask(request) },
      { method: 'POST', path: FORM_PATH, handle: (request) => flow.handOver(request) },
      { method: 'GET', path: CALLBACK_PATH, handle: (request) => flow.callBack(request) },
    ],
  };
}

type Progress =
  | { readonly step: 'asking' }
  | { readonly step: 'answered'; readonly answers: Answers }
  | { readonly step: 'registered'; readonly app: AppRegistration; readonly variables: Record<string, string> }
  | { readonly step: 'saved'; readonly app: AppRegistration };

class SetupFlow {
  readonly #options: SetupOptions;
  readonly #token = newSecret();
  /** Travels through GitHub, which the token never does. Only the token's holder is told it. */
  readonly #state = newSecret();
  #progress: Progress = { step: 'asking' };
  #finishing: Promise<WebResponse> | null = null;

  constructor(options: SetupOptions) {
    this.#options = options;
  }

  get path(): string {
    return `${FORM_PATH}?token=${this.#token}`;
  }

  ask({ url }: WebRequest): WebResponse {
    const view = { action: this.path, known: this.#options, typed: new URLSearchParams(), faults: {} };
    return this.#turnAway(url) ?? formPage(view);
  }

  async handOver(request: WebRequest): Promise<WebResponse> {
    const typed = new URLSearchParams((await request.body(MAX_FORM_BYTES)).toString());
    const refusal = this.#turnAway(request.url);
    if (refusal) return refusal;
    const result = readAnswers(typed, this.#options);
    if (!result.ok) return formPage({ action: this.path, known: this.#options, typed, faults: result.faults });

    const { answers } = result;
    const { webUrl } = this.#options;
    this.#progress = { step: 'answered', answers };
    const owner = answers.organisation ? `/organizations/${answers.organisation}` : '';
    const origins = new Set([answers.publicUrl ?? browserOrigin(request), browserOrigin(request)]);
    const manifest = {
      ...this.#options.manifest,
      public: false,
      url: answers.organisation ? `${webUrl}/${answers.organisation}` : webUrl,
      hook_attributes: { url: answers.webhookUrl },
      redirect_url: browserOrigin(request) + CALLBACK_PATH,
      callback_urls: [...origins].map((origin) => origin + SIGN_IN_CALLBACK_PATH),
    };
    const action = `${webUrl}${owner}/settings/apps/new?state=${this.#state}`;
    return handoverPage({ action, manifest, answers, backUrl: this.path });
  }

  async callBack({ url }: WebRequest): Promise<WebResponse> {
    if (!matches(url.searchParams.get('state'), this.#state)) return refusedPage();
    // A reload joins the attempt under way, since the code can be spent only once.
    this.#finishing ??= this.#finish(url.searchParams.get('code'), CALLBACK_PATH + url.search).finally(() => {
      this.#finishing = null;
    });
    return this.#finishing;
  }

  /** Null when the visitor may use the form. */
  #turnAway(url: URL): WebResponse | null {
    if (!matches(url.searchParams.get('token'), this.#token)) return refusedPage();
    if (this.#progress.step === 'saved') return usedPage();
    if (this.#progress.step !== 'registered' && !this.#finishing) return null;
    return { status: 303, headers: { location: `${CALLBACK_PATH}?state=${this.#state}` } };
  }

  async #finish(code: string | null, retryUrl: string): Promise<WebResponse> {
    if (this.#progress.step === 'answered' && code) {
      const { answers } = this.#progress;
      try {
        const app = await this.#options.register(code);
        this.#progress = { step: 'registered', app, variables: { ...credentials(app), ...answers.variables } };
      } catch (error) {
        return notRegisteredPage(reasonOf(error), retryUrl);
      }
    }
    if (this.#progress.step === 'registered') {
      const { app, variables } = this.#progress;
      try {
        await this.#options.save(variables);
        this.#progress = { step: 'saved', app };
      } catch (error) {
        return notSavedPage(reasonOf(error), variables, retryUrl);
      }
    }
    return this.#progress.step === 'saved' ? installPage(this.#progress.app) : refusedPage();
  }
}

/** The key is in base64, the one form that every reader of env files takes alike. */
function credentials({ id, privateKey, webhookSecret, oauth }: AppRegistration): Record<string, string> {
  const key = Buffer.from(privateKey).toString('base64');
  const client = oauth && { GITHUB_CLIENT_ID: oauth.clientId, GITHUB_CLIENT_SECRET: oauth.clientSecret };
  return { APP_ID: String(id), PRIVATE_KEY: key, WEBHOOK_SECRET: webhookSecret ?? '', ...client };
}

/** Behind a tunnel or a TLS proxy, only the browser knows the address at which it finds this server. */
function browserOrigin({ headers, url }: WebRequest): string {
  return (URL.parse(headers.origin ?? '') ?? url).origin;
}

/** Only the operator gets this far, so the page may say what went wrong. */
function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
