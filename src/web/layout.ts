import { createHash } from 'node:crypto';
import { type Html, html } from './html.ts';
import type { WebResponse } from './route.ts';
import { STYLESHEET } from './stylesheet.ts';

const STYLE_HASH = createHash('sha256').update(STYLESHEET.markup).digest('base64');

export interface Page {
  readonly title: string;
  readonly content: Html;
  /** Shown above the title. */
  readonly navigation?: Html;
  readonly status?: number;
  /** Another site that a form on this page posts to. */
  readonly postsTo?: string;
}

/** The frame of every page. It runs no script and loads nothing, and its policy tells the browser so. */
export function renderPage({ title, content, navigation, status = 200, postsTo }: Page): WebResponse {
  const policy = [
    "default-src 'none'",
    `style-src 'sha256-${STYLE_HASH}'`,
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
  <style>${STYLESHEET}</style>
</head>
<body>
  <header><span class="brand">Redgreen</span>${navigation}</header>
  <main><h1>${title}</h1>${content}</main>
</body>
</html>
`;
  return { status, headers, body: markup };
}
