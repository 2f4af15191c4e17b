import { count } from '../lib/format.ts';
import { code } from './safe-markdown.ts';

const MAX_NAMES = 5;

function listed(checks: readonly string[]): string {
  const names = checks.slice(0, MAX_NAMES).map((name) => code(name));
  return names.join(', ') + (checks.length > MAX_NAMES ? ` and ${checks.length - MAX_NAMES} more` : '');
}

/** What Redgreen says on its pull request when CI fails there and no repair starts. */
export const CI_REPLIES = {
  stillRed: (checks: readonly string[], repairs: number): string =>
    `CI still fails after ${count(repairs, 'repair')}, in ${listed(checks)}. It needs a person now. To guide another attempt, comment \`/agent retry <your words>\`.`,
  tooLittle: (checks: readonly string[]): string =>
    `CI fails in ${listed(checks)}, but reports too little to GitHub for a repair, and Redgreen does not open its links. To have it repaired, comment \`/agent retry\` followed by the failing part of the log.`,
};
