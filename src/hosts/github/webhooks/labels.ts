// Tells the trigger label from a mistaken try at it, and both from ordinary labelling.
import { distance } from 'fastest-levenshtein';
import { settingsSchema } from '../../../core/task/settings.ts';
import type { EventContext } from '../context.ts';
import { type Issue, isBot } from './payloads.ts';

const DEFAULT_LABEL = settingsSchema.parse({}).label;
/** What people guess when they do not know the label, in the form that `lettersOf` returns. */
const GUESSES = [lettersOf(DEFAULT_LABEL), 'agent', 'redgreen', 'redgreenfix'];
const LETTERS_PER_TYPO = 4;
const MAX_TYPOS = 2;

export const isSameLabel = (a: string, b: string | null | undefined): boolean => a.toLowerCase() === b?.toLowerCase();

/** Whether adding these labels asks for work. If it was probably meant to and does not, the reason is recorded. */
export async function isTrigger(context: EventContext, issue: Issue, names: readonly string[]): Promise<boolean> {
  if (names.length === 0) return false;
  const reason = isBot(context.sender) ? 'bot' : issue.state === 'closed' && 'closed';
  if (reason) {
    // Bots and clean-ups label in bulk, so the label last used here stands in for settings that would cost requests.
    const label = await context.links.latestTriggerLabel();
    const isMeant = names.some((name) => resemblesLabel(name, label));
    if (isMeant && context.sender?.login !== (await context.deps.app.login())) await context.ignore({ reason });
    return false;
  }

  const result = await context.settings();
  if (!result.ok) return mayBeLabel(context, names);
  const { label } = result.settings;
  if (names.some((name) => isSameLabel(name, label))) return true;
  const mistaken = names.find((name) => resemblesLabel(name, label));
  const hasLabel = issue.labels.some(({ name }) => isSameLabel(name, label));
  if (mistaken && !hasLabel) await context.ignore({ reason: 'wrong-label', names: [mistaken, label] });
  return false;
}

/** With invalid settings, the default label and any name on a `label` line count, so that the error gets reported. */
async function mayBeLabel(context: EventContext, names: readonly string[]): Promise<boolean> {
  const lines = (await context.agentFiles()).flatMap(({ text }) => text.toLowerCase().match(/^\W{0,3}label.*/gm) ?? []);
  return names.some(
    (name) => isSameLabel(name, DEFAULT_LABEL) || lines.some((line) => line.includes(name.toLowerCase())),
  );
}

/** Whether someone who adds `name` probably means the trigger label. */
export function resemblesLabel(name: string, label: string = DEFAULT_LABEL): boolean {
  const [given, wanted] = [lettersOf(name), lettersOf(label)];
  const typos = Math.min(Math.floor(wanted.length / LETTERS_PER_TYPO), MAX_TYPOS);
  return GUESSES.includes(given) || distance(given, wanted) <= typos;
}

/** Drops letter case, spaces and punctuation. Emoji stay, since a label may be nothing else. */
function lettersOf(name: string): string {
  return name.toLowerCase().replaceAll(/[\s\p{P}]/gu, '');
}
