import { DASHBOARD_PATH } from '../ports.ts';
import type { WebRequest } from '../route.ts';

const MAX_FORM_BYTES = 64 * 1024;
const MAX_RETURN_LENGTH = 1000;

export interface Cookie {
  readonly name: string;
  readonly seconds: number;
}

export function readCookie({ headers }: WebRequest, { name }: Cookie): string | null {
  const pairs = headers.cookie?.split(';').map((pair) => pair.trim()) ?? [];
  return pairs.find((pair) => pair.startsWith(`${name}=`))?.slice(name.length + 1) || null;
}

/** Null removes it. `Lax`, since people arrive by links on GitHub. */
export function setCookie({ name, seconds }: Cookie, value: string | null, origin: string): string {
  const secure = origin.startsWith('https:') ? '; Secure' : '';
  const life = value === null ? 0 : seconds;
  return `${name}=${value ?? ''}; Path=${DASHBOARD_PATH}; Max-Age=${life}; HttpOnly; SameSite=Lax${secure}`;
}

/** The address at which the browser finds this server, as far as a proxy in between lets that be known. */
export function originOf({ url, headers }: WebRequest, publicUrl: string | null): string {
  if (publicUrl && (headers.origin === publicUrl || url.host === new URL(publicUrl).host)) return publicUrl;
  const isSecure = headers.origin?.startsWith('https:') || String(headers['x-forwarded-proto']).startsWith('https');
  return `${isSecure ? 'https' : 'http'}://${url.host}`;
}

/** A client that sends neither header is no browser, and so carries nobody's cookie unawares. */
export function isCrossSite(request: WebRequest, publicUrl: string | null): boolean {
  const { origin, 'sec-fetch-site': site } = request.headers;
  if (site) return site !== 'same-origin';
  return origin !== undefined && origin !== originOf(request, publicUrl);
}

/** The page of the dashboard that the text names, or else its first page. Never another site. */
export function returnPath(text: string | null | undefined): string {
  const url = text && text.length <= MAX_RETURN_LENGTH ? URL.parse(text, 'http://localhost') : null;
  const isOurs = url?.protocol.startsWith('http') && `${url.pathname}/`.startsWith(`${DASHBOARD_PATH}/`);
  return url && isOurs ? url.pathname + url.search : DASHBOARD_PATH;
}

export async function readForm(request: WebRequest): Promise<URLSearchParams> {
  const form = new URLSearchParams();
  for (const [name, text] of new URLSearchParams((await request.body(MAX_FORM_BYTES)).toString()))
    form.append(name, text.replaceAll('\0', '').replace(/\r\n?/g, '\n'));
  return form;
}
