// How people refer to an issue, a pull request, a commit or a file on GitHub.

export type Target =
  | { readonly type: 'issue'; readonly number: number; readonly comment: number | null }
  | { readonly type: 'commit'; readonly sha: string }
  /** `segments` are the ref and then the path. A branch's name may have slashes, so only GitHub can tell them apart. */
  | { readonly type: 'file'; readonly segments: readonly string[]; readonly lines: Lines | null };

export interface Lines {
  readonly from: number;
  readonly to: number;
}

export interface Reference {
  readonly target: Target;
  /** The host and the `owner/name`, in lower case, where the reference gives them. */
  readonly host: string | null;
  readonly repository: string | null;
}

const NUMBER = String.raw`[1-9]\d{0,6}`;
const REPOSITORY = String.raw`[\w-]{1,39}/[\w.-]{1,100}`;
const SHA = String.raw`[\da-f]{7,40}`;
/** Finds the references that are not URLs, where they stand as words of their own. */
export const SHORT_REFERENCE = new RegExp(
  String.raw`(?<![\w/\\#@&=.:-])(?:(?:${REPOSITORY})?#${NUMBER}|GH-${NUMBER}|(?:${REPOSITORY}@)?${SHA})(?![\w@]|[./-]\w)`,
  'gi',
);
const SHORT = new RegExp(`^(?:(${REPOSITORY})?#|GH-)(${NUMBER})$|^(?:(${REPOSITORY})@)?(${SHA})$`, 'i');
const PAGE = new RegExp(`^/(${REPOSITORY})/(.+)`);
const COMMIT_PAGE = new RegExp(
  String.raw`^(?:commit|pull/\d+/(?:commits|changes))/(${SHA})(?:\.diff|\.patch|/)?$`,
  'i',
);
const ISSUE_PAGE = new RegExp(String.raw`^(?:issues|pull)/(${NUMBER})(?:$|/|\.diff$|\.patch$)`, 'i');
const LINES = /^#L(\d{1,7})(?:C\d+)?(?:-L?(\d{1,7}))?/i;

/** Returns null if the address is no reference. */
export function parseReference(address: string): Reference | null {
  const [isShort, ofIssue, number, ofCommit, sha] = SHORT.exec(address) ?? [];
  if (isShort) {
    const target = sha ? commit(sha) : issue(number, '');
    return { target, host: null, repository: (ofIssue ?? ofCommit)?.toLowerCase() ?? null };
  }
  const url = URL.parse(address);
  const [, repository, page] = (url?.protocol.startsWith('http') && PAGE.exec(url.pathname)) || [];
  if (!url || !repository || !page) return null;
  const target = targetOf(page, url.hash);
  return target && { target, host: url.host.replace(/^www\./, ''), repository: repository.toLowerCase() };
}

/** A word that looks like a hash may be any other id, so it is not reported when no commit has it. */
export function isBareHash(address: string): boolean {
  return /^[\da-f]+$/i.test(address);
}

function targetOf(page: string, fragment: string): Target | null {
  const [, sha] = COMMIT_PAGE.exec(page) ?? [];
  if (sha) return commit(sha);
  const [, number] = ISSUE_PAGE.exec(page) ?? [];
  if (number) return issue(number, fragment);
  const [view, ...segments] = page.split('/').filter(Boolean).map(decoded);
  // An encoded slash or dot must not lead out of the repository once it is part of a request's path.
  const isPlain = segments.every((segment) => !/^\.\.?$|[/\\\p{Cc}]/u.test(segment));
  if ((view !== 'blob' && view !== 'blame') || segments.length < 2 || !isPlain) return null;
  const [, first, last = first] = LINES.exec(fragment) ?? [];
  const ends = [Number(first), Number(last)];
  return { type: 'file', segments, lines: first ? { from: Math.min(...ends), to: Math.max(...ends) } : null };
}

function commit(sha: string): Target {
  return { type: 'commit', sha: sha.toLowerCase() };
}

function issue(number: string | undefined, fragment: string): Target {
  return {
    type: 'issue',
    number: Number(number),
    comment: Number(/^#issuecomment-(\d+)$/.exec(fragment)?.[1]) || null,
  };
}

function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}
