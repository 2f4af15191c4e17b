import { type Html, html } from '../html.ts';
import { renderPage } from '../layout.ts';
import type { WebResponse } from '../route.ts';
import type { Faults, Field, Known } from './answers.ts';
import { steps } from './pages.ts';

export interface FormView {
  readonly action: string;
  readonly known: Known;
  /** What was typed, when the form is shown again. */
  readonly typed: URLSearchParams;
  readonly faults: Faults;
}

interface Input {
  readonly name: Field;
  readonly label: string;
  readonly hint: string;
  readonly type?: 'url' | 'password';
  readonly required?: boolean;
  readonly preset?: string;
}

export function formPage(view: FormView): WebResponse {
  const organisation: Input = {
    name: 'organisation',
    label: 'Organisation',
    hint: 'Leave it empty to use your own account. The App is private: only its owner can install it.',
  };
  return renderPage({
    title: 'Set up your GitHub App',
    navigation: steps('Describe'),
    status: Object.keys(view.faults).length > 0 ? 422 : 200,
    content: html`
      <p class="lead">Redgreen runs on this machine, as an App that you own. Its keys stay here, in <code>.env</code>.</p>
      <form method="post" action="${view.action}">
        <fieldset class="card"><legend>Owner</legend>${field(organisation, view)}</fieldset>
        ${!view.known.webhookProxyUrl && webhookFields(view)}
        ${!view.known.hasModel && modelFields(view)}
        <button class="button">Continue</button>
      </form>`,
  });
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
  const inputs: Input[] = [
    {
      name: 'endpoint',
      label: 'Endpoint',
      hint: 'Any OpenAI-compatible API. Issues and code are sent to it.',
      type: 'url',
      required: true,
      preset: 'https://api.openai.com/v1',
    },
    { name: 'key', label: 'API key', hint: 'A local endpoint may need none.', type: 'password' },
    { name: 'model', label: 'Model name', hint: 'As the endpoint knows it. It must support tools.', required: true },
  ];
  return html`<fieldset class="card"><legend>Model</legend>${inputs.map((input) => field(input, view))}</fieldset>`;
}

function field({ name, label, hint, type, required, preset }: Input, { typed, faults }: FormView): Html {
  const fault = faults[name];
  // The key comes back too: left out, it would be dropped unnoticed when another field is mended.
  const value = typed.get(name) ?? preset;
  return html`
    <div class="field">
      <label for="${name}">${label}</label>
      <input id="${name}" name="${name}" type="${type ?? 'text'}" value="${value}" aria-describedby="${name}-note"
        aria-invalid="${String(fault !== undefined)}" autocomplete="off" autocapitalize="off" spellcheck="false"
        ${required && 'required'} ${fault !== undefined && 'autofocus'}>
      <p id="${name}-note" class="${fault ? 'fault' : 'hint'}">${fault ?? hint}</p>
    </div>`;
}
