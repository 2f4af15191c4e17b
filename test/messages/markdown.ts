import fc from 'fast-check';
import { micromark } from 'micromark';
import { gfm, gfmHtml } from 'micromark-extension-gfm';

export const render = (markdown) =>
  micromark(markdown, { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] });

export const CLOSES = /\b(close[sd]?|fix(e[sd])?|resolve[sd]?):?\s+((\w+\/\w+)?#\d|gh-\d|https:\/\/\S+\/issues\/\d)/i;
export const MENTIONS = /(?<!\w)@[a-z\d]/i;

const PIECES = [
  ...[
    '\n',
    '\n',
    '\n\n',
    '\r\n',
    '\r',
    ' ',
    ' ',
    '    ',
    '\t',
    ' '.repeat(45),
    '\u00a0',
    '\u200b',
    '\u2028',
    '\ud83d',
    '\0',
  ],
  ...['`', '`', '``', '```', '\n```\n', '\n```js\n', '~~~', '`'.repeat(90), '\\', '*', '_', '- ', '> ', '1. ', '# '],
  ...[
    '|',
    '\n:-\n',
    '\n-:\n',
    '\n---\n',
    '`a|@octocat`',
    '$',
    '&',
    '&#64;',
    '&lt;',
    ':',
    '.',
    '😀',
    'word',
    '\u001b[31m',
  ],
  ...['@', 'octocat', '@org/team', 'a@example.com', '/agent retry', '\n/AGENT stop'],
  ...['Fixes', 'closes', 'resolved: ', '#1', ' #1', ' o/r#1', ' GH-1', ' https://example.com/o/r/issues/1'],
  ...['[', ']', '[a]', '](', '(//example.com)', '![', '[a]: /b', '[^1]', '[x] ', 'www.', 'example.com', 'http://'],
  ...['<', '>', '<img src=x>', '<!--', '-->', '</details>', '<https://example.com>'],
  ...['Co-authored-by', ': A <a@example.com>', 'Change-Id: I1', 'skip-checks: true', '[skip ci]', 'x'.repeat(70)],
];

export const joined = (pieces) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 24, size: 'max' }).map((chosen) => chosen.join(''));
export const hostile = joined(PIECES);

/** Long runs of each thing that a pattern could stumble over, on which backtracking would stall the suite. */
export const FLOODS = [
  ...['`', '` ', '```a\n', ' ', '\n', '[', '[a]: ', '[a]: b "\n', '](', '<!--', '<!-- -->\n', '@', '&', '_', 'a-', ':'],
  ...['fix ', 'fix_', 'fix https:', '-by :', '\u001b]', '\u001b[1;', '\u001b];', '://a:'],
].map((unit) => `fix ${unit.repeat(2 ** 18 / unit.length)}.`);
