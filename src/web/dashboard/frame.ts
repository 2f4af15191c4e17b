import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import type { PageRequest } from '../auth/auth.ts';
import type { Viewer } from '../auth/sessions.ts';
import { type Content, type Html, html, readAsset, renderPage } from '../html.ts';
import type { ActionResult } from '../ports.ts';
import { DASHBOARD_PATH, INSIGHTS_PATH, REPOSITORIES_PATH, RESUME_PATH, SIGN_OUT_PATH } from '../urls.ts';
import { statusIcon } from './components/elements.ts';
import { ago } from './components/format.ts';
import type { DashboardDeps } from './deps.ts';

const AREAS = { Tasks: DASHBOARD_PATH, Repositories: REPOSITORIES_PATH, Insights: INSIGHTS_PATH };
const STYLE = html`${['dashboard.css', 'task.css', 'live.css'].map((name) => readAsset(new URL(name, import.meta.url)))}`;
const IDIOMORPH = pathToFileURL(createRequire(import.meta.url).resolve('idiomorph/dist/idiomorph.min.js'));
const SCRIPT = html`${[IDIOMORPH, 'forms.js', 'live.js'].map((name) => readAsset(new URL(name, import.meta.url)))}`;

/** The data for the header and banners that every dashboard page has. */
export interface Frame {
  readonly viewer: Viewer;
  readonly formFields: Html;
  readonly paused: { readonly by: string; readonly at: Date } | null;
  readonly now: Date;
  /** The result of the viewer's last action. */
  readonly notice: ActionResult | null;
}

export interface DashboardPage {
  readonly area: keyof typeof AREAS | null;
  readonly title: string;
  /** Below the title. */
  readonly subtitle?: Content;
  /** Beside the title. */
  readonly tools?: Content;
  readonly content: Html;
  /** The page polls this address to update itself. */
  readonly liveUrl?: string | null;
  readonly status?: number;
}

/** `success` and `error` report on the viewer's last action. Neither may be text from the URL, which anyone can write. */
export async function loadFrame(
  { store }: DashboardDeps,
  { viewer, formFields }: PageRequest,
  { success, error }: { readonly success?: string; readonly error?: string } = {},
): Promise<Frame> {
  const message = error ?? success;
  const notice = message === undefined ? null : { ok: error === undefined, message };
  return { viewer, formFields, paused: await store.controls.paused(), now: new Date(), notice };
}

export function renderDashboard(frame: Frame, page: DashboardPage): Response {
  const { area, title, subtitle, tools, content } = page;
  // Stop live updates after a failed action. It has no URL, so an update would wipe its error and the viewer's input.
  const hasFailed = frame.notice?.ok === false;
  const live = !hasFailed && page.liveUrl;
  return renderPage({
    title,
    status: page.status ?? (hasFailed ? 422 : 200),
    style: STYLE,
    script: SCRIPT,
    navigation: navigation(frame, area),
    heading: html`
      ${pauseBanner(frame)}${noticeBanner(frame)}
      <div class="page-head" id="page-head" ${live && html`data-live="${live}"`}>
        <div><h1>${title}</h1>${subtitle && html`<p class="subtitle">${subtitle}</p>`}</div>
        <div class="actions" id="tools">${tools}</div>
      </div>`,
    content,
  });
}

/** The page is the same whether something does not exist or the viewer may not see it. */
export async function notFound(deps: DashboardDeps, request: PageRequest): Promise<Response> {
  return renderDashboard(await loadFrame(deps, request), {
    area: null,
    status: 404,
    title: 'Not found',
    subtitle: 'There is nothing at this address, or it belongs to a repository that you cannot write to.',
    content: html`<p><a class="button plain" href="${DASHBOARD_PATH}">See your tasks</a></p>`,
  });
}

export function seeOther(location: string): Response {
  return new Response(null, { status: 303, headers: { location } });
}

/** Renders a form that has only a button. */
export function actionButton({ formFields }: Frame, action: string, label: Content, variant = 'plain'): Html {
  return html`<form id="${action}" method="post" action="${action}">
    ${formFields}<button class="button ${variant}">${label}</button></form>`;
}

function navigation(frame: Frame, current: DashboardPage['area']): Html {
  const links = Object.entries(AREAS).map(
    ([area, path]) => html`<a href="${path}" ${area === current && html`aria-current="page"`}>${area}</a>`,
  );
  return html`
    <nav class="areas" aria-label="Dashboard">${links}</nav>
    <div class="viewer"><span>${frame.viewer.name}</span>${actionButton(frame, SIGN_OUT_PATH, 'Sign out', 'bare')}</div>`;
}

function pauseBanner(frame: Frame): Html | null {
  const { paused, viewer, now } = frame;
  if (!paused) return null;
  return html`
    <div class="banner held" id="paused">
      ${statusIcon('held')}
      <p><strong>All work is paused.</strong> New requests wait in the queue.
        Paused by ${paused.by}, ${ago(paused.at, now)}.</p>
      ${viewer.isOperator && actionButton(frame, RESUME_PATH, 'Resume')}
    </div>`;
}

function noticeBanner({ notice }: Frame): Html | null {
  if (!notice) return null;
  const [tone, role] = notice.ok ? (['good', 'status'] as const) : (['bad', 'alert'] as const);
  return html`<div class="banner ${tone}" id="notice" role="${role}">${statusIcon(tone)}<p>${notice.message}</p></div>`;
}
