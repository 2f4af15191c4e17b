import type { Section } from '../../agent/sections.ts';
import { excerptsOf, type Link } from '../../core/task/link.ts';
import type { State } from '../../core/task/state.ts';
import { fitTogether } from './text.ts';

/** How many characters the texts share: those that a stage works from, and those that it only has to know of. */
const BUDGETS = { whole: 20_000, gist: 3_000 };
const MAX_GIST_LENGTH = 1_500;

/** What the attached files and the references say. Every turn resends it, so most stages get only the gist. */
export function linkedTexts(state: State): Section {
  const worksFrom = state.links.filter((link) => isNeededWhole(state, link));
  const others = state.links.filter((link) => !worksFrom.includes(link));
  const shown = [
    ...fitTogether(excerptsOf(worksFrom), BUDGETS.whole),
    ...fitTogether(excerptsOf(others), BUDGETS.gist, MAX_GIST_LENGTH),
  ];
  const texts = shown.map(({ name, text }) => `=== ${name}\n${text}`);
  return { tag: 'attached_and_linked', text: texts.join('\n\n'), share: 0.15 };
}

/**
 * Triage and the gates need no details. Once a failure is reproduced, the test says what a log said, and the coder
 * needs in full only patches and what a maintainer has just pointed to.
 */
function isNeededWhole({ kind, isMention, candidate, done, unproven, guidance }: State, link: Link): boolean {
  const isInTriage = kind === null || (isMention && !('triage' in done));
  if (isInTriage || candidate !== null) return false;
  if (!('reproduce' in done) || unproven !== null || guidance.at(-1)?.includes(link.address)) return true;
  return excerptsOf([link]).some(({ text }) => /^@@ -\d/m.test(text));
}
