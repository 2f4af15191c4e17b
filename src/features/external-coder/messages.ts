import { stripVTControlCharacters } from 'node:util';
import type { ModelFault } from '../../agent/model/types.ts';
import type { Coder } from '../../config/coder.ts';
import { cutPoint, ELLIPSIS } from '../../lib/text.ts';
import { oneLine } from '../../messages/text.ts';
import type { CommandResult } from '../../sandbox/types.ts';

const NOT_FOUND = 127;
const LAST_WORDS_LENGTH = 300;

/** Why an agent's run gave nothing, as plain text. `refusal` is the gateway's last word to it. */
export function agentFailure(coder: Coder, result: CommandResult, refusal: string | null): string {
  const subject = `The agent ${coder.name}`;
  const printed = stripVTControlCharacters(String(result.stderr).trim() || String(result.stdout).trim());
  if (result.exitCode === NOT_FOUND && printed === `${coder.argv[0]}: not found`) {
    return `${subject} is missing. Install it on the worker's PATH, or in the image, or correct AGENT_CODER.`;
  }
  const cause =
    result.exitCode === null
      ? `${subject} did not finish in ${coder.minutes} min, and was ended. AGENT_CODER_MINUTES sets that limit.`
      : `${subject} ${result.exitCode === 0 ? 'gave up' : `died with exit code ${result.exitCode}`}.`;
  const lastWords = oneLine(
    printed.length > LAST_WORDS_LENGTH
      ? ELLIPSIS + printed.slice(cutPoint(printed, printed.length - LAST_WORDS_LENGTH, 1))
      : printed,
  );
  return [cause, refusal, lastWords && `It last printed: ${lastWords}`].filter(Boolean).join(' ');
}

export function cutOff({ name }: Coder, fault: ModelFault): string {
  return `The agent ${name} lost its model. ${fault.message}`;
}

/** What stands in a pull request when the agent said nothing of its change. */
export function silentSummary({ name }: Coder): string {
  return `The agent ${name} made this change, and gave no account of it.`;
}

export function unreadableReport({ name }: Coder): string {
  return `The agent ${name} gave no report that could be read, though it was asked again.`;
}
