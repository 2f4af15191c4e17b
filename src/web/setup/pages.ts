import { formatVariable } from '../../config/env-syntax.ts';
import type { Manifest } from '../../config/manifest.ts';
import { type Html, html, type Page } from '../html.ts';
import type { AppRegistration } from '../ports.ts';
import { DASHBOARD_PATH } from '../urls.ts';
import type { Answers, ExistingSettings, Field, FieldErrors } from './answers.ts';

const STEPS = ['Describe', 'Register', 'Install'] as const;

export interface FormView {
  readonly action: string;
  readonly existing: ExistingSettings;
  /** What was typed, when the form is shown again. */
  readonly typed: URLSearchParams;
  readonly errors: FieldErrors;
  /** A model that did not answer may be one that only the workers reach, or that is started later. */
  readonly maySkipModel: boolean;
}

interface TextInput {
  readonly name: Field;
  readonly label: string;
  readonly hint: string;
  readonly type?: 'url' | 'password';
  readonly required?: boolean;
  readonly preset?: string;
}

export function formPage(view: FormView): Page {
  const organisation: TextInput = {
    name: 'organisation',
    label: 'Organisation',
    hint: 'Leave it empty to use your own account. The App is private: only its owner can install it.',
  };
  return {
    title: 'Set up your GitHub App',
    navigation: steps('Describe'),
    content: html`
      <p class="lead">Redgreen runs on this machine, as an App that you own. Its keys stay here, in <code>.env</code>.</p>
      <form method="post" action="${view.action}">
        <fieldset class="card"><legend>Owner</legend>${field(organisation, view)}</fieldset>
        ${!view.existing.webhookProxyUrl && webhookFields(view)}
        ${!view.existing.hasModel && modelFields(view)}
        <p class="actions">
          <button class="button">Continue</button>
          ${!view.existing.hasModel && html`<span class="hint">This sends the model one short request.</span>`}
        </p>
      </form>`,
  };
}

function webhookFields(view: FormView): Html {
  const proxy = view.typed.get('delivery') === 'proxy';
  const hint = 'Such as https://redgreen.example.com, or the URL of a new channel on smee.io.';
  return html`
    <fieldset class="card">
      <legend>How GitHub reaches this server</legend>
      <label class="choice">
        <input type="radio" name="delivery" value="direct" ${!proxy && 'checked'}> Directly, at a public URL
      </label>
      <label class="choice">
        <input type="radio" name="delivery" value="proxy" ${proxy && 'checked'}>
        Through a webhook proxy, where anyone with its URL can read the events
      </label>
      ${field({ name: 'address', label: 'URL', hint, type: 'url', required: true }, view)}
    </fieldset>`;
}

function modelFields(view: FormView): Html {
  const [endpoint, key, model] = (
    [
      {
        name: 'endpoint',
        label: 'Endpoint',
        hint: "Anthropic's API or any OpenAI-compatible one. Issues and code are sent to it.",
        type: 'url',
        required: true,
        preset: 'https://api.openai.com/v1',
      },
      { name: 'key', label: 'API key', hint: 'A local endpoint may need none.', type: 'password' },
      {
        name: 'model',
        label: 'Model name',
        hint: 'The name that the endpoint uses. The model must support tool calls.',
        required: true,
      },
    ] satisfies TextInput[]
  ).map((input) => field(input, view));
  const { typed, maySkipModel } = view;
  return html`
    <fieldset class="card">
      <legend>Model</legend>
      ${endpoint}${key}
      ${typed.get('key')?.trim() && checkbox('keep_key', 'If this is empty, use the key that I entered before', true)}
      ${model}
      ${maySkipModel && checkbox('skip_model', 'Continue without asking the model', typed.has('skip_model'))}
    </fieldset>`;
}

function checkbox(name: string, label: string, isChecked: boolean): Html {
  return html`<label class="choice"><input type="checkbox" name="${name}" ${isChecked && 'checked'}> ${label}</label>`;
}

function field({ name, label, hint, type, required, preset }: TextInput, { typed, errors }: FormView): Html {
  const error = errors[name];
  const value = type === 'password' ? '' : (typed.get(name) ?? preset);
  return html`
    <div class="field">
      <label for="${name}">${label}</label>
      <input id="${name}" name="${name}" type="${type ?? 'text'}" value="${value}" aria-describedby="${name}-note"
        aria-invalid="${String(error !== undefined)}" autocomplete="off" autocapitalize="off" spellcheck="false"
        ${required && 'required'} ${error !== undefined && 'autofocus'}>
      <p id="${name}-note" class="${error ? 'error' : 'hint'}">${error ?? hint}</p>
    </div>`;
}

export interface RegisterView {
  /** GitHub's form for a new App. */
  readonly action: string;
  readonly manifest: Manifest;
  readonly answers: Answers;
  readonly backUrl: string;
}

/** GitHub accepts a manifest only from a form that the owner's own browser posts. */
export function registerPage({ action, manifest, answers, backUrl }: RegisterView): Page {
  const granted = (level: string): string =>
    Object.entries(manifest.default_permissions)
      .flatMap(([name, access]) => (access === level ? [name.replaceAll('_', ' ')] : []))
      .join(', ');
  return {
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
  };
}

export function installPage({ name, url }: AppRegistration): Page {
  return {
    title: `${name} is running`,
    navigation: steps('Install'),
    content: html`
      <p class="lead">Its credentials are saved in <code>.env</code>. Install it on a repository, then label an issue
        <code>agent:fix</code>.</p>
      <p class="actions">
        <a class="button" href="${url}/installations/new" autofocus>Install the App</a>
        <a href="${DASHBOARD_PATH}">Open the dashboard</a>
      </p>
      <p class="hint">The dashboard asks for the admin token: <code>AGENT_ADMIN_TOKEN</code>, or the one that the server
        printed at its first start.</p>`,
  };
}

export function notRegisteredPage(reason: string, retryUrl: string): Page {
  return {
    title: 'The credentials did not arrive',
    navigation: steps('Register'),
    status: 502,
    content: html`
      <p class="card alert" role="alert">${reason}</p>
      <p class="actions"><a class="button" href="${retryUrl}">Try again</a></p>
      <p class="hint">To start again, open the link in the server's console.</p>`,
  };
}

export function notSavedPage(reason: string, variables: Record<string, string>, retryUrl: string): Page {
  const lines = Object.entries(variables).map(([name, value]) => formatVariable(name, value));
  return {
    title: 'The App is registered, but not running',
    navigation: steps('Register'),
    status: 500,
    content: html`
      <p class="card alert" role="alert">${reason}</p>
      <p class="actions"><a class="button" href="${retryUrl}">Try again</a></p>
      <section class="card">
        <h2>Copy these before you stop the server</h2>
        <p class="hint">GitHub provides them only once. Put them in <code>.env</code> or the environment, and keep them secret.</p>
        <pre class="copy" tabindex="0">${lines.join('\n')}</pre>
      </section>`,
  };
}

/** Anyone can open this page, so it must not contain the set-up link. */
export function notSetUpPage(): Page {
  return {
    title: 'Redgreen is not set up yet',
    content: html`
      <p class="lead">Open the set-up link that the server printed in its console. Each start prints a new one.</p>
      <p class="hint">With Docker Compose, <code>docker compose logs server</code> shows it.</p>`,
  };
}

export function invalidLinkPage(): Page {
  return {
    title: 'This link does not work',
    status: 403,
    content: html`<p class="lead">Open the set-up link in the server's console. Each start prints a new one.</p>`,
  };
}

export function usedLinkPage(): Page {
  return {
    title: 'This link has been used',
    status: 410,
    content: html`
      <p class="lead">The App is registered. Its settings are in <code>.env</code>.</p>
      <a class="button" href="${DASHBOARD_PATH}">Open the dashboard</a>`,
  };
}

function steps(current: (typeof STEPS)[number]): Html {
  const items = STEPS.map((step) => html`<li ${step === current && html`aria-current="step"`}>${step}</li>`);
  return html`<ol class="steps" aria-label="Steps">${items}</ol>`;
}
