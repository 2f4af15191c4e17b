// Pull requests of Dependabot and Renovate. Both stop updating a branch that someone else has pushed to, and drop that
// commit when they are asked to start over. So a repair goes to a branch of Redgreen's own, and the bot's pull request
// takes the place of its issue. Everything here is pure.
import type { Settings } from '../../../core/task/settings.ts';
import { hasFrozen } from '../../../core/task/state.ts';
import { type Account, isBot } from '../webhooks/payloads.ts';
import type { GitHubTask } from './request.ts';

const HOSTED_BOTS = ['dependabot[bot]', 'renovate[bot]'];
/** How the bots end a branch's name: a version, or the digest of a group's versions. `multi` is no group's name. */
const VERSION_SUFFIX = /-v?\d+\.[^/]*$|(?<!\bmulti)-[\da-f]{10}$/;

export interface AuthoredPull {
  readonly user?: Account;
  readonly head: { readonly repo: { readonly id: number | bigint } | null };
}

/** A repair that is under way, or whose pull request is open. */
export interface OpenRepair {
  /** The bot's pull request, and its branch. */
  readonly update: number;
  readonly branch: string;
  /** Redgreen's pull request, once there is one. */
  readonly pull: number | null;
}

/**
 * No person can register a login that ends in `[bot]`, and only a writer can make a branch in the repository. An
 * account's id would add nothing, and differs on each Enterprise Server.
 */
export function isBotUpdate({ user, head }: AuthoredPull, repositoryId: number, settings: Settings): boolean {
  if (!user || head.repo?.id !== repositoryId || (isBot(user) && user.type !== 'Bot')) return false;
  const logins = [...HOSTED_BOTS, ...settings.update_bots.map((login) => login.toLowerCase().replace(/^@/, ''))];
  return logins.includes(user.login.toLowerCase());
}

/** Whether two of the bots' branches update the same dependency or group, to whichever version. */
export function isSameDependency(branch: string, other: string): boolean {
  return branch.replace(VERSION_SUFFIX, '') === other.replace(VERSION_SUFFIX, '');
}

export interface Closing {
  readonly author: Account;
  readonly closer: Account;
  readonly isMerged: boolean;
}

/**
 * A bot closes its own pull request when a newer release supersedes it. That rejects nothing, and the newer release
 * needs the same repair, so a task that has reproduced the failure goes on.
 */
export function outlivesClosing({ origin, state }: GitHubTask, { author, closer, isMerged }: Closing): boolean {
  const isByAuthor = Boolean(closer) && closer?.login === author?.login;
  return origin.botBranch !== null && hasFrozen(state) && isByAuthor && !isMerged;
}
