import { cutBytes, visible } from './text.ts';

const MAX_BYTES = 100_000;

/** What a person who approves a text can see of it: no HTML comments, link-reference comments or invisible characters. */
export function asSeen(text: string | null | undefined): string {
  const shown = visible(cutBytes(text ?? '', MAX_BYTES));
  let kept = '';
  let at = 0;
  for (let open = shown.indexOf('<!--'); open !== -1; open = shown.indexOf('<!--', at)) {
    kept += shown.slice(at, open);
    const close = shown.indexOf('-->', open + 2);
    // GitHub hides all that follows a comment that is never closed.
    at = close === -1 ? shown.length : close + 3;
  }
  return (kept + shown.slice(at)).replaceAll(/^ {0,3}\[[^\]\n]{0,200}\]: *(#|<>) .*$/gm, '').trim();
}
