// Cookies, origins and forms, as a browser sends them.

import type { Context } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';
import { DASHBOARD_PATH } from '../urls.ts';

const MAX_RETURN_LENGTH = 1000;

export interface Cookie {
  readonly name: string;
  readonly seconds: number;
}

export function readCookie(c: Context, { name }: Cookie): string | null {
  return getCookie(c, name) || null;
}

/** A null value deletes the cookie. It is `Lax` because people arrive by links on GitHub. */
export function writeCookie(c: Context, { name, seconds }: Cookie, value: string | null, origin: string): void {
  setCookie(c, name, value ?? '', {
    path: DASHBOARD_PATH,
    maxAge: value === null ? 0 : seconds,
    httpOnly: true,
    sameSite: 'Lax',
    secure: origin.startsWith('https:'),
  });
}

/** Returns the origin at which the browser sees this server, as far as a proxy in between reveals it. */
export function browserOrigin({ req }: Context, publicUrl: string | null): string {
  const { host } = new URL(req.url);
  const origin = req.header('origin');
  if (publicUrl && (origin === publicUrl || host === new URL(publicUrl).host)) return publicUrl;
  const isSecure = origin?.startsWith('https:') || req.header('x-forwarded-proto')?.startsWith('https');
  return `${isSecure ? 'https' : 'http'}://${host}`;
}

/** A client with neither header passes: it is not a browser, so it cannot be tricked into sending someone's cookie. */
export function isCrossSite(c: Context, publicUrl: string | null): boolean {
  const site = c.req.header('sec-fetch-site');
  if (site) return site !== 'same-origin';
  const origin = c.req.header('origin');
  return origin !== undefined && origin !== browserOrigin(c, publicUrl);
}

/** Returns the dashboard page that the text names, or else the first page. It never leads to another site. */
export function returnPath(text: string | null | undefined): string {
  const url = text && text.length <= MAX_RETURN_LENGTH ? URL.parse(text, 'http://localhost') : null;
  const isOurs = url?.protocol.startsWith('http') && `${url.pathname}/`.startsWith(`${DASHBOARD_PATH}/`);
  return url && isOurs ? url.pathname + url.search : DASHBOARD_PATH;
}

/** Turns line ends into LF and removes NULs. */
export async function readForm({ req }: Context): Promise<URLSearchParams> {
  const form = new URLSearchParams();
  for (const [name, text] of new URLSearchParams(await req.text()))
    form.append(name, text.replaceAll('\0', '').replace(/\r\n?/g, '\n'));
  return form;
}
