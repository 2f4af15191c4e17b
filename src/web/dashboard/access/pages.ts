import { type Html, html } from '../../html.ts';
import { renderPage } from '../../layout.ts';
import type { WebResponse } from '../../route.ts';
import { SIGN_IN_PATH } from './access.ts';

export interface SignInView {
  /** The page to go on to. */
  readonly next: string;
  /** Where signing in with GitHub starts. Null when the App has no client id. */
  readonly gitHubUrl: string | null;
  readonly callbackUrl: string;
  readonly fault?: { readonly status: number; readonly message: string };
}

export function signInPage(view: SignInView): WebResponse {
  const { next, gitHubUrl, fault } = view;
  return renderPage({
    title: 'Sign in',
    status: fault?.status ?? 200,
    content: html`
      ${fault && html`<p class="card alert" role="alert">${fault.message}</p>`}
      <form method="post" action="${SIGN_IN_PATH}">
        <fieldset class="card">
          <legend>Operator</legend>
          <input type="hidden" name="next" value="${next}">
          <div class="field">
            <label for="token">Admin token</label>
            <input id="token" name="token" type="password" autocomplete="current-password"
              aria-describedby="token-note" required ${!gitHubUrl && 'autofocus'}>
            <p id="token-note" class="hint"><code>AGENT_ADMIN_TOKEN</code>, or the one that the first start printed.</p>
          </div>
          <p class="actions"><button class="button">Sign in</button></p>
        </fieldset>
      </form>
      <section class="card"><h2>Maintainers</h2>${gitHubUrl ? invitation(gitHubUrl) : instructions(view)}</section>`,
  });
}

function invitation(url: string): Html {
  return html`
    <p class="hint">You will see the repositories that you can write to.</p>
    <p class="actions"><a class="button" href="${url}">Continue with GitHub</a></p>`;
}

function instructions({ callbackUrl }: SignInView): Html {
  return html`
    <p class="hint">Signing in with GitHub is not set up. In the App's settings on GitHub, the operator adds the callback
      URL <code>${callbackUrl}</code> and generates a client secret, then sets <code>GITHUB_CLIENT_ID</code> and
      <code>GITHUB_CLIENT_SECRET</code> here and restarts.</p>`;
}

export function foreignFormPage(back: string): WebResponse {
  const reason = 'The form came from another site, or from before you last signed in.';
  return setbackPage(403, 'Nothing was done', reason, back);
}

export function outagePage(back: string): WebResponse {
  const reason = 'GitHub could not be asked what you may see. Try again in a moment.';
  return setbackPage(503, 'GitHub does not answer', reason, back);
}

function setbackPage(status: number, title: string, reason: string, back: string): WebResponse {
  const content = html`<p class="lead">${reason}</p><a class="button" href="${back}" autofocus>Go back</a>`;
  return renderPage({ title, status, content });
}

export function redirect(location: string, ...cookies: string[]): WebResponse {
  return { status: 303, headers: { location, 'set-cookie': cookies } };
}
