import { createHash } from 'node:crypto';
import { type Html, html } from './html.ts';
import type { WebResponse } from './route.ts';
import { STYLESHEET } from './stylesheet.ts';

const ICON = `data:image/svg+xml,${encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><circle cx="8" cy="16" r="7.5" fill="#d8443a"/><circle cx="24" cy="16" r="7.5" fill="#23a05a"/></svg>',
)}`;

export interface Page {
  readonly title: string;
  readonly content: Html;
  /** Shown in place of the title. It holds the page's `h1`. */
  readonly heading?: Html;
  /** Shown beside the brand. */
  readonly navigation?: Html;
  readonly status?: number;
  /** Another site that a form on this page posts to. */
  readonly postsTo?: string;
  /** Rules that follow the common ones. Like `script`, it must be a constant: nothing in it is escaped. */
  readonly style?: Html;
  /** It may fetch from this server only. */
  readonly script?: Html;
}

/** The frame of every page. It loads nothing and runs no script but its own, and its policy tells the browser so. */
export function renderPage(page: Page): WebResponse {
  const { title, content, heading, navigation, status = 200, postsTo, script } = page;
  const style = html`${STYLESHEET}${page.style}`;
  const policy = [
    "default-src 'none'",
    `style-src ${hashSource(style)}`,
    ...(script ? [`script-src ${hashSource(script)}`, "connect-src 'self'"] : []),
    'img-src data:',
    `form-action ${postsTo ? new URL(postsTo).origin : "'self'"}`,
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ];
  const headers = {
    'content-type': 'text/html; charset=utf-8',
    'content-security-policy': policy.join('; '),
    // Other sites learn nothing. `no-referrer` would also blank the Origin header of our own forms.
    'referrer-policy': 'same-origin',
  };
  const { markup } = html`<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta name="robots" content="noindex">
  <title>${title} · Redgreen</title>
  <link rel="icon" href="${ICON}">
  <style>${style}</style>
  ${script && html`<script type="module">${script}</script>`}
</head>
<body>
  <a class="skip" href="#main">Skip to the content</a>
  <header><span class="brand">Redgreen</span>${navigation}</header>
  <main id="main">${heading ?? html`<h1>${title}</h1>`}${content}</main>
</body>
</html>
`;
  return { status, headers, body: markup };
}

function hashSource({ markup }: Html): string {
  return `'sha256-${createHash('sha256').update(markup).digest('base64')}'`;
}
