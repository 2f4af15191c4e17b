import { CALLBACK_PATH, SIGN_IN_PATH } from '../dashboard/access/access.ts';
import { type Guesses, WINDOW_SECONDS } from '../dashboard/access/guesses.ts';
import { foreignFormPage, redirect, type SignInView, signInPage } from '../dashboard/access/pages.ts';
import type { AccessParts } from '../dashboard/access/parts.ts';
import type { OAuthAttempt, SignInResult } from '../ports.ts';
import { OPERATOR } from '../ports.ts';
import type { Route, WebRequest, WebResponse } from '../route.ts';
import { derive, matches, newSecret } from '../secret.ts';
import { type Cookie, isCrossSite, originOf, readCookie, readForm, returnPath, setCookie } from './browser.ts';
import type { Passes } from './sessions.ts';

const GITHUB_PATH = `${SIGN_IN_PATH}/github`;
/** Holds a secret and the page to go on to. `state` and PKCE's verifier both follow from the secret. */
const ATTEMPT: Cookie = { name: 'redgreen_attempt', seconds: 600 };

const FAULTS = {
  wrong: { status: 401, message: 'That is not the admin token.' },
  'too-many': { status: 429, message: `Too many wrong tokens came from here. Wait ${WINDOW_SECONDS} seconds.` },
  foreign: { status: 400, message: 'This sign-in was begun in another browser, or too long ago. Try again.' },
  declined: { status: 403, message: 'GitHub did not sign you in.' },
  outage: { status: 503, message: 'GitHub does not answer. Try again in a moment.' },
} as const;

/** The two ways in: the admin token, and GitHub. */
export class SignIn {
  readonly routes: readonly Route[] = [
    { method: 'GET', path: SIGN_IN_PATH, handle: async (request) => this.#page(request, askedFor(request)) },
    { method: 'POST', path: SIGN_IN_PATH, handle: (request) => this.#withToken(request) },
    { method: 'GET', path: GITHUB_PATH, handle: async (request) => this.#toGitHub(request) },
    { method: 'GET', path: CALLBACK_PATH, handle: (request) => this.#fromGitHub(request) },
  ];
  readonly #parts: AccessParts;
  readonly #passes: Passes;
  readonly #guesses: Guesses;

  constructor(parts: AccessParts, passes: Passes, guesses: Guesses) {
    this.#parts = parts;
    this.#passes = passes;
    this.#guesses = guesses;
  }

  async #withToken(request: WebRequest): Promise<WebResponse> {
    const { publicUrl, log } = this.#parts;
    if (isCrossSite(request, publicUrl)) return foreignFormPage(SIGN_IN_PATH);
    const form = await readForm(request);
    const next = returnPath(form.get('next'));
    const result = this.#guesses.check(request, form.get('token') ?? '');
    if (result === 'wrong') log.warn({ peer: request.peer }, 'A sign-in with a wrong admin token was refused');
    if (result !== 'right') return this.#page(request, next, FAULTS[result]);
    const session = await this.#passes.open(request, { ...OPERATOR, repositoryIds: null });
    return redirect(next, session, this.#guesses.introduce(originOf(request, publicUrl)));
  }

  #toGitHub(request: WebRequest): WebResponse {
    const { signIn } = this.#parts.maintainers;
    const [secret, next] = [newSecret(), askedFor(request)];
    if (!signIn) return this.#page(request, next);
    const cookie = setCookie(ATTEMPT, `${secret}.${Buffer.from(next).toString('base64url')}`, this.#home(request));
    return redirect(signIn.url(this.#authorisation(request, secret), derive(secret, 'state')), cookie);
  }

  async #fromGitHub(request: WebRequest): Promise<WebResponse> {
    const { maintainers, log } = this.#parts;
    const [secret, page = ''] = readCookie(request, ATTEMPT)?.split('.') ?? [];
    const next = returnPath(Buffer.from(page, 'base64url').toString());
    const [state, code] = ['state', 'code'].map((name) => request.url.searchParams.get(name));
    if (!secret || !matches(state, derive(secret, 'state'))) return this.#page(request, next, FAULTS.foreign);
    if (!code || !maintainers.signIn) return this.#page(request, next, FAULTS.declined);

    let person: SignInResult;
    try {
      person = await maintainers.signIn.identify(this.#authorisation(request, secret), code);
    } catch (error) {
      log.warn({ reason: String(error) }, 'A sign-in with GitHub failed');
      return this.#page(request, next, FAULTS.outage);
    }
    if (person.status === 'refused') return this.#page(request, next, { status: 403, message: person.reason });
    const viewer = { name: person.login, isOperator: false, repositoryIds: person.repositoryIds };
    return redirect(next, await this.#passes.open(request, viewer), setCookie(ATTEMPT, null, this.#home(request)));
  }

  #page(request: WebRequest, next: string, fault?: SignInView['fault']): WebResponse {
    const { maintainers, publicUrl } = this.#parts;
    // It starts at the address to which GitHub will return, since the attempt's cookie must be found there.
    const gitHubUrl = maintainers.signIn && `${publicUrl ?? ''}${GITHUB_PATH}?${new URLSearchParams({ next })}`;
    return signInPage({ next, gitHubUrl, callbackUrl: this.#home(request) + CALLBACK_PATH, fault });
  }

  #authorisation(request: WebRequest, secret: string): OAuthAttempt {
    return { callbackUrl: this.#home(request) + CALLBACK_PATH, verifier: derive(secret, 'verifier') };
  }

  #home(request: WebRequest): string {
    return this.#parts.publicUrl ?? originOf(request, null);
  }
}

function askedFor({ url }: WebRequest): string {
  return returnPath(url.searchParams.get('next'));
}
