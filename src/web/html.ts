import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { html as honoHtml, raw } from 'hono/html';
import type { HtmlEscaped } from 'hono/utils/html';

/** Markup that is safe to send. */
export type Html = HtmlEscaped;
export type Content = Html | string | number | false | null | undefined | readonly Content[];

/** Escapes every text that is put between tags or into a quoted attribute. Without promises, Hono's tag is synchronous. */
export const html = honoHtml as (strings: TemplateStringsArray, ...values: Content[]) => Html;

const BASE_STYLE = readAsset(new URL('base.css', import.meta.url));
const ICON = `data:image/svg+xml,${encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><circle cx="8" cy="16" r="7.5" fill="#d8443a"/><circle cx="24" cy="16" r="7.5" fill="#23a05a"/></svg>',
)}`;

export interface Page {
  readonly title: string;
  readonly content: Html;
  /** Replaces the default `h1`, and must contain one. */
  readonly heading?: Html;
  /** Shown in the header, beside the product's name. */
  readonly navigation?: Html;
  readonly status?: number;
  /** Another site that a form on this page posts to. */
  readonly postsTo?: string;
  /** Added after the base rules. Like `script`, it must come from `readAsset`. */
  readonly style?: Html;
  /** It may fetch from this server only. */
  readonly script?: Html;
}

/** Wraps content in the common layout. The content security policy allows only the page's own inline style and script. */
export function renderPage(page: Page): Response {
  const { title, content, heading, navigation, status = 200, postsTo, script } = page;
  const style = html`${BASE_STYLE}${page.style}`;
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
    // Other sites get no referrer. `no-referrer` would also blank the Origin header of our own forms.
    'referrer-policy': 'same-origin',
  };
  const document = html`<!doctype html>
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
  return new Response(String(document), { status, headers });
}

/** Reads one of our own stylesheets or scripts, to be inlined without escaping. */
export function readAsset(file: URL): Html {
  // Convert CRLF, which git may check out, to LF, because a browser does so before it checks the hash.
  return raw(readFileSync(file, 'utf8').replaceAll('\r\n', '\n'));
}

function hashSource(asset: Html): string {
  return `'sha256-${hash('sha256', String(asset), 'base64')}'`;
}
