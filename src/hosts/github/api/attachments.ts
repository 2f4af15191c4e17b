import {
  ASSET_PATH,
  type Download,
  FILE_PATH,
  IMAGE_HOSTS,
  isFile,
  MAX_IMAGE_BYTES,
} from '../../../core/task/attachment.ts';
import { explainNetworkRefusal } from '../../../lib/network-refusal.ts';
import type { Origin } from '../threads/request.ts';
import type { Repository } from './app.ts';
import { orNull } from './errors.ts';

const MAX_REDIRECTS = 3;
const TIMEOUT_MS = 30_000;
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];
const MISSING_STATUSES = [400, 401, 403, 404, 410];

const DOTCOM = 'https://github.com';
/** github.com redirects uploads to this bucket. The name is matched in full, since anyone can own a similar one. */
const BUCKET = 'github-production-user-asset-6210df.s3.amazonaws.com';
const DOTCOM_UPLOAD_ORIGINS = [...IMAGE_HOSTS, BUCKET].map((host) => `https://${host}`);
/** github.com redirects other files here. The same host serves every release's assets, so the folder is matched too. */
const DOTCOM_FILES = 'https://objects.githubusercontent.com/github-production-repository-file-5c1aeb/';

const UPLOAD_ID = /([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})(?:\.\w{1,10})?$/i;
const ATTRIBUTE = /\s(?:src|href)="([^"<>]{1,4000})"/g;

/** Where a task's text was written. */
interface TextSource extends Pick<Origin, 'number' | 'issue' | 'pull'> {
  readonly repository: Pick<Repository, 'api' | 'ref'>;
  readonly webUrl: string;
}

/**
 * Even the App's token cannot fetch a private upload, but the rendered HTML of the text that shows it has a signed
 * link to an image. That link expires in minutes, so it is looked up for each upload and used at once. Other files
 * get no such link.
 */
export async function fetchAttachment(address: string, source: TextSource, signal: AbortSignal): Promise<Download> {
  const url = URL.parse(address);
  if (!url) return { unread: { cause: 'elsewhere' } };
  const direct = await download(url, source.webUrl, signal);
  if ('bytes' in direct || direct.unread.cause !== 'missing') return direct;
  if (isFile(address)) return { unread: { cause: 'file' } };
  for (const list of listings(source)) {
    signal.throwIfAborted();
    const html = (await orNull(list(), 404, 410))?.map(({ body_html }) => body_html).join('\n');
    const link = signedLink(html ?? '', url, source.webUrl);
    if (link) return download(link, source.webUrl, signal);
  }
  return direct;
}

type Listing = () => Promise<readonly { readonly body_html?: string | null | undefined }[]>;

/** Lists the texts that may show the upload, most likely first, since each costs a request. */
function listings({ repository: { api, ref }, number, issue, pull }: TextSource): Listing[] {
  const htmlQuery = { ...ref, mediaType: { format: 'full' } };
  const page = { ...htmlQuery, per_page: 100 };
  const onIssues = [...new Set([number, issue ?? number])].flatMap((issue_number): Listing[] => [
    async () => [(await api.issues.get({ ...htmlQuery, issue_number })).data],
    () => api.paginate(api.issues.listComments, { ...page, issue_number }),
  ]);
  if (!pull) return onIssues;
  return [
    ...onIssues,
    () => api.paginate(api.pulls.listReviews, { ...page, pull_number: pull.number }),
    () => api.paginate(api.pulls.listReviewComments, { ...page, pull_number: pull.number }),
  ];
}

/** Sends no credential to any host: an upload is either public, or its address is signed. */
export async function download(address: URL, webUrl: string, signal: AbortSignal): Promise<Download> {
  try {
    return await followRedirects(address, webUrl, AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]));
  } catch (error) {
    signal.throwIfAborted();
    const refusal = explainNetworkRefusal(error);
    if (refusal) return { unread: { cause: 'undescribed', reason: `Downloading it failed. ${refusal}` } };
    return { unread: { cause: 'unreachable' } };
  }
}

async function followRedirects(address: URL, webUrl: string, signal: AbortSignal): Promise<Download> {
  for (let url = address, redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    if (classify(url, webUrl) === 'elsewhere')
      return { unread: { cause: redirects > 0 && isSignIn(url, webUrl) ? 'missing' : 'elsewhere' } };
    const response = await fetch(url, { redirect: 'manual', headers: { 'user-agent': 'redgreen' }, signal });
    if (response.ok) return readBody(response);
    await response.body?.cancel();
    const location = REDIRECT_STATUSES.includes(response.status) && response.headers.get('location');
    if (!location) return { unread: { cause: MISSING_STATUSES.includes(response.status) ? 'missing' : 'unreachable' } };
    url = new URL(location, url);
  }
  return { unread: { cause: 'unreachable' } };
}

/** Enterprise Server in private mode redirects anonymous requests to its sign-in page. */
function isSignIn({ origin, pathname }: URL, webUrl: string): boolean {
  return origin === new URL(webUrl).origin && pathname === '/login';
}

/** Counts the bytes as they come, since a declared length may be absent or that of a compressed body. */
async function readBody({ body }: Response): Promise<Download> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > MAX_IMAGE_BYTES) return { unread: { cause: 'too-large' } };
    chunks.push(chunk);
  }
  return { bytes: Buffer.concat(chunks) };
}

/**
 * Classifies a URL for the GitHub at `webUrl`. What is `elsewhere` is never requested, directly or after a redirect.
 * GitHub documents neither these addresses nor the signed links.
 */
export function classify(url: URL, webUrl: string): 'image' | 'file' | 'elsewhere' {
  const web = new URL(webUrl);
  if (url.protocol !== web.protocol || url.username || url.password) return 'elsewhere';
  const isDotcom = web.origin === DOTCOM;
  if (isDotcom && DOTCOM_UPLOAD_ORIGINS.includes(url.origin)) return 'image';
  if (isDotcom && url.href.startsWith(DOTCOM_FILES)) return 'file';
  // With subdomain isolation, Enterprise Server keeps uploads on a host of their own.
  if (url.host !== web.host && (isDotcom || url.host !== `media.${web.host}`)) return 'elsewhere';
  if (ASSET_PATH.test(url.pathname)) return 'image';
  return FILE_PATH.test(url.pathname) ? 'file' : 'elsewhere';
}

/** Finds the signed link to this upload in HTML that GitHub rendered. All other links are ignored. */
export function signedLink(html: string, upload: URL, webUrl: string): URL | null {
  const id = idOf(upload);
  const links = Array.from(html.matchAll(ATTRIBUTE), ([, link = '']) => URL.parse(link.replaceAll('&amp;', '&')));
  const isSigned = (link: URL): boolean =>
    link.search !== '' && link.href !== upload.href && idOf(link) === id && classify(link, webUrl) === 'image';
  return (id && links.find((link) => link && isSigned(link))) || null;
}

/** GitHub chooses an upload's id, and puts it at the end of each of the upload's URLs. */
function idOf({ pathname }: URL): string | undefined {
  return UPLOAD_ID.exec(pathname)?.[1]?.toLowerCase();
}
