import { type Context, type Handler, Hono } from 'hono';
import { type Html, html } from '../html.ts';
import type { Click } from '../ports.ts';
import { limitBody } from '../server.ts';
import { DASHBOARD_PATH, SIGN_IN_PATH, SIGN_OUT_PATH, withQuery } from '../urls.ts';
import { AdminTokenChecker, bearerToken } from './admin-token.ts';
import { isCrossSite, readForm, returnPath } from './browser.ts';
import { foreignFormPage, outagePage, unsentFormPage } from './pages.ts';
import { matchesSecret, newSecret } from './secrets.ts';
import { type Session, Sessions, type Viewer } from './sessions.ts';
import { SignIn, type SignInDeps } from './sign-in.ts';

const MAX_FORM_BYTES = 64 * 1024;
const TOKEN_FIELD = 'form_token';
const CLICK_FIELD = 'form_id';
const CLICK_ID = /^[\w-]{1,64}$/;

/** A request from someone who is signed in. */
export interface PageRequest {
  readonly url: URL;
  readonly params: Readonly<Record<string, string>>;
  readonly viewer: Viewer;
  /** Every form that posts to an action must contain these hidden inputs. */
  readonly formFields: Html;
}

export interface ActionRequest extends PageRequest {
  readonly form: URLSearchParams;
  readonly click: Click;
  /** Asks GitHub again. An action on a repository must pass this check, and not only `canSee`. */
  mayChange(repositoryId: string): Promise<boolean>;
}

/** GitHub did not say whether the viewer may write to a repository. */
class AccessUnknown extends Error {}

/** Authenticates the dashboard. Every one of its handlers is made with `page`, `download` or `action`. */
export class Auth {
  /** Signing in and out, and the size limit of every form. Mount them before the dashboard's other routes. */
  readonly routes: Hono;
  readonly #deps: SignInDeps;
  readonly #sessions: Sessions;
  readonly #adminToken: AdminTokenChecker;

  constructor(deps: SignInDeps) {
    this.#deps = deps;
    this.#sessions = new Sessions(deps);
    this.#adminToken = new AdminTokenChecker(deps.adminTokenHash);
    const signOut = this.#ownForm(async (c, session) => {
      await this.#sessions.close(c, session);
      return c.redirect(SIGN_IN_PATH, 303);
    });
    this.routes = new Hono()
      .use(`${DASHBOARD_PATH}/*`, limitBody(MAX_FORM_BYTES))
      .route('/', new SignIn(deps, this.#sessions, this.#adminToken).routes)
      .post(SIGN_OUT_PATH, signOut);
  }

  /** For a GET route. Someone without a session is sent to sign in, and then back here. */
  page(handle: (request: PageRequest, c: Context) => Promise<Response>): Handler {
    return async (c) => {
      const currentPath = returnPath(c.req.url);
      const session = await this.#sessions.find(c);
      if (!session) return redirectToSignIn(c, currentPath);
      const request = await this.#pageRequest(c, session);
      return request ? handle(request, c) : outagePage(currentPath);
    };
  }

  /** Like `page`, but a script may send the admin token instead of a cookie. */
  download(handle: (c: Context, visibleRepositoryIds: Viewer['repositoryIds']) => Promise<Response>): Handler {
    const browserHandler = this.page(({ viewer }, c) => handle(c, viewer.repositoryIds));
    return async (c, next) =>
      bearerToken(c) === undefined
        ? browserHandler(c, next)
        : ((await this.#adminToken.rejectBearer(c)) ?? handle(c, null));
  }

  /** For a POST route. Only a form on one of the viewer's own pages reaches the handler. */
  action(handle: (request: ActionRequest) => Promise<Response>): Handler {
    return this.#ownForm(async (c, session, form) => {
      const request = await this.#pageRequest(c, session);
      const outage = (): Response => unsentFormPage(form, returnPath(c.req.header('referer')));
      if (!request) return outage();
      const click = { actor: session.actor, id: form.get(CLICK_FIELD) ?? '' };
      const mayChange = (id: string): Promise<boolean> =>
        this.#sessions.mayChange(session, id).catch((error: unknown) => {
          this.#deps.log.warn({ err: error }, "A maintainer's access could not be checked");
          throw new AccessUnknown();
        });
      return handle({ ...request, form, click, mayChange }).catch((error: unknown) => {
        if (error instanceof AccessUnknown) return outage();
        throw error;
      });
    });
  }

  #ownForm(handle: (c: Context, session: Session, form: URLSearchParams) => Promise<Response>): Handler {
    return async (c) => {
      const back = returnPath(c.req.header('referer'));
      if (isCrossSite(c, this.#deps.publicUrl)) return foreignFormPage(back);
      const session = await this.#sessions.find(c);
      if (!session) return redirectToSignIn(c, back);
      const form = await readForm(c);
      const isOurs =
        matchesSecret(form.get(TOKEN_FIELD), session.formToken) && CLICK_ID.test(form.get(CLICK_FIELD) ?? '');
      return isOurs ? handle(c, session, form) : foreignFormPage(back);
    };
  }

  /** Returns null while GitHub cannot confirm what the maintainer may see. */
  async #pageRequest({ req }: Context, session: Session): Promise<PageRequest | null> {
    const viewer = await this.#sessions.viewer(session).catch((error: unknown) => {
      this.#deps.log.warn({ err: error }, "A maintainer's access could not be checked");
      return null;
    });
    const formFields = html`<input type="hidden" name="${TOKEN_FIELD}" value="${session.formToken}">
      <input type="hidden" name="${CLICK_FIELD}" value="${newSecret()}">`;
    return viewer && { url: new URL(req.url), params: req.param(), viewer, formFields };
  }
}

function redirectToSignIn(c: Context, next: string): Response {
  return c.redirect(withQuery(SIGN_IN_PATH, { next }), 303);
}
