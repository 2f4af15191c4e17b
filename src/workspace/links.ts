/** Linux gives up after this many links, which is also how a loop ends. */
const MAX_LINKS_IN_PATH = 40;
export const MAX_LINK_BYTES = 1024;

/**
 * The path that a repository's path leads to once its symbolic links are followed, whether or not anything is there.
 * Null for a loop, and for a link that leaves the repository. `readLink` gives null for anything but a link.
 */
export async function resolveLinks(
  path: string,
  readLink: (path: string) => string | null | Promise<string | null>,
): Promise<string | null> {
  const resolved: string[] = [];
  const pending = path.split('/');
  let followed = 0;
  for (let name = pending.shift(); name !== undefined; name = pending.shift()) {
    if (name === '' || name === '.') continue;
    if (name === '..') {
      if (resolved.pop() === undefined) return null;
      continue;
    }
    const target = await readLink([...resolved, name].join('/'));
    if (target === null) resolved.push(name);
    else if (target.startsWith('/') || target.length > MAX_LINK_BYTES || ++followed > MAX_LINKS_IN_PATH) return null;
    else pending.unshift(...target.split('/'));
  }
  return resolved.join('/');
}
