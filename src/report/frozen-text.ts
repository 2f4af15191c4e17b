import { cutBytes, visible } from './text.ts';

const MAX_BYTES = 100_000;

const FENCED_CODE = /^```[\w+-]{0,20}\n(?:[^\n]*\n)*?(?: {0,3}`{3,}[ \t]*$|[^\n]*(?![\s\S]))/;
const CODE_SPAN = /(?<!\S)`[^`|\n]{1,500}`(?!`)/;
/** GitHub hides all that follows a comment that is never closed. */
const COMMENT = /<!(?=--)[\s\S]*?(?:-->|(?![\s\S]))/;
/** After one of these, only a full parser could tell whether a backtick starts code. */
const IRREGULAR = /[`<]|~~~|\][[:]|\]\((?![\w:/.#?=&%+-]{0,500}\))/;
const TOKEN = new RegExp(`(${FENCED_CODE.source}|${CODE_SPAN.source})|${COMMENT.source}|${IRREGULAR.source}`, 'gm');
const COMMENTS = new RegExp(COMMENT, 'g');

const LABEL = /\[([^[\]]{1,999})\](?!:)/g;
/** A link's definition, which is not shown: a label, an address, and perhaps a title. */
const DEFINITION =
  /^ {0,3}\[([^[\]]{1,999})\]:[ \t]*\n?[ \t]{0,40}(<[^<>\n]*>|[^\s<]\S*)(?:\s{1,40}(?:"[^"]*"|'[^']*'|\([^()]*\)))?[ \t]*$/gm;

/** What a person who approves a text can see of it: no HTML comments, link-reference comments or invisible characters. */
export function asSeen(text: string | null | undefined): string {
  const shown = visible(cutBytes(text ?? '', MAX_BYTES));
  const { regular, rest } = splitAtDoubt(shown);
  const uncommented = rest.replaceAll(COMMENTS, '');
  const used = new Set(Array.from((regular + uncommented).matchAll(LABEL), ([, label]) => label?.toLowerCase()));
  const stripped = uncommented.replaceAll(DEFINITION, (_, label: string, address: string) =>
    used.has(label.toLowerCase()) && /^https?:/.test(address) ? `[${label}]: ${address}` : '',
  );
  return (regular + stripped).trim();
}

/** Code shows its comments. `regular` is as much of the text as surely reads one way, with only those comments left. */
function splitAtDoubt(text: string): { regular: string; rest: string } {
  let regular = '';
  let at = 0;
  for (const { 0: token, 1: code, index } of text.matchAll(TOKEN)) {
    if (code) continue;
    const end = index + token.length;
    const standsAlone = (text[index - 1] ?? '\n') === '\n' && (text[end] ?? '\n') === '\n';
    if (!token.startsWith('<!--') || !standsAlone) {
      // A definition begins before the `]:` that gives it away.
      const cut = token === ']:' ? Math.max(at, text.lastIndexOf('\n', text.lastIndexOf('[', index)) + 1) : index;
      return { regular: regular + text.slice(at, cut), rest: text.slice(cut) };
    }
    regular += text.slice(at, index);
    at = end;
  }
  return { regular: regular + text.slice(at), rest: '' };
}
