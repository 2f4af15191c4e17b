import { unescape as decode } from 'node:querystring';

/** Returns null when its package manager is not installed, or has no settings to pass on. */
export type RegistryFinder = (hostEnv: NodeJS.ProcessEnv) => Promise<RegistrySettings | null>;

/**
 * The settings of one of the operator's package managers. Only `credentials` and the paths of `urls` may hold secrets.
 */
export interface RegistrySettings {
  readonly urls: readonly URL[];
  readonly credentials?: readonly Credential[];
  /** Pages that name some package's file, which shows where a registry keeps its downloads. */
  readonly samples?: readonly { readonly url: URL; downloadIn(page: string): URL | null }[];
  /** For the operator, about settings that cannot be used. */
  readonly warnings?: readonly string[];
  /** Files of certificates that the package manager trusts. */
  readonly caFiles: readonly string[];
  /** For a package manager that reads no PEM. Commands find the store beside `files`. */
  readonly trustStore?: TrustStoreFormat;
  /** Settings files for commands to read, by name. */
  readonly files: Readonly<Record<string, string>>;
  /** The variables that point a command at those registries, given the folder where it sees `files`. */
  environment(folder: string, proxyUrl: string): Record<string, string>;
}

/** Converts between certificates in PEM and a store in another format. */
export interface TrustStoreFormat {
  readonly fileName: string;
  read(store: Buffer): string[];
  write(certificates: readonly string[]): Buffer;
}

const READ_METHODS: readonly (string | undefined)[] = ['GET', 'HEAD'];

/** Given to package managers that will not ask without a credential. The proxy puts the real one in its place. */
export const PLACEHOLDER = 'added-by-the-proxy';

/** What the proxy adds to a command's reads of a private registry. It is never written where a command can look. */
export interface Credential {
  /** The credential applies to this folder and everything below it. */
  readonly scope: URL;
  /** Folders of the scope where it is withheld, such as those that expose the account. */
  readonly except?: readonly string[];
  /** The value of the `Authorization` header. */
  readonly authorization: string;
}

export function basicAuthorization(user: string, password: string): string {
  return `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;
}

/** Splits a registry's address into a public URL and its credentials. Null unless it is http(s). */
export function splitCredential(setting: unknown): { url: URL; credentials: Credential[] } | null {
  const rawUrl = typeof setting === 'string' ? URL.parse(setting) : null;
  if (rawUrl?.protocol !== 'http:' && rawUrl?.protocol !== 'https:') return null;
  const url = new URL(rawUrl.origin + rawUrl.pathname);
  if (!rawUrl.username && !rawUrl.password) return { url, credentials: [] };
  const authorization = basicAuthorization(decode(rawUrl.username), decode(rawUrl.password));
  return { url, credentials: [{ scope: url, authorization }] };
}

/** The credential with the narrowest scope that covers a read. Nothing else gets one, so no command can publish. */
export function authorizationFor(
  credentials: readonly Credential[],
  method: string | undefined,
  url: URL,
): string | null {
  const [narrowest] = credentials
    .filter(({ scope }) => scope.origin === url.origin && `${url.pathname}/`.startsWith(folderOf(scope)))
    .sort((a, b) => folderOf(b.scope).length - folderOf(a.scope).length);
  return narrowest && isPlainRead(method, url, narrowest.except ?? []) ? narrowest.authorization : null;
}

/** Whether a request only reads, stays below the path that it names, and is for none of those folders. */
export function isPlainRead(method: string | undefined, url: URL, except: readonly string[]): boolean {
  // Decode and split on every separator, since servers differ in which spellings of `..` they follow.
  const segments = decode(url.pathname).split(/[/\\;]/);
  if (!READ_METHODS.includes(method) || segments.includes('..')) return false;
  const plainPath = `/${segments.filter((segment) => segment && segment !== '.').join('/')}/`.toLowerCase();
  return !except.some((folder) => plainPath.includes(`/${folder}/`));
}

function folderOf({ pathname }: URL): string {
  return pathname.endsWith('/') ? pathname : `${pathname}/`;
}
