import { UsageError } from '../../../lib/usage-error.ts';
import type { Repository } from '../api/app.ts';

/** An address for the web or for git, up to the owner. An owner's name has no dot, so a bare host is told by its dot. */
const ADDRESS = /^(?:[a-z+]+:\/\/(?:[^/]*@)?|git@|(?=[\w-]+\.))(?:www\.)?([^/:]+)(?::\d+(?=\/))?[/:](.*)$/i;
const NAME = /^([\w-]+)\/(?!\.{1,2}(?:\.git)?(?:[/?#]|$))([\w.-]+?)(?:\.git)?([/?#].*)?$/i;

/** Reads OWNER/REPO, or any address of the repository. The text is never repeated, since an address may hold a token. */
export function parseTarget(typed: string, webUrl: string): Repository['ref'] {
  const text = typed
    .split('/')
    .map((part) => part.trim())
    .join('/');
  const [, host, path = text] = ADDRESS.exec(text) ?? [];
  const [, owner, repo, rest = '/'] = NAME.exec(path) ?? [];
  if (!owner || !repo || (!host && rest !== '/'))
    throw new UsageError('Name the repository as OWNER/REPO, such as acme/scratch, or give its address.');
  const { hostname } = new URL(webUrl);
  if (host && host.toLowerCase() !== hostname)
    throw new UsageError(`That address is not on ${hostname}, where the App is. Check it, and GHE_HOST.`);
  return { owner, repo };
}
