import { bullets, code } from '../../messages/inert.ts';
import { paragraphs } from '../../messages/text.ts';
import type { Facts } from './facts-types.ts';

const NAMES_SHOWN = 10;

/** For a model that runs the tests. Empty when there is nothing to tell. */
export function testAdvice({ failing, flaky }: Facts): string {
  return paragraphs(
    failing.length > 0 && `These already fail on the base commit:\n${bullets(failing, NAMES_SHOWN)}`,
    flaky.length > 0 &&
      `These have been flaky. If one fails, run it again; if it still fails, suspect your change:\n${bullets(flaky, NAMES_SHOWN)}`,
  );
}

/** Null when nothing is known. */
export function describeFacts({ commands, failing, flaky }: Facts): string | null {
  const kinds = { 'Tests run with': commands, 'Failing on the default branch': failing, Flaky: flaky };
  const lines = Object.entries(kinds)
    .filter(([, names]) => names.length > 0)
    .map(([heading, names]) => {
      const shown = names.slice(0, NAMES_SHOWN).map((name) => code(name));
      return `${heading}: ${shown.join(', ')}${names.length > shown.length ? ' and more' : ''}`;
    });
  return lines.length > 0 ? paragraphs('**Repository facts**', bullets(lines)) : null;
}
