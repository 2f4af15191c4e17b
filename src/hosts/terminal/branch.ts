// Finds what `redgreen verify` compares in the user's own repository, and says what to do when it cannot.
import { execa } from 'execa';
import { exactLine } from '../../lib/format.ts';
import { UsageError } from '../../lib/usage-error.ts';

const USUAL_BASES = ['origin/HEAD', 'origin/main', 'origin/master', 'main', 'master'];
const MAX_PATHS_NAMED = 5;
const FETCH_HINT = 'In GitHub Actions, give the checkout step `fetch-depth: 0`.';

export interface Base {
  /** As the user would type it. */
  readonly name: string;
  readonly tip: string;
  /** Where the branch left it. */
  readonly forkPoint: string;
}

/** `wanted` may name a branch that only `origin` has, as in a CI job's checkout. */
export async function findBase(folder: string, head: string, wanted: string | undefined): Promise<Base> {
  const names = wanted === undefined ? USUAL_BASES : [wanted.trim(), `origin/${wanted.trim()}`];
  for (const name of names) {
    const tip = await git(folder, 'rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`);
    if (!tip) continue;
    const forkPoint = await git(folder, 'merge-base', tip, head);
    if (!forkPoint) {
      throw new UsageError(
        `HEAD shares no commit with ${name}. In a shallow clone, run \`git fetch --unshallow\`. ${FETCH_HINT}`,
      );
    }
    if (forkPoint === head) {
      throw new UsageError(
        `HEAD has no commit that ${name} lacks. Check out the branch to verify, or name another --base.`,
      );
    }
    return { name, tip, forkPoint };
  }
  throw new UsageError(
    wanted === undefined
      ? `No base branch was found. Name one with --base. ${FETCH_HINT}`
      : `There is no branch, tag or commit ${JSON.stringify(wanted)}. Fetch it, or name another --base. ${FETCH_HINT}`,
  );
}

/** Only commits are verified, so an edit that is not in one would silently be left out. `isCode` picks the new files that matter. */
export async function refuseUncommitted(folder: string, isCode: (path: string) => boolean): Promise<void> {
  const status = await git(
    folder,
    'status',
    '--porcelain',
    '-z',
    '--no-renames',
    '--untracked-files=all',
    '--ignore-submodules=dirty',
  );
  const entries = (status ?? '').split('\0').filter(Boolean);
  const paths = entries
    .filter((entry) => !entry.startsWith('??') || isCode(entry.slice(3)))
    .map((entry) => entry.slice(3));
  if (paths.length === 0) return;
  const named =
    paths.slice(0, MAX_PATHS_NAMED).map(exactLine).join(', ') + (paths.length > MAX_PATHS_NAMED ? ' and more' : '');
  throw new UsageError(
    `The work tree has uncommitted changes, which would not be verified: ${named}. Commit or stash them.`,
  );
}

/** Null if git fails. It writes nothing, not even the index. */
async function git(folder: string, ...args: string[]): Promise<string | null> {
  const options = ['-C', folder, '--no-optional-locks', '-c', 'core.fsmonitor=false'];
  const { exitCode, stdout } = await execa('git', [...options, ...args], { reject: false });
  return exitCode === 0 ? stdout : null;
}
