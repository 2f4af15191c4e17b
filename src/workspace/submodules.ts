import type { Git } from './git.ts';
import { listTree, type Submodule } from './tree-files.ts';

const MAX_SUBMODULES = 20;
const MAX_URL_CHARS = 500;
const SETTING = /^submodule\.(.+)\.(path|url)\n(.*)$/s;
const REPOSITORY = /^\/(\w[\w-]{0,99})\/(\.?[\w-][\w.-]{0,99}?)(?:\.git)?\/?$/;

/**
 * Returns a submodule's URL, or null unless it is a repository on the origin's host. Only an owner and a name are
 * taken from `.gitmodules`, whose author could otherwise have the host fetch from any address or folder.
 */
export function submoduleUrl(rawUrl: string, origin: string): string | null {
  const originUrl = URL.parse(`${origin}/`);
  if (!originUrl || !/^https?:$/.test(originUrl.protocol) || rawUrl.length > MAX_URL_CHARS) return null;
  const text = withScheme(rawUrl);
  const url = URL.parse(text, text.startsWith('../') ? originUrl.href : undefined);
  const [, owner, name] = REPOSITORY.exec(url?.pathname ?? '') ?? [];
  return name && url?.hostname.toLowerCase() === originUrl.hostname ? `${originUrl.origin}/${owner}/${name}.git` : null;
}

/** The submodules of a tree that may be fetched, each with its address. */
export async function fetchableSubmodules(
  git: Git,
  tree: string,
  origin: string,
): Promise<(Submodule & { readonly url: string })[]> {
  return (await declaredSubmodules(git, tree)).flatMap(({ path, commit, written }) => {
    const url = submoduleUrl(written, origin);
    return url ? [{ path, commit, url }] : [];
  });
}

/** Returns a clone's origin as a web URL with no credential. Null for a folder. */
export function webOrigin(remote: string): string | null {
  const url = URL.parse(withScheme(remote));
  if (url?.protocol === 'ssh:') return `https://${url.hostname}${url.pathname}`;
  return url && /^https?:$/.test(url.protocol) ? url.origin + url.pathname.replace(/\/$/, '') : null;
}

/** Lists each submodule with its name and URL from `.gitmodules`. Both are untrusted, and empty if they are missing. */
export async function declaredSubmodules(
  git: Git,
  tree: string,
): Promise<(Submodule & { readonly name: string; readonly written: string })[]> {
  const submodules = await submodulesOf(git, tree);
  if (submodules.length === 0) return [];
  const { stdout } = await git.attempt(['config', '--no-includes', '-z', '--list', '--blob', `${tree}:.gitmodules`]);
  const [names, urls] = [new Map<string, string>(), new Map<string, string>()];
  for (const setting of stdout.toString().split('\0')) {
    const [, name = '', key, value = ''] = SETTING.exec(setting) ?? [];
    if (key === 'path') names.set(value, name);
    if (key === 'url') urls.set(name, value);
  }
  return submodules.map((submodule) => {
    const name = names.get(submodule.path) ?? '';
    return { ...submodule, name, written: urls.get(name) ?? '' };
  });
}

/** Lists the submodules whose content the mirror has. */
export async function fetchedSubmodules(git: Git, tree: string): Promise<Submodule[]> {
  const fetched: Submodule[] = [];
  for (const submodule of await submodulesOf(git, tree)) {
    if (await git.has(`refs/fetched/${submodule.commit}`)) fetched.push(submodule);
  }
  return fetched;
}

function withScheme(address: string): string {
  return address.trim().replace(/^git@([^:/]+):\/?/, 'ssh://$1/');
}

async function submodulesOf(git: Git, tree: string): Promise<Submodule[]> {
  return (await listTree(git, tree)).submodules.slice(0, MAX_SUBMODULES);
}
