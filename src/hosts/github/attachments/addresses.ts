import { ASSET_PATH, FILE_PATH, IMAGE_HOSTS } from '../../../core/task/attachment.ts';

const DOTCOM = 'https://github.com';
/** Where github.com sends a request for an upload. It is named in full, since anyone can own a bucket with a like name. */
const BUCKET = 'github-production-user-asset-6210df.s3.amazonaws.com';
const DOTCOM_STORES = [...IMAGE_HOSTS, BUCKET].map((host) => `https://${host}`);

const UPLOAD_ID = /([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})(?:\.\w{1,10})?$/i;
const ATTRIBUTE = /\s(?:src|href)="([^"<>]{1,4000})"/g;

/** What an address is to the GitHub at `webUrl`. Only an `image` is ever requested, at first or after a redirect. */
export function classify(url: URL, webUrl: string): 'image' | 'file' | 'elsewhere' {
  const web = new URL(webUrl);
  if (url.protocol !== web.protocol || url.username || url.password) return 'elsewhere';
  const isDotcom = web.origin === DOTCOM;
  if (isDotcom && DOTCOM_STORES.includes(url.origin)) return 'image';
  // With subdomain isolation, Enterprise Server keeps uploads on a host of their own.
  if (url.host !== web.host && (isDotcom || url.host !== `media.${web.host}`)) return 'elsewhere';
  if (ASSET_PATH.test(url.pathname)) return 'image';
  return FILE_PATH.test(url.pathname) ? 'file' : 'elsewhere';
}

/** The signed link to this very upload in HTML that GitHub rendered. Whatever else the HTML shows is ignored. */
export function signedLink(html: string, upload: URL, webUrl: string): URL | null {
  const id = idOf(upload);
  const links = Array.from(html.matchAll(ATTRIBUTE), ([, link = '']) => URL.parse(link.replaceAll('&amp;', '&')));
  const isSigned = (link: URL): boolean =>
    link.search !== '' && link.href !== upload.href && idOf(link) === id && classify(link, webUrl) === 'image';
  return (id && links.find((link) => link && isSigned(link))) || null;
}

/** GitHub chooses it, and keeps it at the end of every address of one upload. */
function idOf({ pathname }: URL): string | undefined {
  return UPLOAD_ID.exec(pathname)?.[1]?.toLowerCase();
}
