import { type Html, html, renderPage } from '../html.ts';
import { SIGN_IN_PATH } from '../urls.ts';

/** The fields that people type into, with their labels. */
const TYPED_FIELDS = new Map([
  ['text', 'Your text'],
  ['guidance', 'Your guidance'],
]);

export interface SignInView {
  /** The page to show after signing in. */
  readonly next: string;
  /** Where signing in with GitHub starts. Null when the App has no client id. */
  readonly gitHubUrl: string | null;
  readonly callbackUrl: string;
  readonly error?: { readonly status: number; readonly message: string };
}

export function signInPage(view: SignInView): Response {
  const { next, gitHubUrl, error } = view;
  return renderPage({
    title: 'Sign in',
    status: error?.status ?? 200,
    content: html`
      ${error && html`<p class="card alert" role="alert">${error.message}</p>`}
      <form method="post" action="${SIGN_IN_PATH}">
        <fieldset class="card">
          <legend>Operator</legend>
          <input type="hidden" name="next" value="${next}">
          <div class="field">
            <label for="token">Admin token</label>
            <input id="token" name="token" type="password" autocomplete="current-password"
              aria-describedby="token-note" required ${!gitHubUrl && 'autofocus'}>
            <p id="token-note" class="hint"><code>AGENT_ADMIN_TOKEN</code>, or the token that the server printed at its first start.
              If that one is lost, run <code>redgreen reset-admin-token</code> on the server.</p>
          </div>
          <p class="actions"><button class="button">Sign in</button></p>
        </fieldset>
      </form>
      <section class="card"><h2>Maintainers</h2>${gitHubUrl ? gitHubButton(gitHubUrl) : gitHubSetupHint(view)}</section>`,
  });
}

function gitHubButton(url: string): Html {
  return html`
    <p class="hint">You will see the repositories that you can write to.</p>
    <p class="actions"><a class="button" href="${url}">Continue with GitHub</a></p>`;
}

function gitHubSetupHint({ callbackUrl }: SignInView): Html {
  return html`
    <p class="hint">Signing in with GitHub is not set up. In the App's settings on GitHub, the operator adds the callback
      URL <code>${callbackUrl}</code> and generates a client secret, then sets <code>GITHUB_CLIENT_ID</code> and
      <code>GITHUB_CLIENT_SECRET</code> here and restarts.</p>`;
}

export function foreignFormPage(back: string): Response {
  const reason = 'The form came from another site, or from before you last signed in.';
  return errorPage(403, 'Nothing was done', reason, back);
}

export function outagePage(back: string): Response {
  const reason = 'Redgreen could not check your access with GitHub. Try again in a moment.';
  return errorPage(503, 'GitHub is not responding', reason, back);
}

/** Holds a form that could not be acted on during an outage, and sends it to the same address again. */
export function unsentFormPage(form: URLSearchParams, back: string): Response {
  const fields = [...form].map(([name, value]) =>
    TYPED_FIELDS.has(name)
      ? html`<div class="field"><label for="${name}">${TYPED_FIELDS.get(name)}</label>
          <textarea id="${name}" name="${name}" rows="5">${value}</textarea></div>`
      : html`<input type="hidden" name="${name}" value="${value}">`,
  );
  const content = html`
    <p class="lead" role="alert">Redgreen could not check your access with GitHub, so nothing was done. Try again in a moment.</p>
    <form class="card" method="post">
      ${fields}
      <p class="actions"><button class="button" autofocus>Try again</button> <a href="${back}">Go back</a></p>
    </form>`;
  return renderPage({ title: 'GitHub is not responding', status: 503, content });
}

function errorPage(status: number, title: string, reason: string, back: string): Response {
  const content = html`<p class="lead">${reason}</p><a class="button" href="${back}" autofocus>Go back</a>`;
  return renderPage({ title, status, content });
}
