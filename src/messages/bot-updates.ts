// What Redgreen says about a pull request of Dependabot or Renovate. No text here mentions a bot, which would command it.
import { shortSha } from '../lib/format.ts';

/** Stands in for the bot's description in every prompt. */
export const REPAIR_BRIEF =
  'A bot has made this dependency update, and the checkout already has it. Keep the update, and repair what it breaks.';

export const REPAIR_REPLIES = {
  closed: 'This pull request is closed, so Redgreen leaves it alone. If a newer one supersedes it, ask there.',
  replaced: (pull: number): string =>
    `#${pull} already replaces this pull request. To change the repair, ask there. To start over, close it first.`,
  similar: (number: number): string =>
    `CI fails here, and #${number} has a repair for another update of the same dependency, so Redgreen did not start a second. To start one anyway, comment \`/agent fix\`.`,
  waiting: (number: number): string =>
    `A task waits in #${number}, and a review would replace it. Answer it or comment \`/agent stop\`, then ask again.`,
  botRebases:
    "Redgreen never pushes to this bot's branch, since the bot would then stop updating it. Ask the bot to rebase, as its description explains.",
  noPackages:
    'Redgreen cannot repair this update, since it changes no manifest or lockfile of a supported package manager. Workflows, container images and other ecosystems need a person.',
};

/** Opens the replacement's description. It has no closing keyword, since a bot ignores a release that others close. */
export function replacementNote(update: number, start: string): string {
  return `Replaces #${update}: this is its commit ${shortSha(start)} with a repair on top. The bot's branch is untouched, and what is pushed there later is not in here. Leave #${update} open, since the bot closes it once this is merged.`;
}
