import { type Context, Hono } from 'hono';
import type { Logger } from 'pino';
import { explainNetworkRefusal } from '../../lib/network-refusal.ts';
import { type OAuthAttempt, OPERATOR, type SignInResult } from '../ports.ts';
import { OAUTH_CALLBACK_PATH, SIGN_IN_PATH, withQuery } from '../urls.ts';
import { type AdminTokenChecker, peerOf, rememberBrowser, WINDOW_SECONDS } from './admin-token.ts';
import { browserOrigin, type Cookie, isCrossSite, readCookie, readForm, returnPath, writeCookie } from './browser.ts';
import { foreignFormPage, type SignInView, signInPage } from './pages.ts';
import { deriveSecret, hashAdminToken, matchesSecret, newSecret } from './secrets.ts';
import type { Sessions, SessionsDeps } from './sessions.ts';

const GITHUB_PATH = `${SIGN_IN_PATH}/github`;
/** Contains a secret and the page to return to. OAuth's `state` and PKCE's verifier are both derived from the secret. */
const ATTEMPT_COOKIE: Cookie = { name: 'redgreen_attempt', seconds: 600 };

const ERRORS = {
  wrong: { status: 401, message: 'That is not the admin token.' },
  'too-many': { status: 429, message: `Too many wrong tokens came from this address. Wait ${WINDOW_SECONDS} seconds.` },
  foreign: { status: 400, message: 'This sign-in was started in another browser, or too long ago. Try again.' },
  declined: { status: 403, message: 'GitHub did not sign you in.' },
  outage: { status: 503, message: 'GitHub is not responding. Try again in a moment.' },
} as const;

export interface SignInDeps extends SessionsDeps {
  readonly log: Logger;
}

/** The operator signs in with the admin token, and maintainers sign in with GitHub. */
export class SignIn {
  readonly routes: Hono = new Hono()
    .get(SIGN_IN_PATH, (c) => this.#page(c, returnPath(c.req.query('next'))))
    .post(SIGN_IN_PATH, (c) => this.#withToken(c))
    .get(GITHUB_PATH, (c) => this.#toGitHub(c))
    .get(OAUTH_CALLBACK_PATH, (c) => this.#fromGitHub(c));
  readonly #deps: SignInDeps;
  readonly #sessions: Sessions;
  readonly #adminToken: AdminTokenChecker;

  constructor(deps: SignInDeps, sessions: Sessions, adminToken: AdminTokenChecker) {
    this.#deps = deps;
    this.#sessions = sessions;
    this.#adminToken = adminToken;
  }

  async #withToken(c: Context): Promise<Response> {
    const { publicUrl, log } = this.#deps;
    if (isCrossSite(c, publicUrl)) return foreignFormPage(SIGN_IN_PATH);
    const form = await readForm(c);
    const next = returnPath(form.get('next'));
    const token = form.get('token') ?? '';
    const result = await this.#adminToken.check(c, token);
    if (result === 'wrong') log.warn({ peer: peerOf(c) }, 'A sign-in with a wrong admin token was refused');
    if (result !== 'right') return this.#page(c, next, ERRORS[result]);
    await this.#sessions.open(c, { ...OPERATOR, repositoryIds: null }, hashAdminToken(token));
    rememberBrowser(c, hashAdminToken(token), browserOrigin(c, publicUrl));
    return c.redirect(next, 303);
  }

  #toGitHub(c: Context): Response {
    const { signIn } = this.#deps.maintainers;
    const next = returnPath(c.req.query('next'));
    if (!signIn) return this.#page(c, next);
    const secret = newSecret();
    writeCookie(c, ATTEMPT_COOKIE, `${secret}.${Buffer.from(next).toString('base64url')}`, this.#origin(c));
    return c.redirect(signIn.url(this.#attempt(c, secret), deriveSecret(secret, 'state')), 303);
  }

  async #fromGitHub(c: Context): Promise<Response> {
    const { maintainers, log } = this.#deps;
    const [secret, encodedNext = ''] = readCookie(c, ATTEMPT_COOKIE)?.split('.') ?? [];
    const next = returnPath(Buffer.from(encodedNext, 'base64url').toString());
    const { state, code } = c.req.query();
    if (!secret || !matchesSecret(state, deriveSecret(secret, 'state'))) return this.#page(c, next, ERRORS.foreign);
    if (!code || !maintainers.signIn) return this.#page(c, next, ERRORS.declined);

    let person: SignInResult;
    try {
      person = await maintainers.signIn.identify(this.#attempt(c, secret), code);
    } catch (error) {
      const refusal = explainNetworkRefusal(error);
      log.warn({ reason: refusal ?? String(error) }, 'A sign-in with GitHub failed');
      const message = refusal ? `GitHub could not be reached. Tell the operator: ${refusal}` : ERRORS.outage.message;
      return this.#page(c, next, { ...ERRORS.outage, message });
    }
    if (person.status === 'refused') return this.#page(c, next, { status: 403, message: person.reason });
    await this.#sessions.open(c, { name: person.login, isOperator: false, repositoryIds: person.repositoryIds });
    writeCookie(c, ATTEMPT_COOKIE, null, this.#origin(c));
    return c.redirect(next, 303);
  }

  #page(c: Context, next: string, error?: SignInView['error']): Response {
    const { maintainers, publicUrl } = this.#deps;
    // The attempt starts at the origin that GitHub returns to, because its cookie must be readable there.
    const gitHubUrl = maintainers.signIn && withQuery((publicUrl ?? '') + GITHUB_PATH, { next });
    return signInPage({ next, gitHubUrl, callbackUrl: this.#origin(c) + OAUTH_CALLBACK_PATH, error });
  }

  #attempt(c: Context, secret: string): OAuthAttempt {
    return { callbackUrl: this.#origin(c) + OAUTH_CALLBACK_PATH, verifier: deriveSecret(secret, 'verifier') };
  }

  #origin(c: Context): string {
    return this.#deps.publicUrl ?? browserOrigin(c, null);
  }
}
