import {
  type Access,
  type ActionRequest,
  AUDIT_PATH,
  type PageRequest,
  SIGN_IN_PATH,
  SIGN_OUT_PATH,
} from '../dashboard/access/access.ts';
import { Guesses } from '../dashboard/access/guesses.ts';
import { foreignFormPage, outagePage, redirect } from '../dashboard/access/pages.ts';
import type { AccessParts } from '../dashboard/access/parts.ts';
import { auditExport } from '../dashboard/audit-export.ts';
import { html } from '../html.ts';
import { bearerOf, refusalOf } from '../operations/bearer.ts';
import type { Route, WebRequest, WebResponse } from '../route.ts';
import { matches, newSecret } from '../secret.ts';
import { isCrossSite, readForm, returnPath } from './browser.ts';
import { type Pass, Passes } from './sessions.ts';
import { SignIn } from './sign-in.ts';

const TOKEN_FIELD = 'form_token';
const CLICK_FIELD = 'form_id';
const CLICK_ID = /^[\w-]{1,64}$/;

/** Stands before every route of the dashboard. */
export class Guard implements Access {
  readonly routes: readonly Route[];
  readonly #parts: AccessParts;
  readonly #passes: Passes;
  readonly #guesses: Guesses;

  constructor(parts: AccessParts) {
    this.#parts = parts;
    this.#passes = new Passes(parts);
    this.#guesses = new Guesses(parts.adminToken);
    this.routes = [
      ...new SignIn(parts, this.#passes, this.#guesses).routes,
      this.#post(SIGN_OUT_PATH, async (request, pass) =>
        redirect(SIGN_IN_PATH, await this.#passes.close(request, pass)),
      ),
      this.#auditRoute(),
    ];
  }

  page(path: string, handle: (request: PageRequest) => Promise<WebResponse>): Route {
    return {
      method: 'GET',
      path,
      handle: async (request) => {
        const [pass, here] = [await this.#passes.of(request), returnPath(request.url.href)];
        if (!pass) return toSignIn(here);
        const admitted = await this.#admit(request, pass);
        return admitted ? handle(admitted) : outagePage(here);
      },
    };
  }

  action(path: string, handle: (request: ActionRequest) => Promise<WebResponse>): Route {
    return this.#post(path, async (request, pass, form) => {
      const admitted = await this.#admit(request, pass);
      if (!admitted) return outagePage(returnPath(request.headers.referer));
      const click = { actor: pass.actor, id: form.get(CLICK_FIELD) ?? '' };
      return handle({ ...admitted, form, click, mayChange: (id) => this.#passes.mayChange(pass, id) });
    });
  }

  #post(path: string, handle: (request: WebRequest, pass: Pass, form: URLSearchParams) => Promise<WebResponse>): Route {
    return {
      method: 'POST',
      path,
      handle: async (request) => {
        const back = returnPath(request.headers.referer);
        if (isCrossSite(request, this.#parts.publicUrl)) return foreignFormPage(back);
        const pass = await this.#passes.of(request);
        if (!pass) return toSignIn(back);
        const form = await readForm(request);
        const isOurs = matches(form.get(TOKEN_FIELD), pass.formToken) && CLICK_ID.test(form.get(CLICK_FIELD) ?? '');
        return isOurs ? handle(request, pass, form) : foreignFormPage(back);
      },
    };
  }

  /** Null while GitHub cannot say what the maintainer may see. */
  async #admit(request: WebRequest, pass: Pass): Promise<PageRequest | null> {
    const viewer = await this.#passes.viewer(pass).catch((error: unknown) => {
      this.#parts.log.warn({ err: error }, "A maintainer's access could not be checked");
      return null;
    });
    const fields = Object.entries({ [TOKEN_FIELD]: pass.formToken, [CLICK_FIELD]: newSecret() });
    const formField = html`${fields.map(([name, value]) => html`<input type="hidden" name="${name}" value="${value}">`)}`;
    return viewer && { ...request, viewer, formField };
  }

  /** A program sends the admin token in place of a cookie. */
  #auditRoute(): Route {
    const inBrowser = this.page(AUDIT_PATH, ({ url, viewer }) => auditExport(url, viewer.repositoryIds, this.#parts));
    return {
      ...inBrowser,
      handle: async (request) => {
        if (bearerOf(request) === undefined) return inBrowser.handle(request);
        return refusalOf(request, this.#guesses) ?? auditExport(request.url, null, this.#parts);
      },
    };
  }
}

function toSignIn(next: string): WebResponse {
  return redirect(`${SIGN_IN_PATH}?${new URLSearchParams({ next })}`);
}
