import { type Content, type Html, html } from '../html.ts';
import { renderPage } from '../layout.ts';
import { INSIGHTS_PATH, REPOSITORIES_PATH, RESUME_PATH } from '../paths.ts';
import { DASHBOARD_PATH } from '../ports.ts';
import type { WebResponse } from '../route.ts';
import { SIGN_OUT_PATH, type Viewer } from './access/access.ts';
import { mark } from './components/elements.ts';
import { ago } from './components/format.ts';
import { LIVE_SCRIPT } from './components/live.ts';
import { DASHBOARD_STYLE } from './components/style.ts';

const AREAS = { Tasks: DASHBOARD_PATH, Repositories: REPOSITORIES_PATH, Insights: INSIGHTS_PATH };

/** What every page of the dashboard is drawn with. */
export interface Frame {
  readonly viewer: Viewer;
  readonly formField: Html;
  readonly paused: { readonly by: string; readonly at: Date } | null;
  readonly now: Date;
  /** What came of the viewer's last action. */
  readonly notice: { readonly ok: boolean; readonly message: string } | null;
}

export interface DashboardPage {
  readonly area: keyof typeof AREAS | null;
  readonly title: string;
  /** Below the title. */
  readonly subtitle?: Content;
  /** Beside the title. */
  readonly tools?: Content;
  readonly content: Html;
  /** The address from which the page keeps itself up to date. */
  readonly live?: string | null;
  readonly status?: number;
}

export function renderDashboard(frame: Frame, page: DashboardPage): WebResponse {
  const { area, title, subtitle, tools, content } = page;
  // A refusal has no address of its own, so an update would wipe it, and with it what the viewer had typed.
  const isRefusal = frame.notice?.ok === false;
  const live = !isRefusal && page.live;
  return renderPage({
    title,
    status: page.status ?? (isRefusal ? 422 : 200),
    style: DASHBOARD_STYLE,
    script: LIVE_SCRIPT,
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

/** The same for what does not exist and for what the viewer may not see. */
export function notFoundPage(frame: Frame): WebResponse {
  return renderDashboard(frame, {
    area: null,
    status: 404,
    title: 'Not found',
    subtitle: 'There is nothing at this address, or it belongs to a repository that you cannot write to.',
    content: html`<p><a class="button plain" href="${DASHBOARD_PATH}">See your tasks</a></p>`,
  });
}

/** A form of one button. */
export function actionButton({ formField }: Frame, action: string, label: Content, look = 'plain'): Html {
  return html`<form id="${action}" method="post" action="${action}">
    ${formField}<button class="button ${look}">${label}</button></form>`;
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
      ${mark('held')}
      <p><strong>All work is paused.</strong> Requests are kept, and wait their turn.
        Paused by ${paused.by}, ${ago(paused.at, now)}.</p>
      ${viewer.isOperator && actionButton(frame, RESUME_PATH, 'Resume')}
    </div>`;
}

function noticeBanner({ notice }: Frame): Html | null {
  if (!notice) return null;
  const [tone, role] = notice.ok ? (['good', 'status'] as const) : (['bad', 'alert'] as const);
  return html`<div class="banner ${tone}" id="notice" role="${role}">${mark(tone)}<p>${notice.message}</p></div>`;
}
