import { formatVariable } from '../../config/env-syntax.ts';
import type { Manifest } from '../../config/manifest.ts';
import { type Html, html } from '../html.ts';
import { renderPage } from '../layout.ts';
import type { AppRegistration } from '../ports.ts';
import type { WebResponse } from '../route.ts';
import type { Answers } from './answers.ts';

const STEPS = ['Describe', 'Register', 'Install'] as const;

export function steps(current: (typeof STEPS)[number]): Html {
  const items = STEPS.map((step) => html`<li ${step === current && html`aria-current="step"`}>${step}</li>`);
  return html`<ol class="steps" aria-label="Steps">${items}</ol>`;
}

export interface Handover {
  /** GitHub's form for a new App. */
  readonly action: string;
  readonly manifest: Manifest;
  readonly answers: Answers;
  readonly backUrl: string;
}

/** GitHub takes a manifest only as a form that the owner's own browser posts. */
export function handoverPage({ action, manifest, answers, backUrl }: Handover): WebResponse {
  const granted = (level: string): string =>
    Object.entries(manifest.default_permissions)
      .flatMap(([name, access]) => (access === level ? [name.replaceAll('_', ' ')] : []))
      .join(', ');
  return renderPage({
    title: 'Register it on GitHub',
    navigation: steps('Register'),
    postsTo: action,
    content: html`
      <p class="lead">Sign in to GitHub first. It will ask for a name that no other App has, then send you back here.</p>
      <dl class="card">
        <dt>Owner</dt><dd>${answers.organisation ?? 'Your own account'}</dd>
        <dt>Webhooks</dt><dd><code>${answers.webhookUrl}</code></dd>
        <dt>May write</dt><dd>${granted('write')}</dd>
        <dt>May read</dt><dd>${granted('read')}</dd>
      </dl>
      <form method="post" action="${action}" class="actions">
        <input type="hidden" name="manifest" value="${JSON.stringify(manifest)}">
        <button class="button" autofocus>Register on GitHub</button>
        <a href="${backUrl}">Start again</a>
      </form>`,
  });
}

export function installPage({ name, url }: AppRegistration): WebResponse {
  return renderPage({
    title: `${name} is running`,
    navigation: steps('Install'),
    content: html`
      <p class="lead">Its credentials are saved in <code>.env</code>. Install it on a repository, then label an issue
        <code>agent:fix</code>.</p>
      <a class="button" href="${url}/installations/new" autofocus>Install the App</a>`,
  });
}

export function notRegisteredPage(reason: string, retryUrl: string): WebResponse {
  return renderPage({
    title: 'The credentials did not arrive',
    navigation: steps('Register'),
    status: 502,
    content: html`
      <p class="card alert" role="alert">${reason}</p>
      <p class="actions"><a class="button" href="${retryUrl}">Try again</a></p>
      <p class="hint">To start again, open the link in the server's console.</p>`,
  });
}

export function notSavedPage(reason: string, variables: Record<string, string>, retryUrl: string): WebResponse {
  const lines = Object.entries(variables).map(([name, value]) => formatVariable(name, value));
  return renderPage({
    title: 'The App is registered, but not running',
    navigation: steps('Register'),
    status: 500,
    content: html`
      <p class="card alert" role="alert">${reason}</p>
      <p class="actions"><a class="button" href="${retryUrl}">Try again</a></p>
      <section class="card">
        <h2>Copy these before you stop the server</h2>
        <p class="hint">GitHub gives them only once. Put them in <code>.env</code> or the environment, and keep them secret.</p>
        <pre class="copy" tabindex="0">${lines.join('\n')}</pre>
      </section>`,
  });
}

export function refusedPage(): WebResponse {
  return renderPage({
    title: 'This link does not work',
    status: 403,
    content: html`<p class="lead">Open the set-up link in the server's console. Each start prints a new one.</p>`,
  });
}

export function usedPage(): WebResponse {
  return renderPage({
    title: 'This link has been used',
    status: 410,
    content: html`<p class="lead">The App is registered. Its settings are in <code>.env</code>.</p>`,
  });
}
